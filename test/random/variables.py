"""A Fortran variable of a random type, shape and home, in each kind of clause.

`v` goes to the device. Its twin `w` gets the same statements on the host.
"""

import random

# How to make an element from the integer {}, and to change the element {}.
TYPES = {
    "integer(1)": ("int({}, 1)", "{} + 1_1"),
    "integer(8)": ("{}", "{} * 2 + 1"),
    "integer": ("{}", "{} * 2 + 1"),
    "real": ("{}", "{} * 2 + 1"),
    "real(8)": ("{}", "{} * 2 + 1"),
    "complex": ("cmplx({}, 1)", "{} * (0, 2)"),
    "complex(8)": ("cmplx({}, 1, 8)", "{} * (0, 2)"),
    "logical": ("(mod({}, 3) == 0)", ".not. {}"),
    "character(3)": ("achar(65 + mod({}, 26)) // 'xy'", "'-' // {}"),
    "type(pair)": ("pair({}, 1)", "swapped({})"),
}
HELPERS = """\
type pair
integer(2) :: first
real(8) :: second
end type
""".splitlines()
SWAPPED = """\
elemental type(pair) function swapped(one)
type(pair), intent(in) :: one
swapped = pair(int(one%second, 2), one%first + 1)
end function
""".splitlines()


def section(dice, bounds, unknown=""):
    """Contiguous: whole dimensions, then a part of one, whose end gets `unknown`, then singles."""
    if not bounds or dice.random() < 0.4:
        return ""
    cut = dice.randrange(len(bounds))
    subscripts = [dice.choice([":", f"{low}:{high}"]) for low, high in bounds[:cut]]
    first = dice.randint(*bounds[cut])
    subscripts.append(f"{first}:{dice.randint(first, bounds[cut][1])}{unknown}")
    subscripts += ["{0}:{0}".format(dice.randint(*each)) for each in bounds[cut + 1 :]]
    return f"({', '.join(subscripts)})"


