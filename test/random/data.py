"""Regions that test the data environment: sections of an array are mapped, changed and updated.

Without OpenMP, a second array stands for the device's copy, and loops act out each transfer.
"""

import scalars
from scope import braces, pragma


class MappedArray:
    def __init__(self, scope):
        self.scope = scope
        self.kind = scope.pick(scalars.MACHINE + scalars.REALS)
        self.extents = [scope.pick([2, 5, 8, 13]) for _ in range(scope.pick([1, 2, 2, 3]))]
        self.first = scope.pick([0, scope.random.randrange(self.extents[0])])
        self.end = scope.random.randint(self.first + 1, self.extents[0])
        self.holder = scope.pick(["array", "pointer", "holder.inside", "holder.far", "via->far"])
        self.element = "".join(f"[e{level}]" for level in range(len(self.extents)))

    def declarations(self):
        whole = "".join(f"[{extent}]" for extent in self.extents)
        row = whole[whole.index("]") + 1 :]
        return [
            f"{self.kind} array{whole}, (*pointer){row} = array;",
            f"SERIAL({self.kind} copy{whole};)",
            f"struct {{ int tag; {self.kind} inside{whole}, (*far){row}; }} holder,",
            "    *via = &holder;",
            "holder.far = array;",
        ]

    @property
    def mapped(self):
        number = self.scope.number
        return f"{self.holder}[{number(self.first)}:{number(self.end - self.first)}]"

    @property
    def mapped_ranges(self):
        return [range(self.first, self.end), *map(range, self.extents[1:])]

    def over(self, ranges, statement):
        heads = [
            f"for (int e{level} = {each.start}; e{level} < {each.stop}; e{level} += {each.step})"
            for level, each in enumerate(ranges)
        ]
        return " ".join([*heads, statement])

    def transfer(self, direction, ranges):
        host, device = self.holder + self.element, "copy" + self.element
        statement = f"{device} = {host};" if direction == "to" else f"{host} = {device};"
        return f"SERIAL({self.over(ranges, statement)})"

    def fill(self):
        terms = " + ".join(
            f"e{n} * {self.scope.random.randint(1, 99)}" for n in range(len(self.extents))
        )
        value = f"({terms} + {self.scope.random.randint(1, 99)}) % 127"
        return [self.over(map(range, self.extents), f"{self.holder}{self.element} = {value};")]

    def digest(self):
        return [self.over(map(range, self.extents), f"DIGEST({self.holder}{self.element});")]

    def kernel(self):
        element = f"ON_DEVICE({self.holder}, copy){self.element}"
        change = f"{element} = {scalars.combine(self.kind, element, f'({self.kind})e0')};"
        directive = self.scope.pick(["target", "target teams distribute parallel for"])
        kinds = ["", "tofrom", "to", "from", "alloc", "always, to", "always, from"]
        kind = self.scope.pick(kinds[self.holder == "holder.inside" :])
        lines = [self.transfer("to", self.mapped_ranges)] * (kind == "always, to")
        lines.append(pragma(directive, kind and f"map({kind} : {self.mapped})"))
        lines.append(self.over(self.mapped_ranges, change))
        return lines + [self.transfer("from", self.mapped_ranges)] * (kind == "always, from")

    def update(self):
        scope, section, ranges = self.scope, self.holder, []
        for whole in self.mapped_ranges:
            start, step = scope.pick(whole), scope.pick([1, 1, 2, 3])
            count = scope.random.randint(1, len(range(start, whole.stop, step)))
            if scope.chance(0.15):
                count, text = 1, scope.number(start)
            elif scope.chance(0.2) and ":" in section:
                start, count, step, text = 0, len(whole), 1, ":"
            else:
                text = f"{scope.number(start)}:{scope.number(count)}"
                text += f":{scope.number(step)}" if step > 1 or scope.chance(0.2) else ""
            section += f"[{text}]"
            ranges.append(range(start, start + (count - 1) * step + 1, step))
        direction, waits = scope.pick(["to", "from"]), scope.chance(0.15)
        lines = [pragma(f"target update {direction}({section})", "nowait" * waits)]
        return lines + [pragma("taskwait")] * waits + [self.transfer(direction, ranges)]

    def steps(self):
        lines = []
        for _ in range(self.scope.random.randint(2, 6)):
            lines += self.scope.weighted({self.fill: 2, self.update: 5, self.kernel: 1})()
            lines += self.digest()
        return lines + self.kernel()


def data_region(scope):
    array = MappedArray(scope)
    lines = array.declarations() + array.fill() + [array.transfer("to", array.mapped_ranges)]
    returns = scope.chance(0.7)
    if scope.chance(0.5):
        lines.append(pragma(f"target data map({'tofrom' if returns else 'to'} : {array.mapped})"))
        lines += braces(array.steps())
    else:
        lines += [pragma(f"target enter data map(to : {array.mapped})"), *array.steps()]
        kind = "from" if returns else scope.pick(["release", "delete"])
        lines.append(pragma(f"target exit data map({kind} : {array.mapped})"))
    return lines + [array.transfer("from", array.mapped_ranges)] * returns + array.digest()
