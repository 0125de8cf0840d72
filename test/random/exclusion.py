"""Updates that many threads make to one variable, whose result does not depend on their order."""

import scalars
from reductions import small
from scalars import U64, expression, index
from scope import pragma

CELLS = 3


class Counter:
    """Cells that get one kind of atomic update. `pattern` gives a cell from its index."""

    def __init__(self, scope, kind, pattern):
        self.kind, self.pattern = kind, pattern
        operators = ["+", "-", "<", ">"] + ([] if kind.is_real else ["|", "^"])
        self.operator = scope.pick(operators + ["ticket"] * (kind.bits >= 32))

    def update(self, scope):
        at, operand, kind = scope.name("v"), scope.name("v"), self.kind
        cell, order = self.pattern.format(at), scope.pick(["", "", "seq_cst", "relaxed"])
        value = small(scope, kind) if kind.is_real or kind.is_signed else expression(scope, kind)
        lines = [f"const int {at} = {index(scope, CELLS)};", f"{kind} {operand} = {value};"]
        if self.operator in "<>":
            change = f"if ({cell} {self.operator} {operand}) {{ {cell} = {operand}; }}"
            return [*lines, pragma("atomic compare", order), change]
        if self.operator != "ticket":
            return [*lines, pragma("atomic", order), f"{cell} {self.operator}= {operand};"]
        # Each ticket is drawn once, so a sum over them does not depend on who got which.
        total = scope.outputs.output(U64, 1)[1].format(0)
        lines += [pragma("atomic capture", order), f"{operand} = {cell}++;"]
        return [*lines, pragma("atomic"), f"{total} += mix({at}, (u64){operand});"]


def share_counter(owner, inside):
    """One that lies in the owner's memory: a team's, or a single thread's."""
    if inside.chance(0.3):
        kind = inside.pick(scalars.MACHINE + scalars.REALS)
        counter = Counter(inside, kind, f"{owner.array(kind, CELLS, 'e')}[{{}}]")
        # Who draws which ticket would matter if several places drew them.
        counter.operator = counter.operator.replace("ticket", "+")
        inside.counters = [*inside.counters, counter]


def atomic(scope):
    if scope.counters and scope.chance(0.7):
        return scope.pick(scope.counters).update(scope)
    kind, pattern = scope.outputs.output(scope.pick(scalars.MACHINE + scalars.REALS), CELLS)
    return Counter(scope, kind, pattern).update(scope)


def critical(scope):
    """It excludes only the threads of one team, so each team has its own total."""
    slot, slots = scope.team_slot
    total = scope.outputs.output(U64, slots)[1].format(slot)
    update = f"{total} += {expression(scope, U64)};"
    if scope.chance(0.7):
        return [pragma("critical", scope.pick(["", "(first)", "(second)"])), update]
    # Memory that starts as zeros holds an open lock, and holds zeros again once it is unset.
    lock = f"(omp_lock_t *)&{scope.outputs.output(U64, slots)[1].format(slot)}"
    return [
        f"ON_DEVICE(omp_set_lock({lock}), (void)0);",
        update,
        f"ON_DEVICE(omp_unset_lock({lock}), (void)0);",
    ]
