"""Components of a random derived type in Fortran, in each way that directives can group them.

`v` goes to the device. Its twin `w` gets the same statements on the host.
"""

import random
from dataclasses import dataclass
from itertools import count, product

from variables import section


@dataclass
class Component:
    name: str
    type: str
    storage: str  # "", "allocatable" or "pointer"
    bounds: list[tuple[int, int]]
    members: list["Component"]

    def shape(self, is_deferred=False):
        ranges = (":" if is_deferred else f"{low}:{high}" for low, high in self.bounds)
        return f"({', '.join(ranges)})" if self.bounds else ""

    def declare(self, name="", attributes=""):
        storage = f", {self.storage}" if self.storage else ""
        shape = self.shape(is_deferred=bool(self.storage))
        return f"{self.type}{storage}{attributes} :: {name or self.name}{shape}"

    def subscripts(self):
        ranges = (range(low, high + 1) for low, high in self.bounds)
        return [f"({', '.join(map(str, each))})" if each else "" for each in product(*ranges)]

    def walk(self, path):
        """Yields (path, component) for this and all that it holds, outermost first."""
        yield path, self
        for subscript, member in product(self.subscripts(), self.members):
            yield from member.walk(f"{path}{subscript}%{member.name}")


class Case:
    def __init__(self, number):
        self.number = number
        self.dice = random.Random(number)
        self.names = count()
        self.types = []
        self.root = self.derived(0, ["", "", "allocatable", "pointer"])

    def derived(self, depth, storages):
        dice = self.dice
        members = [
            self.derived(depth + 1, ["", "allocatable"])
            if depth < 2 and dice.random() < 0.3
            else self.leaf()
            for _ in range(dice.randint(1, 4))
        ]
        name = f"t{next(self.names)}"
        self.types += [f"type {name}", *(each.declare() for each in members), "end type"]
        lows = [dice.choice([1, 1, 0, -3]) for _ in range(dice.choice([0, 0, 0, 0, 1, 1, 1, 2]))]
        bounds = [(low, low + 1) for low in lows]
        return Component(f"d{name}", f"type({name})", dice.choice(storages), bounds, members)

    def leaf(self):
        dice = self.dice
        lows = [dice.choice([1, 1, 0, -2, 3]) for _ in range(dice.choice([0, 1, 1, 1, 2, 3]))]
        return Component(
            f"x{next(self.names)}",
            dice.choice(["integer", "integer(2)", "real(8)", "real"]),
            dice.choice(["", "", "allocatable", "allocatable", "pointer"]),
            [(low, low + dice.randint(1, 4)) for low in lows],
            [],
        )

    def directives(self, leaves):
        dice = self.dice
        if dice.random() < 0.3:
            # The same component of several elements.
            wanted = dice.choice(leaves)[1]
            leaves = [each for each in leaves if each[1] is wanted]
        chosen = dice.sample(leaves, min(len(leaves), dice.randint(1, 4)))
        way = dice.choice(["region", "region", "data", "entered", "after whole", "with whole"])
        if all(leaf.storage != "pointer" for _, leaf in chosen) and dice.random() < 0.2:
            way = "unnamed"
        if dice.random() < 0.2:
            way = "associated"
        is_cut = way in ("region", "data", "associated")
        items = [path + (section(dice, leaf.bounds) if is_cut else "") for path, leaf in chosen]
        named = ", ".join(items)
        work = [f"{item} = {item} * 2 + {step}" for step, item in enumerate(items, 1)]
        spoil = [f"{item} = -1" for item in items]

        def region(clause=""):
            return [f"!$omp target {clause}", *work, "!$omp end target"]

        def each(directive, kind):
            return [f"!$omp target {directive} data map({kind}: {item})" for item in items]

        aliases = ", ".join(f"u{step} => {item}" for step, item in enumerate(items, 1))
        through = [f"u{step} = u{step} * 2 + {step}" for step in range(1, len(items) + 1)]
        ways = {
            "associated": [
                f"associate ({aliases})",
                *dice.choice(
                    [
                        ["do concurrent (i = 1:1)", *through, "end do"],
                        ["!$omp target defaultmap(tofrom: scalar)", *through, "!$omp end target"],
                    ]
                ),
                "end associate",
            ],
            "unnamed": region(dice.choice(["", "map(v)"])),
            "region": region(f"map({named})"),
            "data": [
                f"!$omp target data map({named})",
                *spoil,
                *region(f"map({named})"),
                "!$omp end target data",
            ],
            "entered": [
                f"!$omp target enter data map(to: {named})",
                *spoil,
                *region(f"map({named})"),
                f"!$omp target exit data map(from: {named})",
            ],
            "after whole": [
                "!$omp target enter data map(to: v)",
                *each("enter", "to"),
                *spoil,
                *region(),
                *(f"!$omp target update from({item})" for item in items),
                *each("exit", "release"),
                "!$omp target exit data map(release: v)",
            ],
            "with whole": [
                f"!$omp target enter data map(to: v, {named})",
                *spoil,
                *region(),
                f"!$omp target update from({named})",
                f"!$omp target exit data map(release: v, {named})",
            ],
        }
        return ways[way] + [line.replace("v%", "w%").replace("v(", "w(") for line in work]

    def write(self):
        parts = list(self.root.walk("v"))
        leaves = [(path, part) for path, part in parts if not part.members]
        setup = [f"allocate({path}{part.shape()})" for path, part in parts if part.storage]
        for seed, (path, leaf) in enumerate(leaves):
            values = f"reshape([(i + {seed}, i = 1, size({path}))], shape({path}))"
            setup.append(f"{path} = {values if leaf.bounds else seed}")
        setup += [
            line.replace("v%", "w%").replace("v(", "w(").replace("(v)", "(w)") for line in setup
        ]
        checks = [f"if (any([{path} /= w{path[1:]}])) error stop '{path}'" for path, _ in leaves]
        variables = [self.root.declare("v"), self.root.declare("w")]
        home = self.dice.choice(["module", "local", "dummy"])
        # Twice, so that a mapping which stays behind shows.
        body = self.directives(leaves) * 2
        lines = [f"module m{self.number}", *self.types, *(variables if home == "module" else [])]
        lines += [
            "contains",
            f"subroutine case{self.number}",
            *([] if home == "module" else variables),
        ]
        lines += [
            *setup,
            *(["call work(v, w)"] if home == "dummy" else body),
            *checks,
            "end subroutine",
        ]
        if home == "dummy":
            lines += ["subroutine work(v, w)", *variables, *body, "end subroutine"]
        return [*lines, "end module"]
