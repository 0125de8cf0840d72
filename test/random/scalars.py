"""Scalar types, and expressions in them that have one right value.

No integer expression overflows a signed type. Every real variable holds a whole number below 1024,
so that sums and products are exact in any order, fused or not.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int

    def __str__(self):
        return self.name

    @property
    def is_real(self):
        return self.name[0] == "f"

    @property
    def is_signed(self):
        return self.name[0] == "i"

    @property
    def wrapping(self):
        """The type in which its arithmetic wraps round."""
        return f"u{max(self.bits, 32)}"


def scalars(names):
    return [Scalar(name, int(name[1:])) for name in names.split()]


I32, U32, I64, U64 = scalars("i32 u32 i64 u64")
BOOL = Scalar("bool", 1)
MACHINE = scalars("i8 u8 i16 u16 i32 u32 i64 u64")
REALS = scalars("f32 f64")
WIDE = scalars("i128 u128")
ODD = scalars("i37 u37 u100")
ALL = [*MACHINE, *MACHINE, I32, I32, U64, *REALS, *REALS, *WIDE, *ODD, BOOL]


def convert(text, source, target):
    if source == target:
        return text
    if source.is_real:
        return f"({target})(i32){text}"
    return f"({target})({text} % 1024)" if target.is_real else f"({target}){text}"


def combine(kind, old, value):
    """A new value that depends on the order in which values were combined."""
    if kind.is_real:
        return f"({kind})((i32)({old} * 3 + {value} + 1) % 1024)"
    if kind == BOOL:
        return f"({old} == {value})"
    return f"({kind})(({kind.wrapping}){old} * 3 + ({kind.wrapping}){value} + 1)"


def index(scope, length):
    return f"(u32){expression(scope, U32, 1)} % {length}"


def constant(scope, kind):
    if kind.is_real:
        return f"({kind}){scope.random.randint(-1023, 1023)}"
    bits = scope.pick([2, 4, 8, 8, 16, 32, 64])
    value = scope.pick([scope.random.getrandbits(bits), 2**bits - 1, 2 ** (bits - 1)])
    return f"({kind}){value}UL"


def leaf(scope, kind, depth):
    roll = scope.random.random()
    if roll < 0.15 or not (scope.values or scope.arrays):
        return constant(scope, kind)
    if scope.arrays and (roll < 0.45 or not scope.values):
        name, source, length = scope.recent(scope.arrays)
        at = index(scope, length) if depth >= 0 else f"(u32){scope.counter} % {length}"
        return convert(f"{name}[{at}]", source, kind)
    return convert(*scope.recent(scope.values), kind)


def real_operation(scope, kind, a, b):
    f = "f" if kind.bits == 32 else ""
    forms = [f"{a} + {b}", f"{a} - {b}", f"{a} * {b}", f"{a} * {b} + 7", f"-{a}", f"fabs{f}({a})"]
    forms += [f"fmin{f}({a}, {b})", f"fmax{f}({a}, {b})", f"floor{f}({a} / 4)"]
    forms += [f"sqrt{f}({a} * {a}) + 0.5{f}", f"fmod{f}({a}, 7)", f"rint{f}({a} * 0.5{f})"]
    return f"({kind})((i32)({scope.pick(forms)}) % 1024)"


def integer_operation(scope, kind, a, b):
    wraps = kind.wrapping
    x, y = f"({wraps}){a}", f"({wraps}){b}"
    amount = f"(u32){b} % {kind.bits}"
    divisor = f"(({b} & 63) + 1)" if kind.is_signed else f"({b} | 1)"
    forms = [f"{x} {sign} {y}" for sign in "++--**&|^"]
    forms += [f"{x} << {amount}", f"{a} >> {amount}", f"{a} / {divisor}", f"{a} % {divisor}"]
    forms += [f"{a} / 10", f"{a} % 7", f"~{x}", f"-{x}", f"{x} << {kind.bits // 2} | {y}"]
    forms += [f"__builtin_popcountl((u64){a})", f"__builtin_clzl((u64){a} | 1)"]
    forms += [f"__builtin_ctz((u32){a} | 1U << 31)", f"__builtin_bswap32((u32){a})"]
    forms += [f"__builtin_rotateleft16((u16){a}, (u16){b})", f"(u128)(u64){a} * (u64){b} >> 64"]
    forms += [f"__builtin_elementwise_{name}({x}, {y})" for name in ("min", "max", "add_sat")]
    return f"({kind})({scope.pick(forms)})"


def condition(scope, depth=1):
    kind = scope.pick(ALL)
    a, b = expression(scope, kind, depth), expression(scope, kind, depth - 1)
    return scope.pick([f"({a} < {b})", f"({a} >= {b})", f"({a} != {b})", f"((i64){a} % 3 == 0)"])


def expression(scope, kind, depth=2):
    roll = scope.random.random()
    if depth <= 0 or roll < 0.25:
        return leaf(scope, kind, depth - 1)
    if kind == BOOL:
        test, operator = condition(scope, depth - 1), scope.pick(["&&", "||", "^"])
        return f"(bool)({test} {operator} {leaf(scope, kind, -1)})"
    if roll < 0.4:
        other = scope.pick(ALL)
        return convert(expression(scope, other, depth - 1), other, kind)
    a, b = expression(scope, kind, depth - 1), expression(scope, kind, depth - 1)
    if roll < 0.5:
        return f"({kind})({condition(scope, depth - 1)} ? {a} : {b})"
    return (real_operation if kind.is_real else integer_operation)(scope, kind, a, b)
