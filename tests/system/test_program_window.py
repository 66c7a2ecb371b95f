"""Whole programs in the window."""

import shutil
import unittest

from driver import WithWindow
from program import ROOT
from program_texts import LARGE, SHOW_B, program

DOUBLING = program("fill<<<2, 32>>>(a, 64);\ntwice<<<2, 32>>>(a, b, 64);" + SHOW_B)


class ProgramWindow(WithWindow):
    def open_program(self, text, *args):
        (self.folder / "main.cu").write_text(text)
        return self.start("main.cu", "--size", "64x40", *args)

    def test_a_launch_shows_its_buffers_and_runs_again(self):
        window = self.open_program(DOUBLING)
        window.see("Passes")
        window.see("2 launches. It prints: 126")
        window.click("twice")
        window.see("36")
        window.click("Launch")
        window.see("The same")
        window.enter("Block x value", 16)
        window.see("twice<<<4, 16, 0>>>")
        window.see("The same")
        window.enter("Grid x value", 3)
        window.see("16 of 64 values differ: number 48 is 0, and the program got 96")
        window.click("Reset")
        window.click("Replay")
        window.see("of 2 blocks done")
        window.click("Inspect")
        window.hover("After", 0.2, 0.1)
        window.see("0 becomes 2")
        window.see("line 3: ")
        window.click("Why")
        window.see("the kernel is so short that starting it takes the most time")

    def test_the_type_and_the_shape_can_be_changed(self):
        window = self.open_program(DOUBLING)
        window.see("8 × 8")
        window.click("Type")
        window.click("short")
        window.see("16 × 8")
        window.click("Shape")
        window.type(32)
        window.see("32 × 4")
        window.click("Line")
        window.see("127")

    def test_an_edit_runs_again_with_its_arguments(self):
        window = self.open_program(program('int n = 0; scanf("%d", &n); fill<<<1, 64>>>(a, 64); printf("%s %d", argc > 1 ? argv[1] : "none", n);'))
        window.see("prints: none 0")
        window.click("Output")
        window.click("Input")
        window.xdotool("type", "7")
        window.enter("Arguments", "%s##x")
        window.see("prints: %s##x 7")
        (self.folder / "main.cu").write_text(program("oops"))
        window.see("Not built")
        (self.folder / "main.cu").write_text(program("fill<<<1, 65>>>(a, 65);"))
        window.see("It has a fault: out-of-bounds")

    def test_a_long_run_can_be_stopped(self):
        window = self.open_program(program(LARGE + "fill<<<1, 65>>>(a, 65); for (int i = 0; i < 9999; ++i) fill<<<n / 256, 256>>>(big, n);"))
        window.see("past the end")
        window.click("Stop")
        window.see("stopped before its end")
        window.see("past the end")

    def test_a_run_saves_as_a_lab_and_is_not_run_on_opening(self):
        window = self.open_program(DOUBLING)
        window.see("Passes")
        window.key("ctrl+shift+s")
        window.box("Path")
        window.type("run")
        window.see("Saved")
        shutil.copy(ROOT / "tests" / "fixtures" / "version-1-program.wglab", self.folder)
        for lab in ["run.wglab", "version-1-program.wglab"]:
            window.close()
            window = self.start(lab)
            window.see("As recorded: 2 launches")
            window.click("twice")
            window.see("36")
            window.click("Launch")
            window.see("Read the program and press Run")
        window.click("Run")
        window.see("The same")

    def test_the_menu_has_examples_and_a_kernel_takes_their_place(self):
        window = self.start("--size", "64x40", "--tab", "editor")
        window.click("streams")
        window.see("Stream 3")
        window.click("New")
        window.click("A filter")
        window.settle(op="filter")
        window.box("Output picture")


if __name__ == "__main__":
    unittest.main()
