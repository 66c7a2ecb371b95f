#!/usr/bin/env python3
"""The estimate beside an H100's recorded cold times, and the Why sentence beside its recorded counters. It needs no GPU.

usage: estimates.py [EVERY]    takes every EVERYth swept shape (1), and every rung at its default launch
"""

import csv
import json
import math
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import BIN, run  # noqa: E402

HERE = Path(__file__).resolve().parent
FITTED = {"gray", "blur", "transpose", "stats", "pi"}
# Nsight Compute's units that bear each limit out. For the other limits, no unit may be busy.
UNITS = {"memory": ["dram"], "l2-cache": ["l2"], "l1-cache": ["l1", "lsu"], "instructions": ["issue", "alu", "fma"],
         "special-functions": ["xu"], "doubles": ["fp64"]}


class Row(NamedTuple):
    op: str
    variant: str
    size: str
    block: str
    measured: float
    estimated: float
    seconds: float
    cause: str
    limit: str


def estimate(every: int) -> list[Row]:
    lines = [line for number, line in enumerate((HERE / "h100" / "cold-times.tsv").read_text().splitlines())
             if number % every == 0 or "default" in line]
    answer = subprocess.run([BIN / "estimates"], input="\n".join(lines), capture_output=True, text=True, check=True).stdout
    if kept := os.environ.get("WARPGLASS_KEEP_TERMS"):
        Path(kept).write_text(answer)
    return [Row(c[0], c[1], c[2], c[3], float(c[5]), float(c[6]), float(c[7]), c[8], c[9].split("=")[0] if c[9:] else "")
            for c in (line.split("\t") for line in answer.splitlines())]


def print_accuracy(name: str, pairs: list[tuple[float, float]]) -> None:
    """A job with no estimate counts as a miss."""
    errors = [math.exp(abs(math.log(estimated / measured))) if estimated else math.inf for measured, estimated in pairs]
    print(f"{name}: {sum(error <= 2 for error in errors) / len(errors):.1%} of {len(errors):,} within 2x; "
          f"median {statistics.median(errors):.2f}x, worst {max(errors):.1f}x")


def print_order(rungs: list[Row]) -> None:
    ladders = defaultdict(list)
    for row in rungs:
        ladders[row.op, row.size].append(row)
    # The longest job is measured last.
    pairs = [(a, b) for ladder in ladders.values() for a, b in pairwise(sorted(ladder, key=lambda row: row.op == "sort" and row.variant != "textbook"))
             if max(a.measured, b.measured) >= 1.5 * min(a.measured, b.measured)]
    wrong = [(a, b) for a, b in pairs if (a.measured < b.measured) != (a.estimated < b.estimated)]
    print(f"Neighbouring rungs that differ by 1.5x: {len(pairs) - len(wrong)} of {len(pairs)} in the right order")
    for a, b in wrong:
        print(f"  {a.op} {a.variant} and {b.variant} at {a.size}")


def print_causes(rungs: list[Row]) -> None:
    """A cause holds if its unit is within 15 points of the busiest, over the job's launches weighted by their times."""
    launches = defaultdict(list)
    with (HERE / "h100" / "units.tsv").open() as file:
        for launch in csv.DictReader(file, delimiter="\t"):
            launches[launch["op"], launch["variant"]].append(launch)
    held = 0
    for row in rungs:
        own = launches[row.op, row.variant]
        busy = {unit: sum(float(each[unit]) * float(each["ns"]) for each in own) / sum(float(each["ns"]) for each in own)
                for units in UNITS.values() for unit in units}
        most = max(busy, key=lambda unit: busy[unit])
        named = max((busy[unit] for unit in UNITS.get(row.limit, [])), default=None)
        holds = busy[most] < 70 if named is None else named >= busy[most] - 15
        held += holds
        print(f"{'  ' if holds else '! '}{row.op} {row.variant}: {row.estimated:.0f} µs for {row.measured:.0f}; {row.limit}"
              f"{'' if named is None else f' {named:.0f}%'}; busiest {most} {busy[most]:.0f}%. {row.cause}")
    print(f"The counters bear out {held} of {len(rungs)} causes")


def unseen() -> list[tuple[float, float]]:
    pairs = []
    for name, measured in (line.split("\t") for line in (HERE / "h100" / "unseen-kernels.tsv").read_text().splitlines()):
        why = json.loads(run("why", HERE / "unseen_kernels.cu", "--gpu", "h100", "--json", "--", name).stdout)
        print(f"  {name}: {why['estimated_us']:.0f} µs for {measured}. {why['bottleneck']}")
        pairs.append((float(measured), why["estimated_us"]))
    return pairs


if __name__ == "__main__":
    rows = estimate(int(sys.argv[1]) if sys.argv[1:] else 1)
    refused = [row for row in rows if "the emulated GPU allows" in row.cause]
    print(f"Left out: {len(refused)} shapes that need more shared memory than the emulator has")
    rows = [row for row in rows if row not in refused]
    defaults = [row for row in rows if row.block == "default"]
    large = [row for row in defaults if row.size.startswith("3840")]
    print_causes(large)
    print_accuracy("The operations that it was fitted to", [(row.measured, row.estimated) for row in rows if row.op in FITTED])
    print_accuracy("The other operations", [(row.measured, row.estimated) for row in rows if row.op not in FITTED])
    print_accuracy("Every rung at its default launch", [(row.measured, row.estimated) for row in defaults])
    print_order(defaults)
    slow = [f"{row.op} {row.variant} {row.seconds:.2f} s" for row in large if row.seconds > 0.3]
    print(f"An estimate at 4K takes {statistics.median(row.seconds for row in large):.2f} s; over 0.3 s: {', '.join(slow) or 'none'}")
    print_accuracy("Kernels of other kinds", unseen())
