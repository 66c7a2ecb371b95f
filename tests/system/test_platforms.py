import os
import subprocess
import tempfile
import unittest
from unittest import mock

from driver import WithWindow, display, hatched_share, middle
from program import run, run_json

SMALL = ["--size", "100x50", "--repeat", "2"]


def backends(**options):
    return {each["name"]: each for each in run_json("info", **options)["backends"]}


class Platforms(WithWindow):
    def test_what_is_missing_is_explained_and_stops_nothing(self):
        with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, OCL_ICD_VENDORS=empty):
            found = backends()
            self.assertRegex(found["opencl"]["reason"], "no device.*pocl")
            self.assertRegex(found["gl"]["reason"], "no display.*xvfb-run")
            self.assert_refused(["run", "--backend", "opencl"], "no device", status=3)
            self.assert_refused(["run", "--backend", "gl"], "no display", status=3)
            self.assertTrue(run_json("run", *SMALL)["correct"])

    def test_a_driver_that_crashes_costs_only_opencl(self):
        driver = self.folder / "broken.so"
        subprocess.run(["g++", "-x", "c++", "-shared", "-fPIC", "-o", driver, "-"], text=True, check=True,
                       input='#include <cstdio>\n#include <cstdlib>\nint a = (fputs("no luck\\n", stderr), abort(), 0);')
        with mock.patch.dict(os.environ, OCL_ICD_VENDORS=str(driver)):
            found = backends()
        self.assertRegex(found["opencl"]["reason"], "crashed.*no luck")
        self.assertTrue(found["emulator"]["device"])

    def test_a_software_device_is_labelled_and_has_no_gpu_figures(self):
        found = backends(display=display())
        for name in ["gl", "opencl", "openacc"]:
            result = run_json("run", "--backend", name, *SMALL, display=display())
            self.assertEqual((result["backend"], result["correct"]), (name, True))
            self.assertEqual(result["gb_per_s"] is None, found[name]["software"])
            self.assertEqual("software" in result["device"] or "host" in result["device"], found[name]["software"])

    def test_the_launch_reaches_the_device(self):
        for name in ["gl", "opencl"]:
            result = run_json("run", "--backend", name, "--variant", "textbook", "--block", "8x4", "--grid", "2x3", *SMALL,
                              status=1, display=display())
            self.assertEqual(result["unwritten"], 5000 - 16 * 12)

    def test_a_port_is_not_shown_as_a_cuda_launch(self):
        self.assertIn("7 x 4 work-groups of 16 x 16", run("run", "--backend", "opencl", "--variant", "textbook", *SMALL).stdout)
        window = self.start("--backend", "opencl", "--size", "100x50", "--tab", "history")
        window.see("7 x 4 work-groups")
        window.see("now")
        window.key("p")
        window.see("gray textbook (opencl)")

    def test_children_are_drawn_beside_the_replay_tab_too(self):
        self.start("--op", "mandelbrot", "--variant", "adaptive", "--size", "512x256", "--tab", "replay").see("Child launches at depth 1")

    def test_a_wide_port_strides_over_any_grid(self):
        for name in ["gl", "opencl"]:
            flags = ["run", "--backend", name, "--variant", "wide", "--block", "3x2", "--grid", "1x2"]
            self.assertTrue(run_json(*flags, "--size", "101x51", display=display())["correct"])
            self.assertIn("with 12 threads is too slow", run(*flags, "--size", "1920x1080", display=display()).stderr)

    def test_bad_requests(self):
        self.assert_refused(["run", "--backend", "opencl", "--device", "200"], "no device 200.*they are")
        self.assert_refused(["run", "--backend", "opencl", "--block", "128x128"], "16,384 threads")
        self.assertIn("no variant for the opencl", run("run", "--backend", "opencl", "--op", "median").stderr)

    def test_pi_is_pi_everywhere(self):
        for name in ["auto", "cpu", "openacc"]:
            result = run_json("run", "--op", "pi", "--set", "n=100000", "--backend", name, "--repeat", 1)
            self.assertAlmostEqual(result["values"]["pi"], 3.14159265359, places=8)

    def test_compute_shaders_draw_without_a_copy(self):
        window = self.start(self.picture("in.png"), "--backend", "gl")
        self.assertEqual(window.wait(lambda state: state["live_frames"] > 0)["present"], "direct")
        self.assertEqual(middle(window.screenshot("Output picture")), (93, 93, 93))
        window.enter("Grid x value", 2)
        window.settle(unwritten=64 * 64)
        window.wait(lambda state: state["live_frames"] > 1)
        self.assertGreater(hatched_share(window.screenshot("Output picture")), 0.1)

    def test_the_window_makes_do_with_opengl_3_3(self):
        with mock.patch.dict(os.environ, MESA_GL_VERSION_OVERRIDE="3.3"):
            window = self.start(self.picture("in.png"))
        self.assertEqual(middle(window.screenshot("Output picture")), (93, 93, 93))

    def test_a_gpu_without_cuda_is_offered_at_the_start(self):
        with mock.patch.dict(os.environ, CUDA_VISIBLE_DEVICES="", force_gl_renderer="Mesa, named like a GPU"):
            window = self.start(self.picture("in.png"))
        window.click("Use it")
        window.settle(backend="gl", correct=True)

    def test_the_view_times_each_platform_and_shows_its_source(self):
        window = self.start("--size", "320x180", "--tab", "platforms")
        window.hover("OpenACC")
        window.see("gang, worker, vector")
        window.wait(lambda state: sum(entry[0] in ("GPU", "CPU", "emulated") for entry in state["words"]) >= 4)
        window.click("GLSL")
        window.see("gl_GlobalInvocationID")

    def test_the_wheel_zooms_into_the_set_and_children_are_drawn(self):
        window = self.start("--op", "mandelbrot", "--variant", "adaptive", "--size", "512x256")
        window.see("Child launches at depth 1: 2")
        window.hover("Output picture", 0.3, 0.4)
        window.xdotool("click", 4)
        result = window.wait(lambda state: state["result"] and state["result"]["settings"]["zoom"] > 1)["result"]
        self.assertTrue(result["correct"])
        self.assertLess(result["settings"]["x"], -0.6)
        self.assertGreater(result["settings"]["y"], 0)


if __name__ == "__main__":
    unittest.main()
