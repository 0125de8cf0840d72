"""Threads as they are written for a GPU, which a CPU runs in the lanes of vectors.

Their indices nearly go in steps: they wrap round, cross the end of a row or leave the table, so
that only some lanes may load. The threads also branch apart, wait at barriers and shuffle.
"""

from scalars import U32
from scope import braces, pragma

CELLS = 700


def index(scope, start):
    for _ in range(scope.pick([1, 1, 2, 3])):
        number = scope.number(scope.pick([1, 3, 8, 16, 24, 32, 100, 250]))
        narrow = scope.pick(["i8", "u8", "i16", "u16", "i32", "u32", "i64"])
        start = scope.pick(
            [
                f"({start} {scope.pick('+-/%&^')} {number})",
                f"({start} {scope.pick('+-/%')} {number})",
                f"({number} - {start})",
                f"({start} * {scope.pick([2, 3, 17])})",
                f"({start} {scope.pick(['>> 1', '>> 4', '& 15', '& ~15', '& 0xf7'])})",
                f"({narrow})({start} - {number})",
            ]
        )
    return start


class Thread:
    """One thread's statements between barriers. They read `arrays`, and mix that into `total`."""

    def __init__(self, scope, total, starts, arrays):
        self.scope, self.total, self.starts, self.arrays = scope, total, starts, arrays

    def index(self):
        return index(self.scope, self.scope.pick(self.starts))

    def condition(self):
        scope = self.scope
        limit = scope.number(scope.pick([0, 1, 5, 16, 40, 300]))
        tests = [f"{self.index()} {scope.pick(['<', '>=', '=='])} {limit}", f"{self.total} & 4"]
        return scope.pick([*tests, tests[0], "!zero"])

    def load(self, _):
        (name, length), at = self.scope.pick(self.arrays), self.scope.name("at")
        mixed = f"{self.total} = {self.total} * 5 + (u32)(i64){name}[{at}];"
        return [f"const i64 {at} = {self.index()};", f"if ({at} >= 0 && {at} < {length}) {mixed}"]

    def branch(self, depth):
        lines = braces(self.block(depth), f"if ({self.condition()})")
        return lines + (braces(self.block(depth), "else") if self.scope.chance(0.5) else [])

    def loop(self, depth):
        scope, counter = self.scope, self.scope.name("k")
        uneven = (f"(i32)({self.index()} & 63)", scope.number(70), scope.number(32))
        first, end, step = scope.pick(
            [uneven, (0, scope.number(3), 1), (0, f"({self.total} & 3)", 1)]
        )
        self.starts.append(f"({scope.pick(self.starts)} + {counter})")
        body = self.block(depth)
        if scope.chance(0.4):
            body += [f"if ({self.condition()}) {scope.pick(['break', 'continue'])};"]
            body += self.block(depth)
        self.starts.pop()
        head = f"for ({counter} = {first}; {counter} < {end}; {counter} += {step})"
        return [f"i32 {counter};", *braces(body, head), f"{self.total} += {counter};"]

    def private_array(self, depth):
        name, total = self.scope.name("own"), self.total
        place = self.scope.pick([f"{total} & 7", "zero + 2"])
        lines = [f"{self.scope.pick(['u8', 'u32', 'u64'])} {name}[8] = {{0}};"]
        lines += [f"if ({self.condition()}) {name}[{place}] = {total};", *self.block(depth)]
        return [*lines, f"{total} += {name}[{total} >> 1 & 7] + {name}[2];"]

    def divide(self, _):
        divisor = self.scope.name("by")
        quotient = f"{self.total} += {self.total} / {divisor};"
        return [f"const u32 {divisor} = {self.index()};", f"if ({divisor} != 0) {quotient}"]

    def block(self, depth=0):
        nested = int(depth < 2)
        kinds = {self.load: 6, self.divide: 1, self.branch: 2 * nested}
        kinds |= {self.loop: 2 * nested, self.private_array: nested}
        count = self.scope.pick([1, 1, 2, 3])
        return [line for _ in range(count) for line in self.scope.weighted(kinds)(depth + 1)]


