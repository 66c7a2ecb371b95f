#!/usr/bin/env python3
"""Loading and saving, beside djpeg (Debian: libjpeg-turbo-progs) and stb_image_write. Needs the tests to be built."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import BIN  # noqa: E402

# In a process of its own: a child's peak memory starts from its parent's.
MAKE = """
import sys
from PIL import Image, ImageChops
size = int(sys.argv[2]), int(sys.argv[3])
grain = Image.effect_noise(size, 6).convert("RGB")
picture = ImageChops.add(Image.open(sys.argv[1]).convert("RGB").resize(size), grain, offset=-128)
for path in sys.argv[4:]:
    picture.save(path, quality=90, compress_level=1)
"""


def measure(*command: object) -> tuple[str, float, float]:
    """Standard output, milliseconds and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as child:
        usage = os.wait4(child.pid, 0)[2]
        return child.communicate()[0], (time.perf_counter() - start) * 1e3, usage.ru_maxrss * 1024 / 1e6


def timed(*args: object) -> tuple[float, float]:
    output, _, megabytes = measure(BIN / "picture_files", *args)
    return float(output), megabytes


def main(folder: Path) -> None:
    def make(width: int, height: int, *names: str) -> None:
        measure(sys.executable, "-c", MAKE, folder / "sample.png", width, height, *(folder / name for name in names))

    measure(BIN / "warpglass", "run", "--op", "copy", "--backend", "cpu", "-o", folder / "sample.png")
    make(6000, 4000, "24.jpg")
    ours = timed("load", folder / "24.jpg")[0]
    theirs = statistics.median(measure("djpeg", "-outfile", "/dev/null", folder / "24.jpg")[1] for _ in range(5))
    print(f"24-megapixel JPEG: {ours:.0f} ms, djpeg {theirs:.0f} ms, {ours / theirs:.2f}x")

    make(3840, 2160, "4k.png")
    saves = [(timed(how, folder / "4k.png", folder / "out.png")[0], (folder / "out.png").stat().st_size / 1e6) for how in ("save", "save-with-stb")]
    print(f"4K PNG: {saves[0][0]:.0f} ms ({saves[0][1]:.1f} MB), stb_image_write {saves[1][0]:.0f} ms ({saves[1][1]:.1f} MB), "
          f"{saves[1][0] / saves[0][0]:.1f}x faster")

    for width, height in [(4000, 3000), (8000, 6000), (12_000, 10_000)]:
        make(width, height, "a.jpg", "a.png")
        megapixels = width * height / 1e6
        for name in ("a.jpg", "a.png"):
            milliseconds, megabytes = timed("load", folder / name)
            print(f"{name[2:]} {megapixels:4.0f} megapixels: {milliseconds / megapixels:5.1f} ms and {megabytes / megapixels:4.1f} MB a megapixel")

    (folder / "huge.ppm").write_bytes(b"P6 60000 60000 255\n")
    os.truncate(folder / "huge.ppm", 3 * 60_000 ** 2)
    _, milliseconds, megabytes = measure(BIN / "warpglass", "run", folder / "huge.ppm")
    print(f"refusing an 11 GB file: {milliseconds:.0f} ms, {megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
