"""One line of the table."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Goal:
    text: str
    limit: float  # The most that our cost may be.


@dataclass
class Row:
    """`ours` and `twin` are costs, in seconds or bytes, whatever unit they are shown in."""

    name: str
    unit: str
    ours: float
    twin_name: str = ""
    twin: float | None = None
    goal: Goal | None = None
    amount: float | None = None  # Of work. A row that has one is shown as a rate.

    @property
    def ratio(self) -> float | None:
        """Above 1, omp-spirv is the better."""
        return None if self.twin is None else self.twin / self.ours

    @property
    def falls_short(self) -> bool:
        return self.goal is not None and self.ours > self.goal.limit


def speed_of(factor: float, twin: float) -> Goal:
    return Goal(f"{factor}x the speed", twin / factor)


def time_of(factor: float, twin: float) -> Goal:
    return Goal(f"{factor}x the time", twin * factor)