def flat_loop(scope, table):
    rows, length = scope.pick([1, 3, 20]), scope.pick([1, 7, 16, 50, 130])
    cell = scope.region.output(U32, rows * length)[1].format(f"row * {length} + column")
    thread = Thread(scope, "total", ["column", "row", f"(row * {length} + column)"], [table])
    body = ["u32 total = column;", *thread.block(), f"if ({thread.condition()}) {cell} = total;"]
    heads = [f"for (int row = 0; row < {scope.number(rows)}; row++)"]
    heads.append(f"for (int column = 0; column < {scope.number(length)}; column++)")
    return "distribute parallel for collapse(2)", [heads[0], *braces(body, heads[1])]


def teams_of_threads(scope, table):
    teams, threads = scope.pick([1, 3, 40]), scope.pick([16, 20, 32, 48, 64, 100, 256])
    total, each = "OWN(total, who)", f"EACH_THREAD(who, {threads})"
    starts = ["who", f"(team * {scope.number(threads)} + who)"]
    thread = Thread(scope, total, starts, [table, ("tile", threads)])

    def exchange():
        place = scope.pick(["who", f"{threads - 1} - who", f"(who + 5) % {scope.number(threads)}"])
        store = f"if ({thread.condition()}) tile[{place}] = {total} & 127;"
        return [pragma("barrier"), *braces([store], each), pragma("barrier")]

    def shuffle():
        warps = scope.pick(["!zero", "who < 32", "who >= 32"])
        got = f"SHUFFLE_DOWN(total, who, {threads}, {scope.number(scope.pick([1, 4, 16]))})"
        lines = braces([f"OWN(got, who) = 1; if ({warps}) OWN(got, who) = {got};"], each)
        return [*lines, *braces([f"{total} ^= OWN(got, who) * 3;"], each)]

    def steps():
        kinds = {exchange: 4, shuffle: 1, list: 1}
        return [*braces(thread.block(), each), *scope.weighted(kinds)()]

    cell = scope.region.output(U32, teams * threads)[1].format(f"team * {threads} + who")
    lines = [f"PER_THREAD(u32, {name}, {threads}, team);" for name in ("total", "got")]
    lines += [*braces([f"tile[who] = ({total} += who) & 127;"], each), pragma("barrier")]
    for _ in range(scope.pick([1, 2, 3])):
        rounds = scope.pick([scope.number(3), f"({table[0]}[team] > 50) + 1", "team % 2"])
        head = f"for (int round = 0; round < {rounds}; round++)"
        lines += braces(steps(), head) if scope.chance(0.4) else steps()
    lines += braces([f"if ({thread.condition()}) {cell} = {total};"], each)
    kind = scope.pick(["u8", "u32", "f32", "f64"])
    team = [f"{kind} tile[{threads}];", pragma(f"parallel num_threads({threads})"), *braces(lines)]
    clauses = f"num_teams({teams}) thread_limit({scope.number(threads)})"
    return clauses, braces(braces(team, f"EACH_TEAM(team, {teams})"))


def gangs_construct(scope, _):
    kind, name = scope.pick(["u8", "i16", "u32", "f32", "i64", "f64"]), scope.name("table")
    rest, lines = scope.weighted({flat_loop: 1, teams_of_threads: 2})(scope, (name, CELLS))
    maps = [f"map({output}[0:{length}])" for output, _, length in scope.region.outputs]
    fill = f"for (int e = 0; e < {CELLS}; e++) {name}[e] = ({kind})(mix(e, 1) % 120);"
    directive = pragma("target teams", rest, f"map(to : {name})", *maps)
    return [f"static {kind} {name}[{CELLS}];", fill, directive, *lines]
