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


def beside_ncu(op: str, variant: str, block: str, size: str) -> None:
    job = ["--op", op, "--variant", variant, "--block", block, "--size", size]
    why = run_json("why", *job, "--exact")
    metrics = {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum": why["load_sectors"],
               "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum": why["store_sectors"],
               "derived__memory_l1_wavefronts_shared_excessive": why["bank_conflicts"],
               "sm__maximum_warps_per_active_cycle_pct": round(100 * why["occupancy"], 2),
               "launch__waves_per_multiprocessor": round(why["waves"], 2)}
    lines = subprocess.run(["ncu", "--clock-control", "none", "--csv", "--kernel-name", why["pass"], "--launch-count", "1",
                            "--metrics", ",".join(metrics), BIN / "warpglass", "run", *job, "--repeat", "1"],
                           capture_output=True, text=True, check=True).stdout.splitlines()
    theirs = {row["Metric Name"]: row["Metric Value"] for row in csv.DictReader(line for line in lines if line.startswith('"'))}
    print(f"| {op} {variant} | {block} | {size} |", " | ".join(f"{ours:,} / {theirs[name]}" for name, ours in metrics.items()), "|")


if __name__ == "__main__":
    replay("8x8")
    replay("1x1")
    replay("1x1", tab="source")
    subprocess.run([BIN / "inspector"], check=True)
    sweep = run_json("sweep", *SIZE, "--variant", "textbook")
    print(f"sweep of {len(sweep['results'])} shapes: {sweep['took_ms']:.0f} ms")
    if has_gpu() and shutil.which("ncu"):
        print("Ours / ncu's: load sectors, store sectors, bank conflicts, occupancy %, waves")
        for case in ["gray textbook 16x16 1920x1080", "gray textbook 1x256 1920x1080", "gray textbook 8x3 557x313",
                     "gray wide 256 1920x1080", "transpose textbook 32x8 1920x1080", "transpose padded 32x8 1920x1080",
                     "transpose tiled 32x8 1920x1080", "transpose tiled 32x4 557x313", "sobel tiled 16x16 1920x1080", "stats tree 256 1920x1080",
                     "sobel registers 128 1920x1080", "blur registers 128 1920x1080"]:
            beside_ncu(*case.split())
