"""Prints a random C program of data directives and regions, chosen by the seed in argv[1].

The program prints the host's data, and what is mapped, after each step. It has no undefined
behaviour, and keeps clear of the cases that the stock libomptarget gets wrong.
"""

import random
import sys
from dataclasses import dataclass

LENGTH = 12
KERNELS = 3
STEPS = 150

PRELUDE = f"""
#include <omp.h>
#include <stdio.h>
enum {{ N = {LENGTH} }};
struct Plain {{ unsigned *p; unsigned tag; }};
struct Deep {{ unsigned tag; unsigned *p; }};
#pragma omp declare mapper(struct Deep d) map(d, d.p[0:N])
struct Parts {{ unsigned before[3], middle[N], after; }};
static unsigned storage[5][N], array[N], *pointer = storage[0];
static struct Plain plain = {{storage[1]}};
static struct Deep deep[2] = {{{{0, storage[2]}}, {{0, storage[3]}}}};
static struct Parts parts;
#pragma omp begin declare target
unsigned global[N];
#pragma omp end declare target
unsigned linked[N];
#pragma omp declare target link(linked)

static void show(const unsigned *values) {{
  unsigned hash = 0;
  for (int i = 0; i < N; i++)
    hash = 31 * hash + values[i];
  printf(" %x/%d", hash, omp_target_is_present(values + N / 2, 0));
}}
"""


@dataclass
class Variable:
    array: str
    """An expression for its N elements."""
    items: str = ""
    """What maps it. By default, a section that holds the middle element."""
    allows_always: bool = True
    first: int = 0
    end: int = LENGTH

    def __post_init__(self) -> None:
        if not self.items:
            self.first = random.randrange(LENGTH // 2)
            self.end = random.randrange(LENGTH // 2 + 1, LENGTH + 1)
            self.items = f"{self.array}[{self.first}:{self.end - self.first}]"

    def element(self) -> str:
        return f"{self.array}[{random.randrange(self.first, self.end)}]"

    def clause(self, kinds: str) -> str:
        kind = random.choice(kinds.split())
        always = self.allows_always and kind in ("to", "from", "tofrom") and random.random() < 0.25
        return f"map({'always, ' if always else ''}{kind}: {self.items})"


def some(variables: list[Variable]) -> list[Variable]:
    return random.sample(variables, random.randint(1, 3))


def clauses(variables: list[Variable], kinds: str) -> str:
    return " ".join(variable.clause(kinds) for variable in variables)


def kernel(number: int, variables: list[Variable]) -> str:
    used = random.sample(variables, 4)
    body = "".join(
        f"  {v.element()} = 3 * {random.choice(used).element()} + k + omp_is_initial_device();\n"
        for v in used
    )
    return (
        f"static void kernel{number}(unsigned k) {{\n"
        f"#pragma omp target {clauses(used, 'to tofrom')}\n{{\n{body}}}\n}}"
    )


def step(variables: list[Variable], depth: int) -> str:
    variable = random.choice(variables)
    choice = random.random()
    if choice < 0.12:
        return f"#pragma omp target enter data {clauses(some(variables), 'to')}"
    if choice < 0.3:
        kinds = "from from release delete"
        # The stock library does not pass `delete` on to a mapper's clauses.
        chosen = [v.clause(kinds if "deep" not in v.items else "from") for v in some(variables)]
        return f"#pragma omp target exit data {' '.join(chosen)}"
    if choice < 0.45:
        first = random.randrange(variable.first, variable.end)
        section = f"{variable.array}[{first}:{random.randint(1, variable.end - first)}]"
        return f"#pragma omp target update {random.choice(['to', 'from'])}({section})"
    if choice < 0.53 and depth < 3:
        inside = steps(variables, 4, depth + 1)
        return f"#pragma omp target data {clauses(some(variables), 'to tofrom')}\n{{\n{inside}\n}}"
    if choice < 0.8:
        return f"kernel{random.randrange(KERNELS)}({random.randrange(1000)});"
    return f"{variable.element()} += {random.randrange(1000)};"


def steps(variables: list[Variable], count: int, depth: int) -> str:
    return "\n".join(f"{step(variables, depth)}\nshowAll(__LINE__);" for _ in range(count))


def main() -> None:
    random.seed(int(sys.argv[1]))
    variables = [
        Variable("array"),
        Variable("pointer"),
        Variable("parts.middle"),
        Variable("global"),
        Variable("linked"),
        Variable("plain.p", "plain, plain.p[0:N]", allows_always=False),
        Variable("deep[1].p", "deep", allows_always=False),
    ]
    print(PRELUDE)
    shown = " ".join(f"show({variable.array});" for variable in variables)
    print(f'static void showAll(int line) {{ printf("%d:", line); {shown} puts(""); }}')
    for number in range(KERNELS):
        print(kernel(number, variables))
    print(f"int main(void) {{\n{steps(variables, STEPS, 0)}\n}}")


main()
