"""Parallel and teams regions, and what their threads do together."""

import loops
import scalars
import statements
from exclusion import share_counter
from reductions import new_reductions
from scalars import U64, expression
from scope import Owner, braces, pragma


class Team:
    """The statements of one parallel region. `threads` is 0 if the program cannot know it."""

    def __init__(self, scope, owner, threads):
        self.owner, self.threads = owner, threads
        self.outside = scope
        self.state = None

    def worker(self, scope):
        """For code that one thread runs, or that has a slot for each thread or iteration."""
        scope = scope.shared_out()
        scope.slot = self.outside.slot
        return scope

    def loop(self, scope):
        directive = scope.weighted({"for": 6, "for simd": 2, "loop": 1})
        worker = self.worker(scope)
        worker.reductions = scope.reductions if directive == "for" else []
        construct = loops.LoopConstruct(worker, directive, self.owner)
        lines = construct.lines()
        if construct.produced and construct.has_barrier:
            scope.arrays.append(construct.produced)
        return lines

    def single(self, scope):
        directive = scope.pick(["single", "single nowait", "masked", "master", "copyprivate"])
        worker = self.worker(scope)
        if directive == "single" and scope.chance(0.4):
            own = self.owner.result(U64, "1")
            self.owner.after.insert(0, f"SERIAL({own} = 1;)")
            worker.declare(own, U64)
            body = [f"{own} = 2;", *statements.block(worker)]
            return [pragma(f"single private({own})"), *braces(body)]
        if directive == "masked" and self.threads:
            directive += f" filter({scope.number(scope.random.randrange(self.threads))})"
        if directive != "copyprivate":
            return [pragma(directive), *braces(statements.block(worker))]
        name, kind = scope.name("v"), scope.pick(scalars.ALL)
        body = [*statements.block(worker), f"{name} = {expression(worker, kind)};"]
        scope.declare(name, kind)
        return [f"{kind} {name};", pragma(f"single copyprivate({name})"), *braces(body)]

    def sections(self, scope):
        reductions, lines = new_reductions(self.owner), []
        for _ in range(scope.random.randint(1, 3)):
            worker = self.worker(scope)
            worker.reductions = reductions
            lines += [pragma("section"), *braces(statements.block(worker))]
        clauses = [each.clause for each in reductions] + ["nowait"] * scope.chance(0.3)
        if scope.chance(0.3):
            last = self.owner.result(U64, "1")
            clauses.append(f"lastprivate({last})")
            lines += [pragma("section"), f"{last} = {expression(scope, U64)};"]
        return [pragma("sections", *clauses), *braces(lines)]

    def each_thread(self, scope):
        """Every thread does something of its own, and may leave a value for the others."""
        who = scope.name("thread")
        worker = self.worker(scope).shared_out(who, self.threads)
        worker.reductions = list(scope.reductions)
        worker.values.append((who, scalars.I32))
        worker.declare(f"OWN({self.state[0]}, {who})", self.state[1])
        body = statements.assign(worker) + statements.block(worker)
        head = f"EACH_THREAD({who}, {self.threads})"
        if scope.chance(0.4):
            return braces(body, head)
        kind = scope.pick(scalars.ALL)
        name = self.owner.array(kind, self.threads, "1")
        body.append(f"{name}[{who}] = {expression(worker, kind)};")
        scope.arrays.append((name, kind, self.threads))
        return [*braces(body, head), pragma("barrier")]

    def add_from_each(self, scope):
        """Without asking for its number, so only the result shows how many threads there were."""
        reduction = scope.pick(scope.reductions)
        head = f"for (int copy = 0; copy < ON_DEVICE(1, {self.threads}); copy++)"
        return braces(reduction.update(scope.inner()), head)

    def rounds(self, scope):
        level = loops.Level(scope, min(scope.pick([1, 2, 3]), scope.room))
        body = scope.inner(level.trips)
        level.enter(body)
        return braces([*self.block(body), pragma("barrier")], level.head)

    def branch(self, scope):
        return braces(self.block(scope.inner()), f"if {scalars.condition(scope)}")

    def block(self, scope):
        lines = []
        for _ in range(scope.pick([1, 1, 2, 3, 4])):
            if lines and scope.region.budget <= 0:
                break
            scope.region.budget -= 1
            weights = {self.loop: 10, self.single: 3, self.sections: 1, statements.statement: 3}
            weights[lambda _: [pragma(scope.pick(["barrier", "flush"]))]] = 1
            if scope.depth < 5:
                weights |= {self.rounds: 2, self.branch: 1}
            if self.threads:
                weights |= {self.each_thread: 8, self.add_from_each: 4 * bool(scope.reductions)}
            lines += scope.weighted(weights)(scope)
        return lines