class Case:
    def __init__(self, number):
        self.number = number
        self.dice = dice = random.Random(number)
        self.type = dice.choice(list(TYPES))
        lows = [dice.choice([1, 1, 0, -2, 3]) for _ in range(dice.choice([0, 1, 1, 2, 3]))]
        self.bounds = [(low, low + dice.randint(1, 3)) for low in lows]
        self.storage = dice.choice(["", "", "allocatable", "pointer"])
        self.home = dice.choice(["module", "local", "saved", "dummy", "dummy", "optional"])
        self.passing = dice.choice(["", "explicit", "assumed"]) if self.bounds else ""

    def shape(self, pattern="{}:{}"):
        return f"({', '.join(pattern.format(*each) for each in self.bounds)})" * bool(self.bounds)

    def declare(self, name, attributes=""):
        storage = f", {self.storage}" * bool(self.storage)
        shape = self.shape(":" if self.storage else "{}:{}")
        return f"{self.type}{storage}{attributes} :: {name}{shape}"

    def declare_dummy(self):
        optional = ", optional" * (self.home == "optional")
        if not self.passing:
            return self.declare("v", optional)
        shape = self.shape("{}:{} + zero" if self.passing == "explicit" else "{}:")
        return f"{self.type}{optional} :: v{shape}"

    def differs(self, left, right):
        if self.type == "type(pair)":
            return f"any([{left}%first /= {right}%first, {left}%second /= {right}%second])"
        return f"any([{left} {'.neqv.' if self.type == 'logical' else '/='} {right}])"

    def directives(self):
        dice = self.dice
        make, change = TYPES[self.type]
        part = section(dice, self.bounds, " + zero")
        whole = self.shape(":")

        def step(name, subscripts):
            return f"{name}{subscripts or whole} = {change.format(name + subscripts)}"

        def region(clauses, subscripts=part):
            return [f"!$omp target {clauses}", step("v", subscripts), "!$omp end target"]

        def loop(clauses, body):
            construct = dice.choice(["teams distribute parallel do", "parallel do", "teams loop"])
            return [f"!$omp target {construct} {clauses}", "do i = 1, 4", *body, "end do"]

        spoil = f"v{part or whole} = {make.format(7)}"
        mapped = [step("w", part)]
        ways = {
            "region": region(f"map(v{part})") + mapped,
            "data": [
                f"!$omp target data map(v{part})",
                spoil,
                *region(f"map(v{part})"),
                "!$omp end target data",
                *mapped,
            ],
            "update": [
                "!$omp target enter data map(alloc: v)",
                f"!$omp target update to(v{part})",
                spoil,
                *region("map(alloc: v)"),
                f"!$omp target update from(v{part})",
                "!$omp target exit data map(delete: v)",
                *mapped,
            ],
            "always": [
                "!$omp target enter data map(alloc: v)",
                *region(f"map(always, tofrom: v{part})"),
                "!$omp target exit data map(release: v)",
                *mapped,
            ],
            "address": [
                "!$omp target data map(v)",
                "!$omp target data use_device_addr(v)",
                *region("has_device_addr(v)"),
                "!$omp end target data",
                "!$omp end target data",
                *mapped,
            ],
            "mapped address": [
                f"!$omp target data map(v{part}) use_device_addr(v)",
                *region("has_device_addr(v)"),
                "!$omp end target data",
                *mapped,
            ],
            "read": loop("map(from: bad)", [f"bad(i) = {self.differs('v', 'w')}"]),
        }
        if self.bounds or self.storage:
            ways["unnamed"] = region("") + mapped
        if self.storage != "pointer" or (self.passing and self.home in ("dummy", "optional")):
            ways["firstprivate"] = [
                "!$omp target firstprivate(v) map(bad)",
                f"bad(1) = {self.differs('v', 'w')}",
                step("v", ""),
                "!$omp end target",
            ]
            ways["private"] = loop(
                "private(v) map(from: bad)",
                [f"v{whole} = w", f"bad(i) = {self.differs('v', 'w')}", step("v", "")],
            )
            ways["lastprivate"] = [
                "!$omp target map(v)",
                "!$omp parallel do lastprivate(v)",
                "do i = 1, 4",
                f"v{whole} = {make.format('i')}",
                "end do",
                "!$omp end target",
                f"w{whole} = {make.format(4)}",
            ]
        if self.type.startswith(("integer", "real", "complex")):
            ways["reduction"] = loop("reduction(+: v) map(v)", [f"v{whole} = v + i"])
            ways["reduction"].append(f"w{whole} = w + 10")
        return ways[dice.choice(list(ways))]

    def loop_over_elements(self):
        """Without clauses, and perhaps through another name."""
        dice = self.dice
        change = TYPES[self.type][1]
        name = dice.choice(["v", "u"])
        part = section(dice, self.bounds, " + zero") if name == "u" else ""
        counters = "ijk"[: len(self.bounds)]
        ranges = [
            (counter, f"lbound({name}, {each})", f"ubound({name}, {each})")
            for each, counter in enumerate(counters, 1)
        ] or [("i", 1, 1)]
        element = name + f"({', '.join(counters)})" * bool(counters)
        body = [f"{element} = {change.format(element)}"]
        if not self.bounds and not self.storage:
            body = [f"bad(i) = {self.differs(name, 'w')}"]
        if dice.random() < 0.6 and not self.type.startswith("character"):
            header = ", ".join("{} = {}:{}".format(*each) for each in ranges)
            lines = [f"do concurrent ({header})", *body, "end do"]
        else:
            lines = [f"!$omp target teams distribute parallel do collapse({len(ranges)})"]
            lines += ["do {} = {}, {}".format(*each) for each in ranges]
            lines += body + ["end do"] * len(ranges)
        if name == "u":
            lines = [f"associate (u => v{part})", *lines, "end associate"]
        twin = f"w{part or self.shape(':')} = {change.format('w' + part)}"
        return lines + [twin] * bool(self.bounds or self.storage)

    def write(self):
        make = TYPES[self.type][0]
        values = f"reshape([({make.format('i')}, i = 1, size(w))], shape(w))"
        setup = [f"allocate(v{self.shape()}, w{self.shape()})"] if self.storage else []
        setup += [f"w = {values if self.bounds else make.format(5)}", "v = w"]
        work = self.loop_over_elements() if self.dice.random() < 0.35 else self.directives()
        body = [*work, "if (any(bad)) error stop 'on the device'"] * 2
        locals_ = ["integer :: i, j, k", "logical :: bad(4) = .false."]
        saved = ", save" * (self.home == "saved")
        variables = [self.declare("v", saved), self.declare("w", saved)]
        is_passed = self.home in ("dummy", "optional")
        lines = [f"module m{self.number}", *HELPERS, "integer :: zero = 0"]
        lines += variables if self.home == "module" else []
        lines += ["contains", *SWAPPED, f"subroutine case{self.number}"]
        lines += [*([] if self.home == "module" else variables), *locals_, *setup]
        lines += ["call work(v, w)"] if is_passed else body
        lines += [f"if ({self.differs('v', 'w')}) error stop 'on the host'", "end subroutine"]
        if is_passed:
            lines += ["subroutine work(v, w)", self.declare_dummy(), self.declare("w")]
            lines += [*locals_, *body, "end subroutine"]
        return [*lines, "end module"]
