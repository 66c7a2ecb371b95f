import base64
import io
import json
import os
import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

from PIL import Image, ImageChops

from driver import WithWindow
from kernel_texts import lone
from program import BIN, has_gpu, run, run_json

NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class Export(WithWindow):
    def test_a_report_is_whole_and_keeps_text_as_text(self):
        hostile = "</pre><script>alert('&amp;')</script>"
        (self.folder / "k.cu").write_text(lone(f"// {hostile}"))
        picture = self.picture('<marquee> "x".png')
        self.assertEqual(run("export", picture, "--kernel", self.folder / "k.cu", "-o", self.folder / "r.html").returncode, 0)
        page = Page(self.folder / "r.html")
        self.assertFalse(page.tags & {"script", "marquee", "link"})
        for part in [hostile, picture.name, "gray: k.cu", "Correct", "CPU, plain loop", "Device", "GPU kernel" if has_gpu() else "Emulated kernel"]:
            self.assertIn(part, page.text)
        pictures = [Image.open(io.BytesIO(base64.b64decode(each.removeprefix("data:image/png;base64,")))) for each in page.addresses]
        self.assertEqual([each.getpixel((5, 5)) for each in pictures], [(200, 40, 90, 255), (93, 93, 93, 255)])

    def test_a_report_names_a_trap(self):
        run("export", "--variant", "no-sync", "--size", "8x8", "-o", self.folder / "r.html")
        self.assertRegex(Page(self.folder / "r.html").text, "A trap.*its fix is textbook")

    def test_a_copied_command_keeps_its_recording(self):
        window = self.start("--recording", "gray")
        window.key("ctrl+shift+c")
        words = window.see("Copied: ").split()[2:]
        window.close()
        self.start(*words).see("Recorded on NVIDIA")

    def test_a_copied_command_keeps_the_view_and_leaves_the_settings(self):
        window = self.start("--size", "64x36")
        window.key("2", "g", "ctrl+shift+c")
        words = window.see("Copied: ").split()[2:]
        shown = window.box("Input picture"), window.screenshot("Output picture").crop((0, 60, 100, 100))
        window.key("1")
        window.close()
        window = self.start(*words)
        self.assertEqual((window.box("Input picture"), window.screenshot("Output picture").crop((0, 60, 100, 100))), shown)
        self.assertIn("view wipe", (self.folder / ".config" / "warpglass" / "settings").read_text())

    def test_the_window_exports_too(self):
        window = self.start("--size", "64x32", "--grid", "1")
        for item, name in [("Export a report…", "r.html"), ("Export as a program…", "p.cu")]:
            window.click("File")
            window.click(item)
            window.box("Path")
            window.type(self.folder / name)
            window.see(f"Saved {self.folder / name}")
        self.assertIn("Incomplete", Page(self.folder / "r.html").text)
        self.assertIn("chosen_grid = {1, 1, 1}", (self.folder / "p.cu").read_text())

    def test_what_cannot_be_exported_is_refused(self):
        self.assert_refused(["export", "-o", self.folder / "r.pdf"], r"\.html.*\.cu")
        self.assert_refused(["export", "--backend", "cpu", "-o", self.folder / "p.cu"], "built-in CUDA kernel")
        self.assert_refused(["export", "--backend", "opencl", "-o", self.folder / "p.cu"], "not of its opencl port")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_copied_command_gives_the_same_job(self):
        picture = self.picture("it's $(here) `x`.png")
        window = self.start(picture, "--op", "blur", "--set", "radius=2", "--block", "8x4", "--size", "50x30")
        shown = window.settle(correct=True)
        window.key("ctrl+shift+c")
        line = window.see("Copied: ").removeprefix("Copied: ")
        done = subprocess.run(["/bin/sh", "-c", line + " --json"], env=dict(os.environ, PATH=str(BIN), DISPLAY="", WAYLAND_DISPLAY=""),
                              capture_output=True, check=True)
        for key in ["op", "variant", "settings", "block", "grid", "width", "height", "backend"]:
            self.assertEqual(json.loads(done.stdout)[key], shown[key])

    def check_program(self, job):
        op, variant = job
        stem = self.folder / f"{op}-{variant}"
        flags = ["--op", op, "--variant", variant]
        self.assertEqual(run("export", *flags, "-o", f"{stem}.cu").returncode, 0)
        built = subprocess.run([NVCC, f"{stem}.cu", "-o", stem], capture_output=True, text=True, check=False)
        self.assertEqual((built.returncode, built.stderr), (0, ""), job)
        done = subprocess.run([stem, self.folder / "in.ppm", f"{stem}.ppm"], capture_output=True, text=True, check=False)
        if not self.gpu:
            self.assertRegex(done.stderr, "^CUDA failed while allocating")
            return
        self.assertEqual(done.returncode, 0, f"{job}: {done.stderr}")
        if not os.path.exists(f"{stem}.ppm"):
            result = run_json("run", self.folder / "in.ppm", "--op", op, "--backend", "cpu", "--repeat", 1)
            numbers = [float(line.split()[-1]) for line in done.stdout.splitlines()[1:]]
            for got, wanted in zip(numbers, result["cells"] or result["values"].values(), strict=True):
                self.assertAlmostEqual(got, wanted, places=4)
            return
        run("run", self.folder / "in.ppm", "--op", op, "--backend", "cpu", "--repeat", 1, "-o", f"{stem}-right.ppm")
        errors = ImageChops.difference(Image.open(f"{stem}.ppm"), Image.open(f"{stem}-right.ppm")).tobytes()
        self.assertLessEqual(sum(error > 1 for error in errors), len(errors) * (0.005 if op == "mandelbrot" else 0), job)

    @unittest.skipUnless(NVCC, "needs nvcc")
    def test_a_rung_builds_with_nvcc_alone(self):
        """Every rung where there is a GPU to run them on; else those that need the most of the support code."""
        self.gpu = has_gpu()
        Image.frombytes("RGB", (203, 101), os.urandom(203 * 101 * 3)).save(self.folder / "in.ppm")
        jobs = [("square", "textbook"), ("blur", "registers"), ("median", "reuse"), ("stats", "shuffle"), ("mandelbrot", "adaptive")]
        if self.gpu:
            jobs = [(op["name"], each["name"]) for op in run_json("list")["ops"] if not op["inputs"]
                    for each in op["variants"] if each["kind"] == "rung"]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(self.check_program, jobs))


if __name__ == "__main__":
    unittest.main()
