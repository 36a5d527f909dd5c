#!/usr/bin/env python3
"""The JSON of `warplab bench --gpu real` comes in; a Markdown table and an SVG chart go out.

They are those of docs/measurements.md: each step's speed over that of the vendor's library.
"""

import argparse
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

Row = dict[str, Any]

WIDTH, LABEL_WIDTH, PIXELS_PER_UNIT, LINE_HEIGHT = 760, 210, 300, 18


@dataclass
class Ladder:
    """One case of one lab."""

    lab: str
    case: str
    steps: list[Row]
    vendor: Row


def read_ladders(path: Path) -> list[Ladder]:
    ladders = []
    for lab in json.loads(path.read_text())["labs"]:
        rows = [row for row in lab["rows"] if row.get("of_vendor") and row["file"] != "yours"]
        for vendor in (row for row in rows if row["file"] == lab["vendor"]):
            steps = [row for row in rows if row["case"] == vendor["case"] and row is not vendor]
            ladders.append(Ladder(lab["name"], vendor["case"], steps, vendor))
    return ladders


def rate(row: Row) -> str:
    if row["peak"] == "fp32":
        return f"{row['gflops'] / 1000:.1f} TFLOP/s"
    return f"{row['gb_per_s']:.0f} GB/s"


def table(ladders: list[Ladder]) -> str:
    lines = [
        "| Lab | Case | First step | Last step | Vendor | Last over vendor |",
        "|---" * 6 + "|",
    ]
    for ladder in ladders:
        first, last, vendor = ladder.steps[0], ladder.steps[-1], ladder.vendor
        lines.append(
            f"| `{ladder.lab}` | {ladder.case} | {rate(first)} | {rate(last)} "
            f"| {vendor['file']}, {rate(vendor)} | {last['of_vendor']:.3f}x |"
        )
    return "\n".join(lines)


def draw_step(row: Row, y: int, is_last: bool) -> str:
    length = row["of_vendor"] * PIXELS_PER_UNIT
    label_x = LABEL_WIDTH + max(length, PIXELS_PER_UNIT) + 6
    return (
        f'<text x="{LABEL_WIDTH - 8}" y="{y}" text-anchor="end">{escape(row["file"])}</text>'
        f'<rect x="{LABEL_WIDTH}" y="{y - 11}" width="{length:.1f}" height="14" '
        f'fill="{"#1f6feb" if is_last else "#a8c7f5"}"/>'
        f'<text x="{label_x:.1f}" y="{y}">{row["of_vendor"]:.2f}x</text>'
    )


def chart(ladders: list[Ladder]) -> str:
    parts = ['<text x="12" y="22">Speed of each step. The black line is the vendor\'s.</text>']
    y = 22
    for ladder in ladders:
        y += LINE_HEIGHT + 12
        parts.append(
            f'<text x="12" y="{y}"><tspan font-weight="bold">{escape(ladder.lab)}</tspan> '
            f"({escape(ladder.case)}) against {escape(ladder.vendor['file'])}</text>"
        )
        top = y + 5
        for row in ladder.steps:
            y += LINE_HEIGHT
            parts.append(draw_step(row, y, row is ladder.steps[-1]))
        parts.append(f'<path d="M{LABEL_WIDTH + PIXELS_PER_UNIT} {top}V{y + 5}" stroke="black"/>')
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 16}" '
        'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", nargs="+", type=Path, help="from `warplab bench --json`")
    parser.add_argument("--chart", type=Path, help="where to write the SVG")
    arguments = parser.parse_args()
    try:
        ladders = [ladder for path in arguments.times for ladder in read_ladders(path)]
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read the times of `warplab bench`: {error!r}")
    ladders = [ladder for ladder in ladders if ladder.steps]
    if not ladders:
        parser.error("no step was timed beside a vendor's library: bench needs --gpu real")
    print(table(ladders))
    if arguments.chart:
        arguments.chart.write_text(chart(ladders))


if __name__ == "__main__":
    main()
