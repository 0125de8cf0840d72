"""Plain loops over the rows of a table, in the forms that the device linker reshapes.

Other regions have so many clauses and constructs that they seldom get those strategies.
"""

import exclusion
import scalars
import statements
from reductions import new_reductions, small
from scalars import I32, I64, U64, combine, condition, expression
from scope import Owner, braces, pragma

ROWS = [0, 1, 2, 3, 9, 33, 100, 257, 1000, 2900]
LENGTHS = [0, 1, 2, 3, 5, 8, 17, 31, 32, 33, 64, 100, 257, 1000, 4100]
MOST_CELLS = 40000
SUMMED = scalars.scalars("i32 u32 i64 u64 f32 f64")


def light_block(scope):
    """No loops and no calls, so that the loop round it stays an innermost one."""
    kinds = [statements.declare, statements.assign, statements.observe, statements.record]
    return [line for _ in range(scope.pick([0, 1, 2])) for line in scope.pick(kinds)(scope)]


def any_block(scope):
    return statements.block(scope) if scope.chance(0.4) else light_block(scope)


class Loop:
    """From 0 to `trips`, with a scope for its body."""

    def __init__(self, scope, trips):
        self.trips, self.counter = trips, scope.name("n")
        self.body = scope.shared_out(self.counter, trips)
        self.body.values.append((self.counter, I32))
        self.body.counter = self.counter
        self.body.allowed = frozenset({"atomic"})
        self.head = f"for (int {self.counter} = 0; {self.counter} < {scope.number(trips)}; "
        self.head += f"{self.counter}++)"
        self.clauses, self.lines = [], []

    def reduce(self, reductions):
        self.clauses += [each.clause for each in reductions]
        for each in reductions:
            self.lines += each.update(self.body)

    def construct(self, directive, maps=""):
        return [pragma(directive, *self.clauses, maps), *braces(self.lines, self.head)]

    def chain(self, owner, period=0):
        """Each iteration needs the one before, except the first of every `period`."""
        body, at = self.body, self.counter
        starts = f"{at} % {period} == 0" if period else f"{at} == 0"
        value = expression(body, U64, 1)
        form, width = body.pick(["array", "alias", "private"]), self.trips + 1
        links = body.outputs.output(U64, owner.scope.slots * width + 1)[1]
        row, next_row, carry = body.name("links"), body.name("links"), body.name("carry")
        start = links.format(f"{owner.scope.slot} * {width}")
        owner.before.append(f"u64 *{row} = &{start}, *{next_row} = {row} + 1, {carry};")
        target = f"{next_row}[{at}]" if form != "array" else f"{row}[{at} + 1]"
        earlier = f"{row}[{at}]"
        if form == "private":
            self.clauses.append(f"private({carry})")
            earlier = carry
        self.lines.append(f"{target} = ({starts} ? 0 : {earlier}) * 3 + {value};")
        self.lines += [f"{carry} = {target};"] * (form == "private")

    def share_among_threads(self, owner, is_in_order=False):
        """Picks the clauses of a `parallel for`, and depends on the order that they promise."""
        scope, roll = self.body, self.body.random.random()
        kind, chunk = scope.pick(["dynamic", "guided"]), scope.pick([1, 2, 7, 64])
        if roll < 0.1 or is_in_order:
            ways = [f"num_threads({scope.number(1)})", f"if(parallel : {scope.number(0)})"]
            one = scope.pick(ways)
            self.clauses += [one] * (not is_in_order) + [f"schedule({kind})"] * scope.chance(0.2)
            self.chain(owner)
        elif roll < 0.18:
            self.clauses.append(f"schedule(dynamic, {scope.number(chunk)})")
            self.chain(owner, chunk)
        elif roll < 0.45:
            self.clauses.append(f"schedule({kind}{scope.pick(['', '', ', 1', f', {chunk}'])})")
        elif roll < 0.6:
            self.clauses.append(f"num_threads({scope.number(scope.pick([2, 3, 33, 200]))})")

    def sum_into_section(self, owner):
        """Mostly additions alone, which need no private copies."""
        scope, kind = self.body, self.body.pick(SUMMED)
        only_adds = scope.chance(0.75)
        counts = [1, 3, 20, 300] + [7000] * (only_adds and owner.scope.slots == 1)
        first, count = scope.pick([0, 0, 2]), scope.pick(counts)
        cells = scope.outputs.output(kind, owner.scope.slots * (first + count))
        name, kind = scope.name("bins"), cells[0]
        start = cells[1].format(f"{owner.scope.slot} * {first + count}")
        owner.before.append(f"{kind} *{name} = &{start};")
        self.clauses.append(f"reduction(+ : {name}[{scope.number(first)}:{count} + zero])")
        for _ in range(scope.pick([1, 1, 2])):
            at, amount = scope.name("v"), small(scope, scope.pick([kind, I32]))
            self.lines.append(f"const int {at} = {first} + {scalars.index(scope, count)};")
            cell = f"{name}[{at}]"
            forms = [f"{cell} += {amount};", f"{cell} -= {amount};", f"{cell}++;", f"--{cell};"]
            forms += [f"{cell} = {cell} + {amount};", f"if {condition(scope)} {cell}++;"]
            self.lines.append(scope.pick(forms))
        if not only_adds:
            self.lines.append(f"*({name} + {at}) += 2;")