def parallel_region(scope, owner, directive, maps=lambda: ""):
    threads = scope.pick([0, 0, 0, 1, 2, 3, 4, 17, 32, 33, 64])
    clauses = [f"num_threads({scope.number(threads)})"] if threads else []
    if scope.in_parallel or threads > min(scope.thread_limit, scope.room):
        threads = 0
    inside = scope.shared_out()
    inside.slot, inside.in_parallel = None, True
    inside.team_slot = scope.team_slot if scope.in_parallel else (scope.slot, scope.slots)
    inside.reductions = new_reductions(owner) + scope.reductions
    clauses += [each.clause for each in inside.reductions]
    share_counter(owner, inside)
    team = Team(scope, owner, threads)
    lines = []
    if threads:
        team.state = (scope.name("state"), scope.pick(scalars.ALL))
        start = expression(scope, team.state[1])
        lines.append(f"PER_THREAD({team.state[1]}, {team.state[0]}, {threads}, {start});")
    lines += team.block(inside)
    return [pragma(directive, *clauses, maps()), *braces(lines)]


def parallel(scope):
    directive = scope.weighted(
        {"parallel": 5, "parallel for": 5, "parallel for simd": 1, "parallel loop": 1}
    )
    if directive == "parallel for" and not scope.in_task and scope.chance(0.1):
        return loops.scan(scope, directive)
    if directive == "parallel for simd" and scope.chance(0.3):
        inside = scope.shared_out()
        inside.in_parallel = True
        combined = scope.pick(["parallel masked", "parallel sections"])
        return [pragma(combined), *braces(braces(statements.block(inside)))]
    if directive != "parallel":
        return loops.LoopConstruct(scope, directive).lines()
    owner = Owner(scope)
    return owner.round(parallel_region(scope, owner, directive))


def teams_region(scope, owner, directive, maps=lambda: ""):
    teams = scope.pick([0, 0, 1, 2, 3, 9, 45])
    clauses = [f"num_teams({scope.number(teams)})"] if teams else []
    inside = scope.shared_out()
    if scope.chance(0.3):
        inside.thread_limit = scope.pick([1, 3, 32, 64, 200])
        clauses.append(f"thread_limit({scope.number(inside.thread_limit)})")
    inside.reductions = new_reductions(owner)
    clauses += [each.clause for each in inside.reductions]
    lines = []
    for _ in range(scope.pick([1, 1, 2])):
        if teams and scope.chance(0.5):
            who = scope.name("team")
            team = inside.shared_out(who, teams)
            team.allowed, team.reductions = frozenset({"parallel"}), list(inside.reductions)
            team.values.append((who, scalars.I32))
            lines += braces(statements.block(team) + parallel(team), f"EACH_TEAM({who}, {teams})")
        else:
            rest = scope.pick(
                ["", "", " simd", " parallel for", " parallel for", " parallel for simd"]
            )
            inner = f"distribute{rest}" if scope.chance(0.85) else "loop"
            construct = loops.LoopConstruct(inside, inner, owner)
            construct.among_teams = True
            lines += construct.lines()
    return [pragma(directive, *clauses, maps()), *braces(lines)]
