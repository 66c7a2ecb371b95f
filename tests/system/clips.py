"""Makes videos with the ffmpeg program, and reads them back."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np


def ffmpeg(*args: object) -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, args)], check=True, stdout=subprocess.PIPE).stdout


def counting(path: Path, *options: object, frames: int = 20, size: str = "64x48", sound: bool = False) -> Path:
    """Ten frames a second. Frame n is gray, at the level 10 n."""
    tone = ["-f", "lavfi", "-i", f"sine=d={frames / 10}"] if sound else []
    ffmpeg("-f", "lavfi", "-i", f"color=s={size}:r=10:d={frames / 10},format=gbrp,geq=r=10*N:g=10*N:b=10*N", *tone, *options, path)
    return path


def probe(path: Path, entries: str, stream: str = "v") -> Any:
    done = subprocess.run(["ffprobe", "-v", "error", "-select_streams", stream, "-show_entries", entries, "-of", "json", path],
                          check=True, capture_output=True)
    return json.loads(done.stdout)


def times_of(path: Path) -> list[float]:
    return sorted(round(float(each["pts_time"]), 3) for each in probe(path, "packet=pts_time")["packets"])


def frames_of(path: Path) -> Any:
    stream = probe(path, "stream=width,height")["streams"][0]
    data = ffmpeg("-i", path, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    return np.frombuffer(data, np.uint8).reshape(-1, stream["height"], stream["width"], 3).astype(int)
