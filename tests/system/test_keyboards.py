"""Shortcuts follow the labels on the keys."""

import os
import subprocess
import unittest

from driver import WithWindow, display

# X's codes for the keys that a US keyboard labels so.
Q, A, M, SIX, W, LEFT_CONTROL = 24, 38, 58, 15, 25, 37


@unittest.skipIf("WARPGLASS_TEST_DISPLAY" in os.environ, "changes the display's keyboard")
class Keyboards(WithWindow):
    def start_with(self, layout, *args):
        subprocess.run(["setxkbmap", "-display", display(), layout], check=True)
        return self.start("--size", "64x40", *args)

    @staticmethod
    def with_control(window, code):
        window.xdotool("keydown", LEFT_CONTROL, "key", code, "keyup", LEFT_CONTROL)

    def test_french(self):
        window = self.start_with("fr", "--tab", "editor")
        self.with_control(window, Q)  # labelled A
        scale = window.sync()["scale"]
        self.with_control(window, SIX)  # labelled -
        window.wait(lambda state: state["scale"] < scale)
        window.click("Start gray")
        window.click("Text")
        self.with_control(window, Q)
        window.key(M)
        window.wait(lambda state: state["text"] == ",")
        self.with_control(window, A)  # labelled Q
        self.assertEqual(window.process.wait(60), 0)

    def test_russian_keeps_the_us_places(self):
        window = self.start_with("ru")
        window.key(W)
        window.see("is the limit")
        self.with_control(window, Q)
        self.assertEqual(window.process.wait(60), 0)


if __name__ == "__main__":
    unittest.main()
