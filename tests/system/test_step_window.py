"""Stepping, machine code and estimates in the window."""

import os
import unittest
from pathlib import Path

from driver import WithWindow
from step_texts import RACY, TREE, line_of

# The disassembler was downloaded into the real cache.
os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
SMALL = ["--size", "96x64"]


class StepWindow(WithWindow):
    def open_program(self, text):
        (self.folder / "main.cu").write_text(text)
        return self.start("main.cu", *SMALL)

    def test_a_tree_is_stepped_both_ways(self):
        window = self.open_program(TREE)
        window.see("Passes")
        window.click("Step")
        window.see("32 active")
        window.key("period")
        window.see("reads in[0–31]  ·  writes tree[0–31]")
        window.click(f"Breakpoint at {line_of(TREE, 'ADD')}")
        for lanes in (32, 16, 8):
            window.click("Run on")
            window.see(f"{lanes} active")
        window.see("reads tree[0–7]  ·  writes tree[0–7]")
        window.click("other in lane 3")
        window.see("reads tree[8–15]")
        window.click("Run back")
        window.see("16 active")
        window.key("bracketright")
        window.see("waits at the barrier")
        window.click("Block to step through")
        window.type(3)
        window.see("Block 3")
        window.key("period")
        window.see("reads in[192–223]")
        window.click("Shared memory", 0.05, 0.01)
        window.click("Block to step through")
        window.type(4)
        window.see("There is no block (4, 0, 0)")
        window.click("Open the first block")
        window.see("Block 0")
        window.click("Launch of the program")
        window.click("Launch 1")
        window.see("in = out")

    def test_a_race_opens_on_its_two_accesses(self):
        window = self.open_program(RACY)
        window.see("race")
        window.click("Step there")
        window.see("nothing puts them in order")
        sides = [entry[0] for entry in window.sync()["controls"] if entry[0].startswith("Line ") and "thread" in entry[0]]
        self.assertEqual(len(sides), 2)
        seen = []
        for side in sides:
            window.click(side)
            seen.append(window.see("s tree["))
        self.assertEqual({"writes" in words for words in seen}, {True, False}, seen)

    def test_a_pixel_opens_its_block(self):
        window = self.start(*SMALL, "--tab", "inspect")
        window.click("Step through")
        window.see("Block (3, 2)")
        window.click("Run on")
        window.click("Line back")
        window.see("writes output[3120–3135, 3216–3231]")

    def test_a_lesson_shows_a_block(self):
        (self.folder / "own.lesson").write_text(
            "warpglass lesson 1\n# Trees\n\n## Halving\njob: op=stats variant=tree size=64x32 block=32\nshow: step\nhighlight: line partial[self].sum +=\n\nLook.\n")
        window = self.start("own.lesson")
        window.see("16 active")
        window.see("reads partial[0–31]")

    def test_two_rungs_code_is_linked_by_line(self):
        window = self.start(*SMALL, "--op", "transpose", "--variant", "tiled", "--tab", "ptx")
        window.see("32×")
        window.see("LDS")
        window.see("registers, no spills")
        window.click("Compare code with")
        window.click("padded")
        window.see("transpose padded")
        window.click("GPU model")
        window.click("Tesla T4")
        window.see("sm_75")

    def test_estimates_lead_where_there_is_no_gpu(self):
        window = self.start("--size", "640x360", "--backend", "emulator", "--tab", "ladder")
        window.see("H100 SXM estimates")
        window.see("× the last")
        self.assertNotIn("CPU, SIMD", [entry[0] for entry in window.sync()["words"] if entry[2] > window.box("Estimated")[3]])
        window.click("GPU model")
        window.click("Tesla T4")
        window.see("Estimate for Tesla T4, not checked against one")
        window.click("Why")
        window.see("is the limit")
        window.see("L2 cache")


if __name__ == "__main__":
    unittest.main()
