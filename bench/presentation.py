"""Rows as a Markdown table and as an SVG plot."""

from __future__ import annotations

from xml.sax.saxutils import escape

from row import Row

UNITS = {"us": 1e-6, "ms": 1e-3, "s": 1, "B": 1, "MB": 1e6, "M/s": 1e6, "GB/s": 1e9, "GFLOP/s": 1e9}


def shown(row: Row, cost: float | None) -> str:
    if cost is None:
        return ""
    value = (cost if row.amount is None else row.amount / cost) / UNITS[row.unit]
    return f"{value:,.0f} {row.unit}" if value >= 100 else f"{value:.3g} {row.unit}"


def table(title: str, rows: list[Row]) -> str:
    lines = [["Work", "omp-spirv", "Twin", "Its figure", "Ratio", "Goal", "Met"]]
    for row in rows:
        ratio = "" if row.ratio is None else f"{row.ratio:.2f}"
        goal = [row.goal.text, "no" if row.falls_short else "yes"] if row.goal else ["", ""]
        ours, twin = shown(row, row.ours), shown(row, row.twin)
        lines.append([row.name, ours, row.twin_name, twin, ratio, *goal])
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    body = ("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
    return f"{title}. A ratio above 1 means that omp-spirv does better.\n\n" + "\n".join(body)


def plot(title: str, rows: list[Row]) -> str:
    """One bar for each ratio. Bars stop at twice the twin; their labels do not."""
    bars = [(row, row.ratio) for row in rows if row.ratio is not None]
    left, top, unit, pitch = 340, 56, 200, 22
    bottom = top + pitch * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + 2 * unit + 60}" '
        f'height="{bottom + 16}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="20" font-weight="bold">{escape(title)}</text>',
        '<text x="12" y="38">omp-spirv against its twin: longer is better, '
        "and orange falls short of its goal</text>",
        f'<path d="M{left + unit} {top - 6}V{bottom}" stroke="#999" stroke-dasharray="4"/>',
    ]
    for index, (row, ratio) in enumerate(bars):
        y, length = top + pitch * index, unit * min(ratio, 2)
        label = escape(f"{row.name} ({row.twin_name})")
        colour = "#d9822b" if row.falls_short else "#2b6cb0"
        parts += [
            f'<text x="{left - 8}" y="{y + 12}" text-anchor="end">{label}</text>',
            f'<rect x="{left}" y="{y}" width="{length:.1f}" height="16" fill="{colour}"/>',
            f'<text x="{left + length + 6:.1f}" y="{y + 12}">{ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
