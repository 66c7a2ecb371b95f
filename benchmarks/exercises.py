#!/usr/bin/env python3
"""How long it takes to grade one exercise, and a class of 100."""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import ROOT, run  # noqa: E402

EXERCISES = ROOT / "assets/exercises"


def grade(path: Path, exercise: Path, *more: object) -> tuple[float, int]:
    """The seconds, and the number of submissions that pass."""
    start = time.monotonic()
    rows = run("check", path, "--exercise", exercise, "--json", *more).stdout.splitlines()
    return time.monotonic() - start, sum(json.loads(row)["verdict"] == "pass" for row in rows)


def main() -> None:
    times = {}
    for exercise in sorted(path.parent for path in EXERCISES.glob("*/exercise.toml")):
        times[exercise.name], passed = grade(exercise / "solution.cu", exercise)
        assert passed == 1, exercise
    slowest = max(times, key=times.__getitem__)
    print(f"one solution: median {statistics.median(times.values()):.1f} s, worst {times[slowest]:.1f} s ({slowest})")
    for exercise in (EXERCISES / "26-tiled-product", EXERCISES / "21-full-scan"):
        with tempfile.TemporaryDirectory() as folder:
            for student in range(100):
                text = (exercise / ("mistake.cu" if student % 4 == 0 else "solution.cu")).read_text()
                Path(folder, f"{student}.cu").write_text(f"{text}// student {student}\n")
            seconds, passed = grade(Path(folder), exercise, "-o", Path(folder, "feedback"))
        print(f"a class of 100, {exercise.name}: {seconds:.0f} s, {passed} pass")


if __name__ == "__main__":
    main()
