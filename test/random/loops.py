"""Loop constructs of every kind, with their clauses."""

import scalars
import statements
from exclusion import share_counter
from reductions import Reduction, new_reductions
from scalars import I32, I64, U64, combine, condition, expression
from scope import Owner, braces, pragma

TRIPS = [0, 1, 2, 3, 5, 7, 12, 31, 32, 33, 64, 100, 257, 1000, 2900]


class Level:
    """One loop in canonical form, with odd bounds and steps. `number` counts its iterations."""

    def __init__(self, scope, trips, is_plain=False):
        self.trips, self.name = trips, scope.name("n")
        self.is_declared_outside = False
        self.kind, self.step, start, slack = I32, 1, 0, 0
        if not is_plain and scope.chance(0.6):
            self.kind = scope.pick([I32, I32, I64, U64, scalars.U32, *scalars.scalars("i16 u16")])
            self.step = scope.pick([1, 1, 2, 3, 7, -1, -2, -5])
            slack = scope.random.randrange(abs(self.step)) if trips else 0
            lowest = scope.pick([0, 1, 9, -40, -1000] if self.kind.is_signed else [9, 30])
            if self.kind.bits >= 32 and scope.chance(0.15):
                lowest = 2 ** (self.kind.bits - 1) - 1 - (trips + 2) * abs(self.step)
            start = lowest if self.step > 0 else lowest - trips * self.step
        direction = 1 if self.step > 0 else -1
        end = start + trips * self.step - slack * direction
        relation = "<" if self.step > 0 else ">"
        if not is_plain and scope.chance(0.3):
            relation, end = f"{relation}=", end - direction
        elif not is_plain and abs(self.step) == 1 and scope.chance(0.15):
            relation = "!="
        sign = "+" if self.step > 0 else "-"
        advance = sign * 2 if abs(self.step) == 1 else f" {sign}= {scope.number(abs(self.step))}"
        self.first, self.limit = (f"({self.kind}){scope.number(each)}" for each in (start, end))
        self.test = f"{self.name} {relation} {self.limit}; {self.name}{advance}"
        self.number = f"(int)(((i64){self.name} - {start}) / {self.step})"
        if is_plain or (start, self.step) == (0, 1):
            self.number = f"(int){self.name}"

    @property
    def head(self):
        kind = "" if self.is_declared_outside else self.kind
        return f"for ({kind} {self.name} = {self.first}; {self.test})"

    def enter(self, scope):
        scope.values.append((self.name, self.kind))
        scope.counter = self.name


class Nest:
    def __init__(self, scope, depth):
        self.levels, self.trips, self.number = [], 1, "0"
        self.is_triangle = depth == 2 and scope.chance(0.2)
        for _ in range(depth):
            room = scope.room // max(self.trips, 1)
            trips = scope.pick([each for each in TRIPS if each <= max(room, 1)][depth > 1 :])
            level = Level(scope, trips, is_plain=self.is_triangle)
            self.levels.append(level)
            self.number = f"({self.number} * {trips} + {level.number})"
            self.trips *= trips
        if self.is_triangle:
            self.levels[1].first = self.levels[0].name