class Table:
    def __init__(self, scope, is_flat):
        self.length = 1 if is_flat else scope.pick(LENGTHS)
        self.rows = scope.pick([each for each in ROWS if each * self.length <= MOST_CELLS])
        self.kind, self.name = scope.pick(SUMMED), scope.name("table")
        self.size = self.rows * self.length + 1

    def declaration(self):
        fill = f"{self.name}[e] = ({self.kind})(mix(e, {self.size}) % 200);"
        return [
            f"static {self.kind} {self.name}[{self.size}];",
            f"for (int e = 0; e < {self.size}; e++) {fill}",
        ]

    def along_row(self, outer, directive, is_in_order):
        """A loop that sums the row, and leaves the sum and perhaps an array for later code."""
        team = outer.body
        owner, loop = Owner(team), Loop(team, self.length)
        body, total, kind = loop.body, team.name("sum"), team.pick(SUMMED)
        at = team.pick([loop.counter] * 4 + [f"({self.length} - 1 - {loop.counter})"])
        cell = team.name("cell")
        element = f"{self.name}[{outer.counter} * {team.number(self.length)} + {at}]"
        loop.lines.append(f"const {kind} {cell} = ({kind}){element};")
        body.values.append((cell, kind))
        lines = [f"{kind} {total} = {team.pick([0, 7])};"]
        if team.chance(0.7):
            loop.clauses.append(f"reduction(+ : {total})")
            loop.lines.append(f"{total} += {cell};")
        else:
            loop.clauses.append(f"reduction(max : {total})")
            loop.lines.append(f"{total} = {cell} > {total} ? {cell} : {total};")
        loop.reduce(new_reductions(owner) if team.chance(0.3) else [])
        if directive == "parallel for":
            loop.share_among_threads(owner, is_in_order)
            loop.lines += any_block(body)
            if self.rows < 200 and team.chance(0.1):
                loop.sum_into_section(owner)
        else:
            loop.lines += light_block(body)
        if 0 < self.length <= 1000 and team.chance(0.3 if directive == "parallel for" else 0.1):
            name, stored = team.name("tile"), team.pick(scalars.ALL)
            lines.append(f"{stored} {name}[{self.length}];")
            loop.lines.append(f"{name}[{loop.counter}] = {expression(body, stored)};")
            team.arrays.append((name, stored, self.length))
            team.own_arrays.append((name, stored, self.length))
        lines += owner.round(loop.construct(directive))
        result = team.name("v")
        team.declare(result, I64)
        return [*lines, f"i64 {result} = (i64){total};", team.observe(result, I64)]


