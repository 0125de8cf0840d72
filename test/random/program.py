"""Whole programs. A region's text follows from its number and the language alone."""

import constructs
import loops
import scalars
import statements
from data import data_region
from flat import flat_region
from gangs import gangs_construct
from records import records_region
from rows import rows_construct
from scope import Owner, Region, Scope, braces, pragma

COMBINED = {
    "teams distribute parallel for": 8,
    "teams distribute parallel for simd": 2,
    "teams distribute": 5,
    "teams distribute simd": 1,
    "teams loop": 2,
    "parallel for": 3,
    "parallel for simd": 1,
    "parallel loop": 1,
    "simd": 1,
}


TARGET_CLAUSES = [
    "nowait",
    "nowait depend(inout : zero)",
    "device(zero)",
    "if(target : !zero)",
    "defaultmap(tofrom : scalar)",
    "firstprivate(zero)",
]


def inputs(scope):
    """Gives their declarations, and a map clause for those behind pointers."""
    lines, sections = [], []
    for number in range(3):
        name, kind = scope.name("in"), scope.pick(scalars.ALL)
        if number == 0 and kind in scalars.ODD:
            kind = scalars.I64  # With -g, clang fails on a _BitInt that a region gets by value.
        value = scalars.convert(f"mix(e + zero, {scope.random.getrandbits(16)})", scalars.U64, kind)
        if number == 0:
            lines.append(f"{kind} {name} = {value.replace('(e + ', '(')};")
            scope.values.append((name, kind))
            continue
        lines.append(f"{kind} {name}_storage[61], *{name} = {name}_storage;")
        lines.append(f"for (int e = 0; e < 61; e++) {name}[e] = {value};")
        sections.append(f"{name}[0:61]")
        scope.arrays.append((name, kind, 61))
    if scope.chance(0.2):
        lines += [f"setting[1] = {scope.region.number};", pragma("target update to(setting)")]
        scope.arrays += [("setting", scalars.I64, 2), ("primes", scalars.Scalar("u16", 16), 8)]
    return lines, f"map(to : {', '.join(sections)})"


def target_construct(scope, input_maps):
    owner = Owner(scope)
    is_combined = scope.chance(0.75)
    extra = scope.pick([""] * 10 + TARGET_CLAUSES)
    waits = [pragma("taskwait")] * extra.startswith("nowait")

    def maps():
        outputs = [f"{name}[0:{length}]" for name, _, length in scope.region.outputs]
        return " ".join([input_maps, extra, *(f"map({item})" for item in outputs + owner.results)])

    prefix, inner_maps = ("target ", maps) if is_combined else ("", lambda: "")
    kind = scope.weighted({"loop": 10, "parallel": 3, "teams": 3, "serial": 3})
    if kind == "serial":
        body = scope.shared_out()
        lines = braces(statements.block(body) + statements.block(body))
        return [pragma("target", maps()), *lines, *waits]
    if kind == "loop":
        directive = scope.weighted(COMBINED)
        lines = loops.LoopConstruct(scope, prefix + directive, owner).lines(inner_maps)
    else:
        region = constructs.parallel_region if kind == "parallel" else constructs.teams_region
        lines = region(scope, owner, prefix + kind, inner_maps)
    return owner.round([pragma("target", maps())] * (not is_combined) + lines + waits)


def for_each(scope, input_maps):
    """A lambda that a template runs on the device, as portability layers do it."""
    trips = scope.pick(loops.TRIPS)
    body = scope.shared_out("at", trips)
    body.values.append(("at", scalars.I32))
    body.in_parallel, body.counter = True, "at"
    body.allowed -= {"critical", "task"}
    lines = braces(statements.block(body), f"forEach({scope.number(trips)}, [=](int at)") + [");"]
    outputs = [f"map({name}[0:{length}])" for name, _, length in scope.region.outputs]
    return [pragma("target data", input_maps, *outputs), *lines]


def region_function(number, is_cxx):
    region = Region(number, is_cxx)
    scope = Scope(region)
    special = [rows_construct, rows_construct, gangs_construct, None, None][number % 5]
    if number % 20 == 13:
        lines = records_region(scope)
    elif number % 20 == 4:
        lines = flat_region(scope)
    elif scope.chance(0.15) and not special:
        lines = data_region(scope)
    else:
        lines, input_maps = inputs(scope)
        construct = for_each if is_cxx and scope.chance(0.12) else target_construct
        lines += (special or construct)(scope, input_maps)
        for name, kind, length in region.outputs:
            lines.insert(0, f"{kind} *{name} = ({kind} *)calloc({length}, sizeof({kind}));")
            lines += [f"for (int e = 0; e < {length}; e++) DIGEST({name}[e]);", f"free({name});"]
    return region.functions + braces(lines, f"static void region{number}(int zero)")


def program(numbers, is_cxx):
    lines = ['#include "prelude.h"']
    for number in numbers:
        lines += ["", *region_function(number, is_cxx)]
    table = ", ".join(f"region{number}" for number in numbers)
    main = [f"static void (*const regions[])(int) = {{{table}}};"]
    main.append(f"return runRegions(argc, argv, {numbers[0]}, {len(numbers)}, regions);")
    return "\n".join([*lines, "", *braces(main, "int main(int argc, char **argv)"), ""])
