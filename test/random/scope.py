"""What generated code may read, write and nest at one place in a region.

Regions are free of races by construction. Whoever runs a piece of code, be it a team, a thread or
an iteration, has a number of its own, its slot, and writes only its own variables and that element
of each output.
"""

import copy
import itertools
from random import Random

import scalars

# Limits on the slots, and on how often a statement runs.
MOST_SLOTS = 3000
MOST_RUNS = 20000

ANY_CONSTRUCT = frozenset({"parallel", "simd", "loop", "atomic", "critical", "task"})


class Region:
    """What all scopes of one region share."""

    def __init__(self, number, is_cxx):
        self.number = number
        self.is_cxx = is_cxx
        self.random = Random(number)
        self.budget = self.random.choice([4, 8, 12, 18])
        self.serial_numbers = itertools.count()
        self.functions = []
        self.outputs = []

    def name(self, prefix):
        return f"{prefix}{next(self.serial_numbers)}"

    def output(self, kind, length):
        """Gives the type, and a pattern for an element, of a new array that the host checks."""
        name = self.name("out")
        self.outputs.append((name, kind, length))
        return kind, f"{name}[{{}}]"


class Segment:
    """The outputs of a called function, which lie in one array that its caller passes."""

    def __init__(self):
        self.length = 0

    def output(self, _, length):
        self.length += length
        return scalars.U64, f"out[{self.length - length} + {{}}]"


class Scope:
    def __init__(self, region):
        self.region = region
        self.random = region.random
        self.name = region.name
        self.outputs = region
        self.values = [("zero", scalars.I32)]  # (text, type), each to be read.
        self.arrays = []  # (name, type, length), likewise.
        self.own_values = []  # Those that may be written too.
        self.own_arrays = []
        self.reductions = []
        self.counters = []  # For atomic updates.
        self.counter = "zero"  # The innermost loop's.
        self.slot, self.slots = "0", 1
        self.most_slots = MOST_SLOTS
        self.runs = 1
        self.depth = 0
        self.allowed = ANY_CONSTRUCT
        self.in_parallel = False
        self.in_task = False  # Clang crashes on a parallel scan there.
        self.in_loop_construct = False  # With no other construct in between.
        self.thread_limit = 64  # A region can count on getting this many threads.
        self.team_slot = None  # In a parallel region: the (slot, slots) of whoever began it.

    def pick(self, options):
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def weighted(self, weights):
        return self.random.choices(list(weights), weights.values())[0]

    def recent(self, items):
        return self.pick(items[-4:] if self.chance(0.6) else items)

    def number(self, value):
        """As a constant, or as a value that no compiler can know."""
        return f"({value} + zero)" if self.chance(0.5) else str(value)

    def inner(self, runs=1):
        """For a block that the same thread runs, `runs` times."""
        scope = copy.copy(self)
        for name in ("values", "arrays", "own_values", "own_arrays", "reductions"):
            setattr(scope, name, list(getattr(self, name)))
        scope.runs *= max(runs, 1)
        scope.depth += 1
        return scope

    def shared_out(self, slot="0", slots=1):
        """For a block that others run, perhaps at once, while this scope's variables rest."""
        scope = self.inner(slots)
        scope.in_loop_construct = False
        scope.own_values, scope.own_arrays, scope.reductions = [], [], []
        if slots > 1:
            scope.slot = slot if self.slots == 1 else f"({self.slot} * {slots} + {slot})"
            scope.slots = self.slots * slots
        return scope

    @property
    def room(self):
        """How many iterations a loop here may have."""
        return max(min(self.most_slots // self.slots, MOST_RUNS // self.runs), 1)

    def declare(self, name, kind):
        self.values.append((name, kind))
        self.own_values.append((name, kind))

    def observe(self, text, kind):
        """A statement that makes the value count in the region's digest."""
        stored, pattern = self.outputs.output(kind, self.slots)
        element = pattern.format(self.slot)
        value = scalars.convert(text, kind, stored)
        return f"{element} = {scalars.combine(stored, element, value)};"

    def observe_all(self, name, kind, length):
        at = self.name("e")
        return f"for (int {at} = 0; {at} < {length}; {at}++) {self.observe(f'{name}[{at}]', kind)}"


class Owner:
    """The code round a construct, which declares what its threads share and reads it afterwards."""

    def __init__(self, scope):
        self.scope = scope
        self.before = []
        self.after = []
        self.results = []  # Scalars that the construct writes, and a `target` must map.

    def result(self, kind, start, name=None):
        name = name or self.scope.name("r")
        self.before.append(f"{kind} {name} = {start};")
        self.after.append(self.scope.observe(name, kind))
        self.results.append(name)
        return name

    def array(self, kind, length, start):
        name = self.scope.name("shared")
        self.before.append(f"{kind} {name}[{length}];")
        self.before.append(f"for (int e = 0; e < {length}; e++) {name}[e] = {start};")
        self.after.append(self.scope.observe_all(name, kind, length))
        return name

    def round(self, lines):
        return braces([*self.before, *lines, *self.after])


def braces(lines, head=""):
    return [f"{head} {{".strip(), *(f"  {line}" for line in lines), "}"]


def pragma(*words):
    return "#pragma omp " + " ".join(word for word in words if word)
