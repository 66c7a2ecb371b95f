"""Nothing is lost or swapped in silence."""

import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from driver import WithWindow
from kernel_texts import lone
from program import BIN, has_gpu, run, run_json

WRONG = lone(after="out[i] = in[i];")


class Keeping(WithWindow):
    def lab_with(self, text):
        (self.folder / "k.cu").write_text(text)
        run("record", "k.cu", "--size", "64x40", "--block", "8x4", "--repeat", 1, "-o", "first.wglab", cwd=self.folder)
        return self.folder / "first.wglab"

    def save_lab(self, window, name):
        window.click("Explore")
        # A lab may open on its history, and a click on the open tab closes it.
        if "Save the lab…" not in window.words():
            window.click("History")
        window.click("Save the lab…")
        window.type(name)
        window.see("Saved")
        window.close()
        return self.folder / f"{name}.wglab"

    def test_a_lab_keeps_its_kernel_and_launch_without_running_it(self):
        window = self.start(self.lab_with(WRONG))
        window.see("Not run yet")
        again = self.save_lab(window, "again")
        result = run_json("run", again, "--lab-kernel", status=1)
        self.assertEqual((result["variant"], result["block"]), ("yours", [8, 4, 1]))
        window = self.start(again)
        self.assertEqual(window.sync()["text"], WRONG)
        window.click("Run")
        window.settle(variant="yours", block=[8, 4, 1])

    def test_a_lab_keeps_text_that_does_not_compile_beside_any_job(self):
        (self.folder / "k.cu").write_text(lone("oops"))
        window = self.start("k.cu", "--size", "64x40")
        window.see("Not built")
        self.assertNotIn("Correct", window.words())
        window.see("those of textbook")
        window.click("Explore")
        window.see("textbook on Built-in sample")
        window.click("wide")
        window.settle(variant="wide")
        window = self.start(self.save_lab(window, "broken"))
        window.settle(variant="wide")
        self.assertEqual(window.sync()["text"], lone("oops"))

    def test_commands_say_that_the_labs_kernel_was_not_run(self):
        lab = self.lab_with(WRONG)
        notice = "kernel was not run.*textbook.*--lab-kernel"
        self.assertRegex(run("run", lab).stderr, notice)
        self.assertRegex(run_json("run", lab)["notice"], notice)
        page = self.folder / "report.html"
        self.assertRegex(run("export", lab, "-o", page).stderr, notice)
        self.assertRegex(page.read_text(), notice)
        self.assertEqual(run("export", lab, "--lab-kernel", "-o", page).returncode, 1)
        self.assertIn("wrong-value", page.read_text())
        run("record", lab, "--repeat", 1, "-o", self.folder / "recorded.wglab")
        self.assertFalse(run_json("run", self.folder / "recorded.wglab", "--lab-kernel", status=1)["correct"])
        self.assert_refused(["run", "--lab-kernel"], "takes a lab")

    def test_the_window_calls_a_kernel_that_was_not_run_unchecked(self):
        (self.folder / "k.cu").write_text(lone('asm volatile("{ .reg .b32 r; mov.u32 r, %envreg3; }");'))
        window = self.start("k.cu", "--size", "64x40", "--backend", "emulator")
        window.see("envreg3")
        if not has_gpu():
            window.wait(lambda state: {"Unchecked", "unchecked"} <= {entry[0] for entry in state["words"]})
            self.assertNotIn("Correct", window.words())

    def test_quitting_asks_first_if_the_text_would_be_lost(self):
        (self.folder / ".state").write_text("a file, so no draft can be written")
        window = self.start("--size", "64x40", "--tab", "editor")
        window.click("Start gray")
        window.click("Text")
        window.type("// precious")
        window.key("ctrl+q")
        window.click("Cancel")
        window.key("ctrl+q")
        window.click("Save as…")
        window.box("Path")
        window.type("kept")
        window.wait(lambda state: (self.folder / "kept.cu").exists())
        self.assertIn("// precious", (self.folder / "kept.cu").read_text())
        window.click("Text")
        window.type("// not precious")
        window.key("ctrl+q")
        window.xdotool("mousemove", *window.point("Quit and lose it"), "click", 1)
        self.assertEqual(window.process.wait(60), 0)

    def test_a_killed_save_leaves_nothing(self):
        def is_writing(pid):
            try:
                return any(os.readlink(link).startswith(str(self.folder)) for link in Path(f"/proc/{pid}/fd").iterdir())
            except OSError:
                return False
        with subprocess.Popen([BIN / "warpglass", "run", "--backend", "cpu", "--op", "copy", "--pattern", "noise", "--size", "6000x4000",
                               "--repeat", "1", "-o", self.folder / "out.png"]) as saver:
            while not is_writing(saver.pid):
                self.assertIsNone(saver.poll())
                time.sleep(0.002)
            saver.send_signal(signal.SIGKILL)
        self.assertEqual(list(self.folder.iterdir()), [])

    @unittest.skipIf(has_gpu(), "a GPU has times of its own")
    def test_a_recordings_ladder_shows_the_recorded_times(self):
        window = self.start("--recording", "transpose", "--tab", "ladder")
        window.see("Recorded on NVIDIA H100")
        window.see("recorded times")
        self.assertGreater(window.box("Bar of padded")[1], window.box("Bar of tiled")[1])
        self.assertTrue(any(word.endswith(" µs") and word[0] != "1" for word in window.words()))
        window.click("Emulated")
        window.see("emulated, log")


if __name__ == "__main__":
    unittest.main()
