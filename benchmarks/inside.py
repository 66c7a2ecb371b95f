#!/usr/bin/env python3
"""The speed of the replay, the inspector and the sweep at 3840x2160, and the analysis beside Nsight Compute's."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from driver import display  # noqa: E402
from program import BIN, has_gpu, run_json  # noqa: E402

SIZE = ["--size", "3840x2160"]


def replay(block: str, tab: str = "replay") -> None:
    command = [str(BIN / "warpglass"), *SIZE, "--block", block, "--tab", tab, "--window", "1600x900", "--frames", "900", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=dict(os.environ, DISPLAY=display())) as process:
        assert process.stdout
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    print(f"{tab} tab, {report['grid'][0] * report['grid'][1]:,} blocks: median {report['frame_ms']['median']} ms, "
          f"p99 {report['frame_ms']['p99']} ms; peak memory {usage.ru_maxrss * 1024 / 1e6:.0f} MB")


def counted_by_ncu(job: list[str], kernel: str, metrics: list[str]) -> list[float]:
    lines = subprocess.run(["ncu", "--clock-control", "none", "--csv", "--kernel-name", kernel, "--launch-count", "1",
                            "--metrics", ",".join(metrics), str(BIN / "warpglass"), "run", *job, "--repeat", "1"],
                           capture_output=True, text=True, check=True).stdout.splitlines()
    values = {row["Metric Name"]: row["Metric Value"] for row in csv.DictReader(line for line in lines if line.startswith('"'))}
    return [float(values[name].replace(",", "")) for name in metrics]


def beside_ncu(op: str, variant: str, block: str, size: str, banks: bool) -> None:
    job = ["--op", op, "--variant", variant, "--block", block, "--size", size]
    why = run_json("why", *job, "--exact")
    metrics = {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum": why["load_sectors"],
               "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum": why["store_sectors"],
               "sm__maximum_warps_per_active_cycle_pct": round(100 * why["occupancy"], 2),
               "launch__waves_per_multiprocessor": round(why["waves"], 2)}
    if banks:
        metrics = {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum": why["bank_conflicts"]}
    *theirs, reductions, atomics = counted_by_ncu(
        job, why["pass"], [*metrics, *(f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in ["red", "atom"])])
    if not banks:
        theirs[1] += reductions + atomics
    print(f"| {op} {variant} | {block} | {size} |", " | ".join(f"{a:,} / {b:,.10g}" for a, b in zip(metrics.values(), theirs)), "|")


def all_beside_ncu() -> None:
    print("Ours / ncu's: load sectors, store sectors, occupancy %, waves")
    for case in ["gray textbook 16x16 1920x1080", "gray textbook 1x256 1920x1080", "gray textbook 8x3 557x313",
                 "gray wide 256 1920x1080", "transpose textbook 32x8 1920x1080", "transpose padded 32x8 1920x1080",
                 "sobel tiled 16x16 1920x1080", "sobel registers 128 1920x1080", "blur registers 128 1920x1080",
                 "median textbook 16x16 557x313", "stats tree 256 1920x1080"]:
        op, variant, block, size = case.split()
        beside_ncu(op, variant, block, size, banks=False)
    # ncu also counts the times that another block's traffic holds a bank up, so these have a block at most on each SM.
    print("Ours / ncu's: bank conflicts")
    for case in ["transpose tiled 32x8 320x320", "transpose tiled 32x4 300x150", "transpose padded 32x8 320x320",
                 "transpose wide 256 512x512", "sobel tiled 16x16 128x128", "sobel tiled 8x8 64x64", "stats tree 256 128x128"]:
        op, variant, block, size = case.split()
        beside_ncu(op, variant, block, size, banks=True)


if __name__ == "__main__":
    replay("8x8")
    replay("1x1")
    replay("1x1", tab="source")
    subprocess.run([BIN / "inspector"], check=True)
    sweep = run_json("sweep", *SIZE, "--variant", "textbook")
    print(f"sweep of {len(sweep['results'])} shapes: {sweep['took_ms']:.0f} ms")
    if has_gpu() and shutil.which("ncu"):
        all_beside_ncu()
