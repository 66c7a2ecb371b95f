import json
import os
import subprocess
import unittest
from unittest import mock

from driver import WithWindow, hatched_share, middle
from program import BIN, has_gpu


class OnGpu(WithWindow):
    @classmethod
    def setUpClass(cls):
        if not has_gpu():
            raise unittest.SkipTest("needs an NVIDIA GPU")

    def assert_live(self, window):
        frames = window.sync()["live_frames"]
        window.wait(lambda state: state["live_frames"] > frames + 10)

    def test_both_paths_show_fresh_pixels_every_frame(self):
        for path in ["interop", "copy"] if "WARPGLASS_TEST_DISPLAY" in os.environ else ["copy"]:
            window = self.start(self.picture("in.png", size=(97, 63)), "--present", path)
            self.assert_live(window)
            self.assertEqual(window.sync()["present"], path)
            self.assertEqual(middle(window.screenshot("Output picture")), (93, 93, 93))
            window.see("of a device copy")
            window.key("3")
            self.assertGreater(sum(middle(window.screenshot("Output picture"))), 300)
            window.key("1")
            window.enter("Grid x value", 2)
            window.settle(unwritten=65 * 63)
            self.assert_live(window)
            self.assertGreater(hatched_share(window.screenshot("Output picture")), 0.1)
            window.close()

    def test_the_transfers_tab_times_and_chooses(self):
        window = self.start("--op", "blur", "--variant", "best")
        window.click("Transfers")
        window.click("overlapped")
        window.settle(transfer="overlapped", correct=True)
        window.wait(lambda state: sum("in all" in entry[0] for entry in state["words"]) == 3)

    def test_a_slow_rung_is_refused_and_offers_a_size(self):
        window = self.start("--variant", "one-thread")
        window.click("Resample to 960 × 540")
        window.settle(width=960, correct=True)
        window.see("runs in the background")

    def pretending(self, what, *args):
        return subprocess.run([BIN / "warpglass_observed", *args], env=dict(os.environ, WARPGLASS_PRETEND=what), capture_output=True, text=True)

    def test_without_pinning_or_interop_it_copies_and_says_so(self):
        for transfer in ["pinned", "overlapped"]:
            result = json.loads(self.pretending("wsl", "run", "--op", "blur", "--transfer", transfer, "--json").stdout)
            self.assertEqual((result["correct"], result["backend"], result["transfer"]), (True, "cuda", "pageable"))
        with mock.patch.dict(os.environ, WARPGLASS_PRETEND="wsl"):
            window = self.start(self.picture("in.png"), "--tab", "transfers")
        self.assert_live(window)
        self.assertRegex(window.see("The window is drawn by"), r"drawn by \w.*the kernels run on NVIDIA")
        window.see("pinning failed")
        self.assertEqual(middle(window.screenshot("Output picture")), (93, 93, 93))

    def test_a_deep_mandelbrot_is_refused_where_doubles_are_slow(self):
        deep = ["run", "--op", "mandelbrot", "--variant", "textbook", "--set", "iterations=10000", "--size", "3840x2160"]
        self.assertIn("slow at doubles", self.pretending("geforce", *deep).stderr)
        self.assertEqual(self.pretending("geforce", *deep[:5]).returncode, 0)

    def test_a_fault_hands_over_to_the_emulator_until_a_restart(self):
        window = self.start(self.picture("in.png"), size="1600x900")  # tall enough to list every variant
        self.assert_live(window)
        window.click("faults")
        self.assertRegex(window.see("The GPU had a fault"), r"the kernel \w+ of gray faults")
        window.click("textbook")
        window.settle(backend="emulator", correct=True)
        self.assertEqual(middle(window.screenshot("Output picture"), y=0.7), (93, 93, 93))
        window.xdotool("mousemove", *window.point("Restart"), "click", 1)
        window.settle(backend="cuda", correct=True, width=96)


if __name__ == "__main__":
    unittest.main()
