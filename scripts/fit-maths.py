#!/usr/bin/env python3
"""Prints deviceRTL/maths/Coefficients.h, which clang-format then lays out. It needs mpmath.

Each table is a polynomial, or a quotient of two, that is fitted by least squares. The points with
the largest errors gain weight in each round, which leads towards the smallest worst error.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

mp: Any = importlib.import_module("mpmath").mp
mp.dps = 80
Curve = Callable[[Any], Any]
POINTS = 90
ROUNDS = 10


@dataclass
class Table:
    name: str
    comment: str
    curve: Curve
    weight: Curve  # What an error in the curve does to the function's result, relatively.
    start: float
    # For float and for double: the range's end, and the terms above and below the line.
    sizes: tuple[tuple[float, int, int], tuple[float, int, int]]
    at_zero: Any = None  # The value there, if it must be exact.


def fit(table: Table, end: float, above: int, below: int) -> tuple[list[Any], list[Any], Any]:
    """Gives the numerator, the denominator and the worst error."""
    shares = [(1 - mp.cospi(mp.mpf(2 * k + 1) / (2 * POINTS))) / 2 for k in range(POINTS)]
    # A quotient serves a long range, and changes fastest near zero.
    xs = [table.start + (end - table.start) * (s * s if end > 3 else s) for s in shares]
    points = [(x, table.curve(x), abs(table.weight(x))) for x in xs]
    fixed = [] if table.at_zero is None else [table.at_zero]
    emphasis = [mp.one] * POINTS
    bottom = [mp.one]
    for turn in range(ROUNDS):
        rows, targets = [], []
        for (x, y, weight), extra in zip(points, emphasis):
            scale = weight * mp.sqrt(extra) / mp.polyval(bottom[::-1], x)
            rows.append(
                [scale * x**k for k in range(len(fixed), above)]
                + [-scale * y * x**k for k in range(1, below)]
            )
            targets.append(scale * (y - sum(fixed)))
        columns = list(zip(*rows))
        found = list(
            mp.lu_solve(
                mp.matrix([[mp.fdot(a, b) for b in columns] for a in columns]),
                mp.matrix([mp.fdot(a, targets) for a in columns]),
            )
        )
        top = fixed + found[: above - len(fixed)]
        bottom = [mp.one, *found[above - len(fixed) :]]
        errors = [
            weight * abs(mp.polyval(top[::-1], x) / mp.polyval(bottom[::-1], x) - y)
            for x, y, weight in points
        ]
        if turn >= 3:
            emphasis = [extra * error / max(errors) for extra, error in zip(emphasis, errors)]
    return top, bottom, max(errors)


def odd_tail(function: Curve) -> Curve:
    """P in function(x) = x + x^3 P(x^2)."""
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def scaled_erfc(x: Any) -> Any:
    return mp.erfc(x) * mp.exp(x * x)


def square(z: Any) -> Any:
    return z * z


def same(z: Any) -> Any:
    return z


def both(end: float, for_float: int, for_double: int) -> Any:
    return (end, for_float, 1), (end, for_double, 1)


TABLES = [
    Table("exp", "e^x = 1 + x + x^2 P(x)", lambda x: (mp.expm1(x) - x) / x**2,
          lambda x: x * x / mp.expm1(x), -0.347, both(0.347, 5, 10)),
    Table("log", "2 atanh x = 2x + x^3 P(x^2)", lambda z: 2 * odd_tail(mp.atanh)(z),
          lambda z: z / 2, 0, both(0.0295, 3, 7)),
    Table("fineLog", "2 atanh x = 2x + 2x^3 / 3 + x^5 P(x^2)",
          lambda z: 2 * (odd_tail(mp.atanh)(z) - mp.one / 3) / z, square, 0, both(0.0295, 3, 7)),
    Table("sin", "sin x = x + x^3 P(x^2)", odd_tail(mp.sin), same, 0, both(0.66, 3, 6)),
    Table("cos", "cos x = 1 + x^2 P(x^2)", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, same, 0,
          both(0.66, 4, 7), -0.5),
    Table("asin", "asin x = x + x^3 P(x^2)", odd_tail(mp.asin), same, 0, both(0.25, 5, 12)),
    Table("atan", "atan x = x + x^3 P(x^2)", odd_tail(mp.atan), same, 0, both(0.172, 4, 11)),
    Table("sinh", "sinh x = x + x^3 P(x^2)", odd_tail(mp.sinh), same, 0, both(1, 4, 7)),
    Table("cbrt", "cbrt x = P(x), roughly", mp.cbrt, lambda x: 1 / mp.cbrt(x), 0.35,
          both(2.83, 6, 5)),
    Table("erf", "erf x = 1 - e^(-x P(x) / Q(x))", lambda x: -mp.log(mp.erfc(x)) / x,
          lambda x: x * mp.erfc(x) / mp.erf(x), 0, ((4, 4, 4), (6, 9, 8))),
    Table("erfc", "erfc x = e^(-x^2) P(x) / Q(x)", scaled_erfc, lambda x: 1 / scaled_erfc(x), 0,
          ((10.5, 5, 6), (27.5, 10, 11)), 1),
]  # fmt: skip


def main() -> None:
    print("// Written by scripts/fit-maths.py. Each table starts with the constant term.")
    print("#pragma once\n\nnamespace ompspirv::maths {\n\ntemplate <class T>\nstruct Terms;")
    for column, (real, suffix, bits) in enumerate((("float", "F", 24), ("double", "", 53))):
        print(f"\ntemplate <>\nstruct Terms<{real}> {{")
        for table in TABLES:
            top, bottom, error = fit(table, *table.sizes[column])
            print(f"  /// {table.comment}; relative error {float(error):.1e}.")
            for name, terms in ((table.name, top), (table.name + "Divisor", bottom)):
                with mp.workprec(bits):
                    digits = [f"{float(+term):#.{bits // 3 + 1}g}{suffix}" for term in terms]
                if len(terms) > 1:
                    print(f"  static constexpr {real} {name}[] = {{{', '.join(digits)}}};")
        print("};")
    print("\n} // namespace ompspirv::maths")


if __name__ == "__main__":
    main()
