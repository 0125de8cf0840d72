"""Statements that one thread runs. Those that are OpenMP constructs come from other files."""

import constructs
import exclusion
import loops
import scalars
import tasks
from scalars import combine, condition, expression, index
from scope import Scope, Segment, braces, pragma


def declare(scope):
    name, kind = scope.name("v"), scope.pick(scalars.ALL)
    line = f"{kind} {name} = {expression(scope, kind, 3)};"
    scope.declare(name, kind)
    return [line]


def assign(scope):
    kind = scope.pick(scalars.ALL)
    if scope.own_arrays and scope.chance(0.4):
        name, kind, length = scope.recent(scope.own_arrays)
        return [f"{name}[{index(scope, length)}] = {expression(scope, kind)};"]
    if not scope.own_values:
        return declare(scope)
    name, kind = scope.recent(scope.own_values)
    return [f"{name} = {combine(kind, name, expression(scope, kind))};"]


def observe(scope):
    if scope.reductions and scope.chance(0.5):
        return scope.pick(scope.reductions).update(scope)
    kind = scope.pick(scalars.ALL)
    return [scope.observe(expression(scope, kind), kind)]


def on_heap(scope, name, kind, length):
    user = scope.inner()
    user.arrays.append((name, kind, length))
    user.own_arrays.append((name, kind, length))
    lines = [f"{kind} *{name} = ({kind} *)calloc({length}, sizeof({kind}));"]
    return braces([*lines, *assign(user), *block(user), f"free({name});"])


def local_array(scope):
    name, kind = scope.name("a"), scope.pick(scalars.ALL)
    length = scope.pick([1, 2, 3, 4, 5, 8, 19, 33] + [700] * (scope.runs < 300))
    alignment = scope.pick([0] * 8 + [32, 64, 256])
    is_variable = not alignment and scope.chance(0.08) and length < 100
    lines = [f"{kind} {name}[{f'{length} + zero' if is_variable else length}];"]
    if alignment:
        lines = [f"__attribute__((aligned({alignment}))) {lines[0]}"]
        lines.append(scope.observe(f"((u64){name} % {alignment})", scalars.U64))
    elif not is_variable and scope.runs < 2000 and scope.chance(0.08):
        return on_heap(scope, name, kind, length)
    filler = scope.inner()
    filler.counter = scope.name("e")
    filler.values.append((filler.counter, scalars.I32))
    head = f"for (int {filler.counter} = 0; {filler.counter} < {length}; {filler.counter}++)"
    if kind in scalars.MACHINE and scope.chance(0.25):
        lines.append(f"memset({name}, {expression(scope, scalars.I32)}, sizeof {name});")
    else:
        lines.append(f"{head} {name}[{filler.counter}] = {expression(filler, kind)};")
    scope.arrays.append((name, kind, length))
    scope.own_arrays.append((name, kind, length))
    return lines


def recurrence(scope):
    """Each element depends on an earlier one, which a vectoriser must notice."""
    distance, length = scope.pick([1, 2, 3, 4, 8, 16]), min(scope.pick([20, 67]), scope.room)
    kind, pattern = scope.outputs.output(scope.pick(scalars.ALL), scope.slots * (length + distance))
    at, row = scope.name("e"), f"{scope.slot} * {length + distance}"
    value = combine(kind, pattern.format(f"{row} + {at}"), expression(scope, kind, 0))
    head = f"for (int {at} = 0; {at} < {scope.number(length)}; {at}++)"
    return [f"{head} {pattern.format(f'{row} + {at} + {distance}')} = {value};"]


def shift_array(scope):
    if not scope.own_arrays:
        return local_array(scope)
    name, _, length = scope.recent(scope.own_arrays)
    start = scope.random.randrange(length)
    target, source = scope.pick([(start, 0), (0, start)])
    size = f"{scope.number(length - start)} * sizeof *{name}"
    return [f"memmove({name} + {target}, {name} + {source}, {size});"]


def record(scope):
    """Structs with padding and bit-fields, which are copied whole."""
    kind, first, second = scope.pick(scalars.ALL), scope.name("s"), scope.name("s")
    fields = f"{expression(scope, scalars.U32, 1)} % 32, {expression(scope, kind)}"
    lines = [f"struct {{ u32 bits : 5; {kind} value; }} {first} = {{{fields}}}, {second};"]
    scope.declare(f"{second}.value", kind)
    scope.values.append((f"(u32){second}.bits", scalars.U32))
    return [*lines, f"{second} = {first};", f"{second}.bits += 9;"]


def walk(scope):
    """Loops whose variable is no integer."""
    name, kind = scope.name("a"), scope.pick(scalars.ALL)
    length = min(scope.pick([1, 6, 35]), scope.room)
    lines = [f"{kind} {name}[{length}] = {{{expression(scope, kind)}}};"]
    head, element = f"for ({kind} *p = {name}; p < {name} + {length}; p++)", "*p"
    if scope.region.is_cxx and scope.chance(0.5):
        head, element = f"for (auto &each : {name})", "each"
    directives = [each for each in ("simd", "parallel for") if each.split()[0] in scope.allowed]
    lines += [pragma(scope.pick(directives))] if directives else []
    lines.append(f"{head} {element} = {combine(kind, element, expression(scope, kind, 1))};")
    scope.arrays.append((name, kind, length))
    scope.own_arrays.append((name, kind, length))
    return lines


def branch(scope):
    lines = braces(block(scope.inner()), f"if {condition(scope)}")
    return lines + (braces(block(scope.inner()), "else") if scope.chance(0.4) else [])


