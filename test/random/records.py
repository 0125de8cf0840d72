"""Loops over two arrays of records, which may be one and the same."""

import scalars
from scope import braces, pragma


def records_region(scope):
    kind = scope.pick(scalars.MACHINE + scalars.REALS)
    members, count = scope.pick([2, 2, 3, 3, 4, 5, 8]), scope.pick([1, 15, 64, 333, 2000])
    size = members * count
    start = scalars.convert("mix(e + zero, 7)", scalars.U64, kind)

    def member(array, number):
        return f"{array}[{members} * i + {number}]"

    def any_member():
        return member(scope.pick(["from", "from", "to"]), scope.pick(range(members)))

    written = scope.random.sample(range(members), scope.pick([1, members - 1, members, members]))
    body = [
        f"{member('to', number)} = {scalars.combine(kind, any_member(), any_member())};"
        for number in written
    ]
    trips = scope.number(count)
    loop = scope.pick([f"int i = 0; i < {trips}; i++", f"long i = {trips} - 1; i >= 0; i--"])
    return [
        f"static {kind} cells[2 * {size}];",
        f"for (int e = 0; e < 2 * {size}; e++) cells[e] = {start};",
        f"{kind} *from = cells, *to = cells + {scope.number(scope.pick([0, size]))};",
        pragma("target data map(cells)"),
        pragma("target teams distribute parallel for", scope.pick(["", "", "simd"])),
        *braces(body, f"for ({loop})"),
        f"for (int e = 0; e < 2 * {size}; e++) DIGEST(cells[e]);",
    ]
