"""Nests that are flattened by hand, whose counters may be negative or wrap round."""

from scope import braces, pragma

# Where the counter starts, for each type.
STARTS = {
    "int": [0, 0, 5, -70, 2**31 - 3000],
    "unsigned": [0, 9, 2**31 - 40, 2**32 - 100],
    "long": [0, -1000, 2**40],
    "unsigned long": [0, 2**63 - 50],
    "unsigned char": [0, 200],
}


def flat_region(scope):
    kind = scope.pick(list(STARTS))
    count = scope.pick([1, 15, 333, 2000])

    def part():
        width = scope.pick([1, 7, 32, 33, 64, 101, 5000, *([-3, -50] if kind == "int" else [])])
        return f"(unsigned)(at {scope.pick(['/', '%'])} ({kind})({scope.number(width)}))"

    value = " * 31 + ".join(part() for _ in range(scope.pick([1, 2, 3])))
    body = [
        f"const {kind} at = ({kind})i + ({kind}){scope.pick(STARTS[kind])}{'u' * ('un' in kind)};",
        f"cells[i] = {value};",
        "total += cells[i];",
    ]
    return [
        f"static unsigned cells[{count}];",
        "unsigned total = 0;",
        pragma("target teams distribute parallel for map(cells) reduction(+ : total)"),
        *braces(body, f"for ({scope.pick(['int', 'long'])} i = 0; i < {scope.number(count)}; i++)"),
        f"for (int e = 0; e < {count}; e++) DIGEST(cells[e]);",
        "DIGEST(total);",
    ]