class LoopConstruct:
    """`owner` declares what the iterations share. Without one, that is the scope itself."""

    def __init__(self, scope, directive, owner=None):
        self.scope, self.directive, self.words = scope, directive, set(directive.split())
        self.owner = owner or Owner(scope)
        self.is_own = owner is None
        self.clauses, self.head, self.tail = [], [], []
        self.has_barrier = True
        self.among_teams = False  # Whether it stands in a `teams` construct of its own.
        self.threads = 0
        self.nest = Nest(scope, scope.pick([1, 1, 1, 2, 2, 3]))
        self.body = scope.shared_out(self.nest.number, self.nest.trips)
        for level in self.nest.levels:
            level.enter(self.body)
        self.produced = None

    def has(self, *words):
        return not self.words.isdisjoint(words)

    def maybe(self, probability, clause):
        if self.scope.chance(probability):
            self.clauses.append(clause)

    def restrict_body(self):
        self.body.in_loop_construct = True
        if self.has("parallel"):
            self.body.team_slot = self.body.team_slot if self.scope.in_parallel else None
            if not self.has("distribute", "teams") and not self.scope.in_parallel:
                self.body.team_slot = (self.scope.slot, self.scope.slots)
        if self.has("parallel", "loop"):
            self.body.in_parallel = True
        if self.has("simd"):
            self.body.allowed &= {"simd", "atomic"}
        if self.has("loop"):
            self.body.allowed &= {"simd", "loop", "parallel"}

    def add_sizes(self):
        scope = self.scope
        if len(self.nest.levels) > 1:
            self.clauses.append(f"collapse({len(self.nest.levels)})")
        if self.has("teams"):
            self.maybe(0.3, f"num_teams({scope.number(scope.pick([1, 2, 3, 7, 50]))})")
            if scope.chance(0.3):
                limit = scope.pick([1, 2, 17, 64, 100, 256])
                self.clauses.append(f"thread_limit({scope.number(limit)})")
                self.body.thread_limit = limit
        if self.has("distribute"):
            chunk = scope.pick(["", ", 1", f", {scope.number(scope.pick([2, 5, 64]))}"])
            self.maybe(0.25, f"dist_schedule(static{chunk})")
        if self.has("parallel"):
            if scope.chance(0.35):
                self.threads = scope.pick([1, 2, 3, 4, 17, 32, 64])
                self.clauses.append(f"num_threads({scope.number(self.threads)})")
            else:
                self.maybe(0.15, f"if(parallel : {scope.number(scope.pick([0, 1]))})")
            self.maybe(0.05, "proc_bind(close)")
        if self.has("simd"):
            self.maybe(0.05, f"nontemporal({scope.arrays[0][0]})" if scope.arrays else "")
            self.maybe(0.2, f"if(simd : {scope.number(scope.pick([0, 1]))})")
            self.maybe(
                0.2, f"{scope.pick(['simdlen', 'safelen'])}({scope.pick([1, 3, 4, 16, 64])})"
            )
        if self.has("taskloop"):
            size = scope.number(scope.pick([1, 3, 50]))
            self.maybe(0.6, f"{scope.pick(['grainsize', 'num_tasks'])}({size})")

    def add_schedule(self):
        scope = self.scope
        is_plain = not self.has("distribute", "simd")
        is_line = len(self.nest.levels) == 1
        knows_threads = 0 < self.threads <= scope.thread_limit and not scope.in_parallel
        if is_plain and knows_threads and not self.nest.is_triangle and scope.chance(0.6):
            return self.carry_state_in_threads()
        kind = scope.pick(["static", "static", "dynamic", "guided", "auto", "runtime"])
        if kind not in ("auto", "runtime"):
            kind += scope.pick(["", ", 1", f", {scope.number(scope.pick([1, 2, 3, 40]))}"])
        roll = scope.random.random()
        if is_plain and roll < 0.12:
            self.keep_order()
        elif is_plain and is_line and roll < 0.2 and self.nest.levels[0].kind == I32:
            self.wait_for_earlier_iteration()
        elif roll > 0.85:
            kind = f"{scope.pick(['monotonic', 'nonmonotonic', 'simd'])} : {kind}"
        elif roll > 0.78:
            self.clauses.append("order(concurrent)")
            self.body.allowed &= {"simd", "loop"}
        self.maybe(0.55, f"schedule({kind})")

    def carry_state_in_threads(self):
        """A static schedule on a known number of threads says who runs each iteration."""
        chunk, kind = self.scope.pick([1, 1, 2, 5]), self.scope.pick(scalars.ALL)
        state, who = self.scope.name("state"), f"{self.nest.number} / {chunk} % {self.threads}"
        start = scalars.constant(self.scope, kind)
        self.owner.before.append(f"PER_THREAD({kind}, {state}, {self.threads}, {start});")
        self.clauses += [f"schedule(static, {chunk})", f"firstprivate({state})"]
        self.body.declare(f"OWN({state}, {who})", kind)
        lanes = self.owner.array(U64, self.threads, "e")
        if self.scope.chance(0.5):
            self.body.declare(f"{lanes}[{who}]", U64)
        self.head += statements.assign(self.body)

    def keep_order(self):
        kind = self.scope.pick(scalars.ALL)
        result = self.owner.result(kind, "1")
        self.clauses.append("ordered")
        self.tail += [
            pragma("ordered"),
            f"{result} = {combine(kind, result, expression(self.body, kind))};",
        ]

    def wait_for_earlier_iteration(self):
        level, distance = self.nest.levels[0], self.scope.pick([1, 2, 5])
        chain = self.owner.array(U64, level.trips + distance, "e")
        earlier = f"{level.name} {'-' if level.step > 0 else '+'} {distance * abs(level.step)}"
        self.clauses.append("ordered(1)")
        self.tail.append(pragma(f"ordered depend(sink : {earlier})"))
        self.tail.append(f"{chain}[{level.number} + {distance}] += 3 * {chain}[{level.number}];")
        self.tail.append(pragma("ordered depend(source)"))

    def add_reductions(self):
        inherited = [each for each in self.scope.reductions if self.scope.chance(0.7)]
        if self.directive in ("for", "distribute"):
            # The threads or teams round this loop have private copies already.
            self.body.reductions += inherited
        elif self.is_own or (self.among_teams and self.has("distribute")):
            self.body.reductions += inherited
            self.clauses += [each.clause for each in inherited]
        if not self.among_teams:
            fresh = new_reductions(self.owner)
            self.body.reductions += fresh
            self.clauses += [each.clause for each in fresh]

    def add_private_copies(self):
        scope, owner, body = self.scope, self.owner, self.body
        if scope.chance(0.25):
            kind = scope.pick(scalars.ALL)
            name = owner.result(kind, "1")
            owner.results.remove(name)
            owner.after.insert(0, f"SERIAL({name} = 1;)")
            self.clauses.append(f"private({name})")
            if not self.has("loop", "target", "taskloop", "teams"):
                self.maybe(0.15, f"allocate(omp_default_mem_alloc : {name})")
            self.head.append(f"{name} = {expression(body, kind)};")
            body.declare(name, kind)
        if self.has("loop"):
            return
        if self.directive != "simd" and scope.chance(0.25):
            kind, name = scope.pick(scalars.ALL), scope.name("v")
            owner.before.append(f"{kind} {name}[3] = {{1, {scalars.constant(scope, kind)}}};")
            self.clauses.append(f"firstprivate({name})")
            body.arrays.append((name, kind, 3))
        if scope.region.is_cxx and self.directive != "simd" and scope.chance(0.15):
            name = scope.name("object")
            owner.before.append(f"Tracked {name}({scalars.constant(scope, U64)});")
            self.clauses.append(f"firstprivate({name})")
            body.values.append((f"{name}.value()", U64))
        if self.nest.trips and not self.nest.is_triangle and scope.chance(0.25):
            kind = scope.pick(scalars.ALL)
            name = owner.result(kind, "1")
            assignment = f"{name} = {expression(body, kind)};"
            if self.directive in ("for", "parallel for", "simd") and scope.chance(0.3):
                self.clauses.append(f"lastprivate(conditional : {name})")
                self.tail.append(f"if {condition(body)} {assignment}")
            else:
                self.clauses.append(f"lastprivate({name})")
                self.tail.append(assignment)
        is_line = len(self.nest.levels) == 1 and "ordered(1)" not in self.clauses
        if is_line and not self.has("distribute", "taskloop", "target") and scope.chance(0.15):
            kind, step = scope.pick([I32, I64]), scope.pick([1, 3, -2])
            name = owner.result(kind, "5")
            owner.before.append(f"const {kind} {name}_step = {scope.number(step)};")
            self.clauses.append(f"linear({name} : {scope.pick([step, f'{name}_step'])})")
            self.head.append(f"const {kind} {name}_now = {name};")
            self.tail.append(f"{name} += {step};")
            body.values.append((f"{name}_now", kind))

    def keep_counters(self):
        """The counters' values after the loops are results too."""
        levels = self.nest.levels
        runs_last_row = not self.nest.is_triangle or levels[0].trips <= levels[1].trips
        if self.has("loop") or not self.nest.trips or not runs_last_row:
            return
        if self.scope.chance(0.5 if self.nest.is_triangle else 0.08):
            for level in levels:
                level.is_declared_outside = True
                self.owner.result(level.kind, "1", name=level.name)
                self.clauses.append(f"lastprivate({level.name})")

    def add_product(self):
        """An array that each iteration writes an element of, for others to read afterwards."""
        if 0 < self.nest.trips <= min(300, self.owner.scope.room) and self.scope.chance(0.3):
            kind = self.scope.pick(scalars.ALL)
            name = self.owner.array(kind, self.nest.trips, "1")
            self.tail.append(f"{name}[{self.nest.number}] = {expression(self.body, kind)};")
            self.produced = (name, kind, self.nest.trips)

    def lines(self, maps=lambda: ""):
        self.restrict_body()
        self.add_sizes()
        if self.has("for"):
            self.add_schedule()
        if self.directive in ("for", "for simd") and self.scope.chance(0.3):
            self.clauses.append("nowait")
            self.has_barrier = False
        self.add_reductions()
        self.add_private_copies()
        self.keep_counters()
        self.add_product()
        if self.has("parallel") and not self.among_teams:
            share_counter(self.owner, self.body)
        body = self.head + statements.block(self.body) + self.tail
        for reduction in self.body.reductions:
            body += reduction.update(self.body)
        self.scope.random.shuffle(self.clauses)
        lines = [pragma(self.directive, *self.clauses, maps())]
        lines += [level.head for level in self.nest.levels] + braces(body)
        return self.owner.round(lines) if self.is_own else lines


