"""Kernels in Numba, Triton, Fortran and PTX."""

import json
import os
import unittest
from pathlib import Path
from unittest import mock

from PIL import Image

import language_texts as texts
from driver import WithWindow
from program import ROOT, SHARED, InFolder, has_gpu, run, run_json


class WithFiles(InFolder):
    def file(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def check(self, name, text, *flags):
        return json.loads(run("check", self.file(name, text), *flags, "--json").stdout)

    def assert_passes(self, name, text, *flags):
        report = self.check(name, text, *flags)
        self.assertEqual(report["verdict"], "pass", report["findings"])
        return report

    def assert_finds(self, kind, line, name, text, *flags):
        report = self.check(name, text, *flags)
        found = [each for each in report["findings"] if each["kind"] == kind and line in (None, each["line"])]
        self.assertTrue(found, report["findings"])
        return found[0]["message"]


class Numba(WithFiles):
    def test_gray_with_x_over_columns_or_rows(self):
        self.assertNotIn("rows", self.assert_passes("a.py", texts.numba_gray())["binding"])
        self.assertIn("over the rows", self.assert_passes("a.py", texts.numba_gray(names="y, x"))["binding"])

    def test_a_whole_script_with_a_device_function_and_doubles(self):
        report = self.assert_passes("a.py", texts.NUMBA_SCRIPT)
        self.assertRegex(report["binding"], "three bytes.*one gray byte")
        self.assertIn(("double-precision", 10), [(each["kind"], each["line"]) for each in report["findings"]])

    def test_a_pixel_unpacked_into_too_few_names(self):
        text = texts.NUMBA_SCRIPT.replace("r, g, b = picture[i, j]", "r, g = picture[i, j]")
        self.assertIn("unpacks it into 2 names", self.assert_finds("compile-error", None, "a.py", text))

    def test_array_operations(self):
        self.assert_passes("a.py", texts.numba_sum(), "--op", "reduce")
        self.assert_passes("a.py", texts.NUMBA_PRODUCT, "--op", "matmul")

    def test_findings_and_errors_have_python_lines(self):
        self.assert_finds("out-of-bounds", 9, "a.py", texts.numba_gray(guard="True"))
        self.assertIn("part", self.assert_finds("race", 16, "a.py", texts.numba_sum(barrier="pass"), "--op", "reduce"))
        self.assertIn("purple", self.assert_finds("compile-error", 9, "a.py", texts.numba_gray(red="purple")))
        self.assert_finds("compile-error", 8, "a.py", texts.numba_gray(guard="x <"))
        self.assert_finds("compile-error", 5, "a.py", texts.numba_sum().replace("256", "1 / 0"), "--op", "reduce")
        self.assertIn("@cuda.jit", self.assert_finds("compile-error", None, "a.py", "print('hello')\n"))

    def test_a_filter_with_a_slider(self):
        Image.new("RGB", (9, 5), (200, 100, 40)).save(self.folder / "in.png")
        run_json("run", self.folder / "in.png", "--op", "filter", "--kernel", self.file("a.py", texts.NUMBA_FILTER),
                 "--set", "gain=1.5", "-o", self.folder / "out.png")
        self.assertEqual(Image.open(self.folder / "out.png").getpixel((8, 4))[:3], (255, 150, 60))

    def test_every_study(self):
        job = [self.file("a.py", texts.numba_gray()), "--size", "40x20", "--pattern", "flat"]
        steps = run_json("step", *job, "--block-index", 1)["steps"]
        self.assertEqual([step["line"] for step in steps if step["line"] in (7, 9, 12)], [7, 9, 12])
        last = next(step for step in steps if step["line"] == 12)["values"]
        self.assertEqual(last["x"][:3], [16, 17, 18])
        self.assertAlmostEqual(last["level"][0], 0.299 * 70 + 0.587 * 130 + 0.114 * 180, places=3)
        self.assertEqual(run_json("inspect", *job, "--pixel", "17,1")["thread_index"], [1, 1, 0])
        self.assertEqual(len(run_json("trace", *job)["blocks"]), 6)
        self.assertGreater(run_json("why", *job)["estimated_us"], 0)
        self.assertIn(9, [line["line"] for line in run_json("code", *job)["lines"] if line["sectors"]])


class Triton(WithFiles):
    def test_operations(self):
        self.assertRegex(" ".join(self.assert_passes("a.py", texts.triton_add(), "--op", "add")["notes"]), "fixes its own block: 128 threads for 512")
        self.assert_passes("a.py", texts.TRITON_SOFTMAX, "--op", "softmax")
        self.assert_passes("a.py", texts.TRITON_PRODUCT, "--op", "matmul")

    def test_findings_and_errors_have_python_lines(self):
        self.assert_finds("out-of-bounds", 10, "a.py", texts.triton_add(mask="offsets >= 0"), "--op", "add")
        self.assertIn("z", self.assert_finds("compile-error", 12, "a.py", texts.triton_add(operand="z"), "--op", "add"))

    def test_another_block_is_refused(self):
        done = run("run", self.file("a.py", texts.triton_add()), "--op", "add", "--block", 64)
        self.assertEqual((done.returncode, "a block of 128" in done.stderr), (2, True))


class Fortran(WithFiles):
    def test_it_is_checked_and_says_where_it_ran(self):
        report = self.assert_passes("a.f90", texts.fortran_add(), "--op", "add")
        self.assertEqual(report["device"] == "Fortran on the host, one core", not has_gpu())
        self.assertGreater(report["kernel_us"], 0)
        self.assert_finds("wrong-value", None, "a.f90", texts.fortran_add(last="n - 1"), "--op", "add")
        self.assert_finds("compile-error", 9, "a.f90", texts.fortran_add(operator="+ *"), "--op", "add")
        self.assertIn("fit", self.assert_finds("compile-error", None, "a.f90", texts.fortran_add()))
        self.assertTrue(run_json("run", ROOT / "assets/languages/gray.f90", "--size", "99x7")["correct"])


class Ptx(WithFiles):
    def test_its_lines_are_its_own(self):
        self.assert_passes("a.ptx", texts.ptx_add(), "--op", "add")
        self.assert_finds("out-of-bounds", 19, "a.ptx", texts.ptx_add(guard=""), "--op", "add")
        self.assert_finds("compile-error", 14, "a.ptx", texts.ptx_add(guard="@%p bra;;"), "--op", "add")

    def test_an_exported_rung_runs_as_it_is(self):
        self.assertEqual(run("export", "--variant", "textbook", "--size", "64x32", "-o", self.folder / "gray.ptx").returncode, 0)
        script = (self.folder / "gray.m").read_text()
        for words in ("has not been run", "'gray.ptx', 'const unsigned char *, unsigned char *, int, int'", "[4 2 1]", "in, out, 64, 32"):
            self.assertIn(words, script)
        self.assert_passes("again.ptx", (self.folder / "gray.ptx").read_text())
        self.assert_refused(["export", "--op", "blur", "--variant", "separable", "-o", self.folder / "blur.ptx"], "more than one launch")
        self.assert_refused(["export", "--variant", "textbook", "-o", self.file("mine.m", "x = 1").with_suffix(".ptx")], "overwrite")


class Together(WithFiles):
    @unittest.skipUnless((SHARED / "filters").exists(), "the shared files are absent")
    def test_shared_files(self):
        for name in ("gray_numba.py", "gray_triton.py", "gray.f90"):
            self.assert_passes(name, (SHARED / "filters" / name).read_text())

    def test_a_folder_has_rows_for_kernels_and_not_for_scripts(self):
        self.file("ada.f90", texts.fortran_add())
        self.file("bo.py", texts.triton_add())
        self.file("plot.py", "print(1)\n")
        rows = [json.loads(line) for line in run("check", self.folder, "--op", "add", "--json").stdout.splitlines()]
        self.assertEqual([(Path(row["file"]).name, row["verdict"]) for row in rows], [("ada.f90", "pass"), ("bo.py", "pass")])

    def test_what_is_missing_gives_unchecked_with_the_remedy(self):
        tools = self.folder / "bin"
        tools.mkdir()
        for tool in Path("/usr/bin").iterdir():
            if not tool.name.startswith(("python", "gfortran")):
                (tools / tool.name).symlink_to(tool)
        with mock.patch.dict(os.environ, PATH=str(tools), XDG_CACHE_HOME=str(self.folder)):
            self.assertIn("apt install gfortran", self.check("a.f90", texts.fortran_add())["cause"])
            self.assertIn("apt install python3", self.check("a.py", texts.numba_gray())["cause"])
            (tools / "python3").write_text('#!/bin/sh\nexec /usr/bin/python3 -S "$@"\n')
            (tools / "python3").chmod(0o755)
            self.assertIn("setup --numba", self.check("a.py", texts.numba_gray())["cause"])
            self.assertIn("setup --triton", self.check("a.py", texts.triton_add(), "--op", "add")["cause"])

    def test_packages_that_do_not_fit_together_give_unchecked(self):
        self.file("numba_cuda.py", "")
        self.file("numpy.py", "vstack = None\n")
        (self.folder / "numba").mkdir()
        self.file("numba/__init__.py", "")
        self.file("numba/cuda.py", "def jit(function):\n    return function\n")
        with mock.patch.dict(os.environ, PYTHONPATH=str(self.folder)):
            report = self.check("a.py", texts.numba_gray().replace(", float32", ""))
        self.assertEqual((report["verdict"], "cannot compile any kernel" in report["cause"]), ("unchecked", True))


class InTheWindow(WithWindow):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))))

    def test_a_numba_starter_runs_and_a_saved_file_runs_again(self):
        window = self.start("--size", "64x48", "--op", "copy", "--tab", "editor")
        window.click("New")
        window.click("A Numba starter for copy")
        window.click("Run")
        window.settle(variant="yours", correct=True)
        path = self.folder / "dim.py"
        path.write_text(texts.NUMBA_FILTER)
        window.open(path)
        window.settle(op="filter", settings={"gain": 0.5})
        path.write_text(texts.NUMBA_FILTER.replace("gain * src", "gain * scr"))
        window.see("scr")

    def test_the_platforms_view_times_python_and_fortran(self):
        window = self.start("lesson", "three-ways", "--step", 7)
        window.see("Numba compiles")
        window.wait(lambda state: "measuring" not in [word[0] for word in state["words"]])
        for card in ("Python", "Fortran"):
            left, top, right, bottom = window.box(card)
            inside = [word[0] for word in window.sync()["words"] if left <= word[1] < right and top <= word[2] < bottom]
            self.assertRegex(" ".join(inside), r"\d [mµ]?s (GPU|emulated|CPU)")


if __name__ == "__main__":
    unittest.main()
