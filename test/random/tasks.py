"""Explicit tasks inside a target region."""

import loops
import scalars
import statements
from scalars import combine, expression
from scope import Owner, braces, pragma


def tasks(scope):
    """Tasks that change one variable, in the order that their dependences give."""
    owner, kind = Owner(scope), scope.pick(scalars.ALL)
    result = owner.result(kind, "1")
    lines = []
    for _ in range(scope.random.randint(1, 2)):
        body = scope.shared_out()
        body.in_task = True
        clause = scope.pick(["", "untied", "mergeable", "priority(1)", "final(zero)", "if(zero)"])
        lines.append(pragma(f"task default(shared) depend(inout : {result})", clause))
        change = f"{result} = {combine(kind, result, expression(body, kind))};"
        lines += braces([change, *statements.block(body)])
    if scope.chance(0.5):
        return owner.round([pragma("taskgroup"), *braces(lines)])
    return owner.round([*lines, pragma("taskwait")])


def taskloop(scope):
    construct = loops.LoopConstruct(scope, scope.pick(["taskloop", "taskloop simd"]))
    construct.body.in_task = True
    construct.clauses.append("default(shared)")
    return construct.lines()