def scan(scope, directive):
    owner, level = Owner(scope), Level(scope, min(scope.pick(TRIPS[1:12]), scope.room))
    total = Reduction(owner, modifier="inscan, ")
    body = scope.shared_out(level.number, level.trips)
    level.enter(body)
    phases = [braces(total.update(body)), [body.observe(total.name, total.kind)]]
    if scope.chance(0.5):
        lines = [*phases[0], pragma(f"scan inclusive({total.name})"), *phases[1]]
    else:
        # Without OpenMP too, the value is read before this iteration's part is added.
        lines = [*phases[1], pragma(f"scan exclusive({total.name})"), *phases[0]]
    return owner.round([pragma(directive, total.clause), *braces(lines, level.head)])


def transformed(scope):
    """Loop transformations, which only reorder iterations that do not depend on each other."""
    nest = Nest(scope, 2)
    nest.levels[1].first = nest.levels[1].first if not nest.is_triangle else "0"
    body = scope.shared_out(nest.number, nest.trips)
    body.allowed &= {"atomic"}
    for level in nest.levels:
        level.enter(body)
    directive = scope.pick(["tile sizes(2, 5)", "tile sizes(3)", "unroll partial(3)"])
    heads = [level.head for level in nest.levels]
    return [pragma(directive), *heads, *braces(statements.block(body))]


def simd(scope):
    if scope.chance(0.1) and "task" in scope.allowed:
        return scan(scope, "simd") if scope.chance(0.5) else transformed(scope)
    return LoopConstruct(scope, "simd").lines()


def loop_of_thread(scope):
    construct = LoopConstruct(scope, "loop")
    # Inside another loop construct, that binding is the default.
    if not scope.in_loop_construct or scope.chance(0.5):
        construct.clauses.append("bind(thread)")
    return construct.lines()
