"""Reduction variables. Each is declared by an owner, and knows its clause and how to update it."""

import scalars
from scalars import I32, U64, condition, expression, index


def small(scope, kind):
    return f"({kind})({expression(scope, I32)} % 8)"


class Reduction:
    """On a scalar, an array or a section of one."""

    def __init__(self, owner, modifier=""):
        scope = owner.scope
        self.kind = scope.pick(scalars.MACHINE + scalars.REALS * 2 + scalars.WIDE)
        self.operator = scope.pick(["+"] * 5 + ["*", "max", "min", "&&", "||", "&", "|", "^"])
        if self.operator in "&|^" and self.kind.is_real:
            self.kind = scalars.U32
        if self.operator == "*" and not self.kind.is_real:
            self.kind = scope.pick([scalars.U32, U64])
        start = self.operand(scope, is_start=True)
        self.first = self.length = 0
        if modifier or scope.chance(0.75):
            self.name = item = owner.result(self.kind, start)
        else:
            whole = scope.pick([1, 3, 10])
            self.name, self.length = owner.array(self.kind, whole, start), whole
            item = self.name
            if scope.chance(0.6):
                self.first = scope.random.randrange(whole)
                self.length = scope.random.randint(1, whole - self.first)
                item += f"[{self.first}:{scope.number(self.length)}]"
        self.clause = f"reduction({modifier}{self.operator} : {item})"

    def operand(self, scope, is_start=False):
        if self.operator in ("&&", "||"):
            rare = f"({index(scope, 64)} == 0)"
            return rare if self.operator == "||" else f"!{rare}"
        if self.operator == "*":
            sign = f"({condition(scope)} ? -1 : 1)"
            return sign if self.kind.is_real else f"({expression(scope, self.kind)} | 1)"
        if self.operator == "+" and (self.kind.is_real or self.kind.is_signed):
            return small(scope, self.kind)
        return expression(scope, self.kind, 1 if is_start else 2)

    def update(self, scope):
        operand, at = scope.name("v"), scope.name("v")
        lines = [f"const {self.kind} {operand} = {self.operand(scope)};"]
        item = self.name
        if self.length:
            lines.append(f"const int {at} = {self.first} + {index(scope, self.length)};")
            item += f"[{at}]"
        if self.operator in ("max", "min"):
            test = f"{operand} {'>' if self.operator == 'max' else '<'} {item}"
            forms = [f"if ({test}) {item} = {operand};", f"{item} = {test} ? {operand} : {item};"]
            return [*lines, scope.pick(forms)]
        return [*lines, f"{item} = {item} {self.operator} {operand};"]


class DeclaredReduction:
    def __init__(self, owner):
        self.name = owner.scope.name("r")
        owner.before.append(f"Summary {self.name} = {{{expression(owner.scope, U64)}, -5}};")
        owner.after.append(owner.scope.observe(f"({self.name}.sum + {self.name}.most)", U64))
        self.clause = f"reduction(merged : {self.name})"

    def update(self, scope):
        part = scope.name("v")
        fields = f"{expression(scope, U64)}, (i16){expression(scope, I32)}"
        return [f"Summary {part} = {{{fields}}};", f"merge(&{self.name}, &{part});"]


class ComplexSum:
    def __init__(self, owner):
        self.name, self.kind = owner.scope.name("r"), owner.scope.pick(scalars.REALS)
        spelled = "float" if self.kind.bits == 32 else "double"
        owner.before.append(f"_Complex {spelled} {self.name} = 3;")
        parts = f"(__real__ {self.name} + 2 * __imag__ {self.name})"
        owner.after.append(owner.scope.observe(f"(i32){parts}", I32))
        owner.results.append(self.name)
        self.clause = f"reduction(+ : {self.name})"

    def update(self, scope):
        return [
            f"{part} {self.name} += {small(scope, self.kind)};" for part in ("__real__", "__imag__")
        ]


def new_reductions(owner):
    kinds = {Reduction: 12, DeclaredReduction: 1, ComplexSum: 1}
    count = owner.scope.pick([0, 0, 0, 1, 1, 2, 3])
    return [owner.scope.weighted(kinds)(owner) for _ in range(count)]