def switch(scope):
    cases = []
    for label in ("case 0:", "case 2:", "default:"):
        cases += braces(assign(scope.inner()), label) + ["break;"] * scope.chance(0.7)
    return braces(cases, f"switch ({index(scope, 4)})")


def repeat(scope):
    loop = loops.Level(scope, min(scope.pick([1, 2, 3, 9, 40]), scope.room))
    body = scope.inner(loop.trips)
    loop.enter(body)
    leaves = [f"if {condition(body)} {scope.pick(['break', 'continue'])};"] * scope.chance(0.25)
    return braces(block(body) + leaves + assign(body), loop.head)


def digits(scope):
    """A loop whose length depends on its data."""
    kind = scope.pick(scalars.MACHINE + scalars.WIDE + scalars.ODD)
    rest, count = scope.name("v"), scope.name("v")
    head = f"for ({kind} {rest} = {expression(scope, kind)}; {rest} != 0; {rest} /= 10)"
    scope.declare(count, scalars.I32)
    return [f"i32 {count} = 0;", f"{head} {count}++;"]


def call(scope):
    """A new function, which may change a variable of its caller's and hold constructs itself."""
    lines = [] if scope.own_values else declare(scope)
    variable, changed = scope.recent(scope.own_values)
    given, returned = scope.pick(scalars.ALL), scope.pick(scalars.ALL)
    callee = Scope(scope.region)
    callee.outputs = Segment()
    callee.most_slots = min(scope.room, 200)
    callee.runs, callee.depth = scope.runs, scope.depth + 1
    callee.allowed, callee.in_parallel = scope.allowed - {"critical"}, scope.in_parallel
    callee.thread_limit = scope.thread_limit
    callee.declare("(*changed)", changed)
    callee.declare("given", given)
    body = block(callee) + [f"return {expression(callee, returned)};"]

    name = scope.name(f"function{scope.region.number}_")
    inlining = scope.pick(["", "", "__attribute__((noinline))"])
    parameters = f"{changed} *changed, {given} given, u64 *out, int zero"
    head = f"static {inlining} {returned} {name}({parameters})"
    scope.region.functions += braces(body, head)
    length = max(callee.outputs.length, 1)
    segment = scope.outputs.output(scalars.U64, scope.slots * length)[1]
    out = segment.format(f"{scope.slot} * {length}")
    result = scope.name("v")
    arguments = f"&{variable}, {expression(scope, given)}, &{out}, zero"
    scope.declare(result, returned)
    if scope.chance(0.15):
        lines.append(f"__typeof__({name}) *volatile {result}_callee = {name};")
        name = f"{result}_callee"
    return [*lines, f"{returned} {result} = {name}({arguments});"]


def recursion(scope):
    name = scope.name(f"function{scope.region.number}_")
    with_tasks = "task" in scope.allowed and scope.chance(0.5)
    body = ["if (depth == 0) return seed;", "u64 left, right;"]
    for side, seed in (("left", "mix(seed, 1)"), ("right", "seed + depth")):
        body += [pragma(f"task shared({side})")] * with_tasks
        body.append(f"{side} = {name}({seed}, depth - 1);")
    body += [pragma("taskwait")] * with_tasks + ["return mix(left, right);"]
    scope.region.functions += braces(body, f"static u64 {name}(u64 seed, int depth)")
    return [
        scope.observe(f"{name}({expression(scope, scalars.U64)}, {index(scope, 4)})", scalars.U64)
    ]


def closure(scope):
    name, kind = scope.name("lambda"), scope.pick(scalars.ALL)
    body = scope.inner(2)
    # Neither a variable-length array nor a reduction's private copy is worth capturing.
    body.arrays, body.own_arrays, body.reductions, body.counters = [], [], [], []
    body.in_loop_construct = False
    body.allowed -= {"task"}  # Clang crashes on a task that uses what a lambda captured.
    by_reference = scope.chance(0.6)
    body.values.append((f"{name}_given", kind))
    lines = block(body) if by_reference else []
    head = f"auto {name} = [{'&' if by_reference else '='}]({kind} {name}_given)"
    lines = braces([*lines, f"return {expression(body, kind)};"], head) + [";"]
    for _ in range(2):
        result = scope.name("v")
        lines.append(f"{kind} {result} = {name}({expression(scope, kind)});")
        scope.declare(result, kind)
    return lines


def statement(scope):
    scope.region.budget -= 1
    weights = {declare: 5, assign: 5, observe: 3, local_array: 4, shift_array: 1, record: 1}
    weights |= {switch: 1, digits: 1}
    # Code that all threads of a region repeat has no slot.
    if scope.slot is None:
        return scope.pick([declare, assign, record, switch, digits])(scope)
    weights |= {recurrence: 1, walk: 1, recursion: 0.4}
    if scope.depth < 6 and scope.region.budget > 0:
        weights |= {branch: 3, repeat: 3, call: 3, closure: 2 * scope.region.is_cxx}
        nested = {
            "parallel": {constructs.parallel: 1 if scope.in_parallel else 10},
            "simd": {loops.simd: 4},
            "loop": {loops.loop_of_thread: 1},
            "atomic": {exclusion.atomic: 3 + 6 * bool(scope.counters)},
            "critical": {exclusion.critical: 2 * (scope.team_slot is not None)},
            "task": {tasks.tasks: 1, tasks.taskloop: 1},
        }
        for construct in sorted(scope.allowed):
            weights |= nested[construct]
    return scope.weighted(weights)(scope)


def block(scope):
    lines = []
    for _ in range(scope.random.randint(0, 3)):
        if scope.region.budget > 0:
            lines += statement(scope)
    return lines + (observe(scope) if scope.slot is not None else [])