def between_loops(team):
    """What the team's first thread does alone."""
    kinds = {light_block: 4, statements.block: 2, exclusion.atomic: 2, statements.call: 1}
    return team.weighted(kinds)(team)


def fill_row(table, outer, inner, is_in_order):
    team = outer.body
    for _ in range(team.pick([1, 1, 2, 3])):
        outer.lines += between_loops(team) if team.chance(0.5) else []
        if team.chance(0.15):
            branch = Loop(team, 1)
            branch.counter, branch.body = outer.counter, team.inner()
            head = team.pick([f"if {condition(team)}", "for (int again = 0; again < 2; again++)"])
            outer.lines += braces(table.along_row(branch, inner, is_in_order), head)
        else:
            outer.lines += table.along_row(outer, inner, is_in_order)
    outer.lines += between_loops(team)


# (the directive for the rows, that for the loops along each)
FORMS = {
    ("teams distribute", None): 3,
    ("teams distribute simd", None): 1,
    ("teams distribute parallel for", None): 2,
    ("teams distribute parallel for simd", None): 1,
    ("parallel for", None): 4,
    ("parallel for simd", None): 1,
    ("teams distribute", "parallel for"): 10,
    ("teams distribute", "simd"): 4,
    ("teams distribute parallel for", "simd"): 4,
    ("teams distribute parallel for", "loop"): 1,
    ("teams loop", "loop"): 1,
    ("parallel for", "simd"): 1,
}


def limit_sizes(outer, owner, directive):
    """Gives whether each team has one thread. With one team as well, the rows are in order."""
    scope, words = outer.body, directive.split()
    teams = scope.pick([0] * 6 + [1, 1, 3, 50]) if "distribute" in words else 0
    threads = scope.pick([0] * 6 + [1, 2, 64]) if "loop" not in words else 0
    outer.clauses += [f"num_teams({scope.number(teams)})"] * bool(teams)
    outer.clauses += [f"thread_limit({scope.number(threads)})"] * bool(threads)
    if "simd" in words:
        return threads == 1
    if words[0] == "parallel":
        outer.share_among_threads(owner, is_in_order=threads == 1)
    elif teams == 1 and "parallel" in words:
        outer.clauses += [f"num_threads({scope.number(1)})"] * (threads != 1)
        outer.chain(owner)
    elif teams == 1:
        outer.chain(owner)
    elif "for" in words and scope.chance(0.3):
        outer.clauses.append(f"schedule({scope.pick(['dynamic', 'guided', 'static'])}, 4)")
    return threads == 1


def rows_construct(scope, input_maps):
    directive, inner = scope.weighted(FORMS)
    table, owner = Table(scope, is_flat=inner is None), Owner(scope)
    outer = Loop(scope, table.rows)
    body = outer.body
    has_one_thread = limit_sizes(outer, owner, directive)
    if "loop" in directive:
        body.allowed = frozenset()
        outer.lines += table.along_row(outer, inner, has_one_thread)
    elif inner:
        fill_row(table, outer, inner, has_one_thread)
    else:
        body.arrays.append((table.name, table.kind, table.size))
        outer.lines += light_block(body) if "simd" in directive else any_block(body)
        outer.lines += statements.observe(body)
    outer.reduce(new_reductions(owner) if scope.chance(0.6) else [])
    if scope.chance(0.1 if inner else 0.4):
        outer.sum_into_section(owner)
    if table.rows and "loop" not in directive and scope.chance(0.2):
        last = owner.result(U64, "1")
        outer.clauses.append(f"lastprivate({last})")
        outer.lines.append(f"{last} = {combine(U64, outer.counter, expression(body, U64))};")

    # Pointers into the outputs are set before the region, and find them present.
    outputs = [f"map({name}[0:{length}])" for name, _, length in scope.region.outputs]
    maps = " ".join([f"map(to : {table.name})", *map("map({})".format, owner.results)])
    lines = [pragma("target data", input_maps, *outputs)]
    lines += outer.construct(f"target {directive}", maps)
    return table.declaration() + owner.round(lines)
