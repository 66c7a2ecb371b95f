#!/usr/bin/env python3
"""Frame times and host memory of the real window, at 3840x2160. Needs the tests to be built."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from driver import Window, display  # noqa: E402
from program import BIN, has_gpu, run_json  # noqa: E402

PICTURE_MB = 3840 * 2160 * 4 / 1e6


def memory_mb(pid: int, field: str = "VmRSS") -> float:
    found = re.search(field + r":\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0


def watch_frames(size: str, frames: int, present: str) -> list[float]:
    """Prints the frame times, and returns the resident memory at every tenth of a second."""
    command = [str(BIN / "warpglass"), "--size", size, "--window", "1600x900", "--frames", str(frames), "--present", present, "--json"]
    samples = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=dict(os.environ, DISPLAY=display())) as process:
        while process.poll() is None:
            samples.append(memory_mb(process.pid))
            time.sleep(0.1)
        report = json.loads(process.communicate()[0])
    print(f"{size} by {report['present']}: {report['frames']} frames, {report['live_frames']} with a launch, "
          f"{report['cpu_runs']} CPU measurements meanwhile; median {report['frame_ms']['median']} ms, "
          f"p99 {report['frame_ms']['p99']} ms; kernel {report['kernel_us']} us ({report['method']})")
    return samples


def frames(count: int, present: str) -> None:
    idle = max(watch_frames("1x1", 200, present))
    samples = watch_frames("3840x2160", count, present)
    third = len(samples) // 3
    print(f"  memory: idle {idle:.0f} MB; peak {(max(samples) - idle) / PICTURE_MB:.2f}x the picture beyond that; "
          f"middle third {max(samples[third:2 * third]):.0f} MB, last third {max(samples[2 * third:]):.0f} MB")


def loads(count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run_json("run", "--op", "copy", "--backend", "cpu", "--size", "3840x2160", "--repeat", 1, "-o", folder / "0.png")
        (folder / "1.png").write_bytes((folder / "0.png").read_bytes())
        window = Window(folder, "--size", "1x1", size="1600x900")
        try:
            time.sleep(1)
            idle = memory_mb(window.process.pid)
            samples = []
            for i in range(count):
                file = f"{i % 2}.png"
                window.open(file)
                window.wait(lambda state: state["picture"].endswith(file) and state["result"])
                samples.append(memory_mb(window.process.pid))
            peak = memory_mb(window.process.pid, "VmHWM")
        finally:
            window.close()
    print(f"{count} loads: idle {idle:.0f} MB; peak {(peak - idle) / PICTURE_MB:.2f}x the picture beyond that; "
          f"loads 11 to 20 at most {max(samples[10:20]):.0f} MB, the last ten at most {max(samples[-10:]):.0f} MB")


if __name__ == "__main__":
    subprocess.run([BIN / "bare_window"], env=dict(os.environ, DISPLAY=display()), check=True)
    frames(10_000 if has_gpu() else 300, "auto")
    if has_gpu():
        frames(600, "copy")
    loads(100)
