"""The window under weston, at twice the scale, on two screens. scripts/try-systems has a system for this."""

import os
import re
import shutil
import subprocess
import time
import unittest
from unittest import mock

from driver import Window, WithWindow, display
from program import BIN


class WaylandWindow(Window):
    """Its input goes by way of weston's own window on the X server."""

    def __init__(self, folder, *args):
        self.state_file = folder / "state.json"
        self.state_file.unlink(missing_ok=True)
        self.log = folder / "protocol.log"
        self.env = dict(os.environ, DISPLAY=display())
        own = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
        with open(self.log, "w") as log:
            self.process = subprocess.Popen([BIN / "warpglass_observed", "--size", "64x40", *args], stderr=log, env=own | {
                "WARPGLASS_STATE": str(self.state_file), "HOME": str(folder), "WAYLAND_DISPLAY": "test", "WAYLAND_DEBUG": "1"})
        self.settle()

    def outputs(self):
        return re.findall(r'bind\(\d+, "wl_output", \d+, new id \S+[#@](\d+)\)', self.log.read_text())


class Wayland(WithWindow):
    @classmethod
    def setUpClass(cls):
        version = subprocess.run(["pkg-config", "--atleast-version=3.4", "glfw3"], check=False) if shutil.which("weston") else None
        if version is None or version.returncode != 0:
            raise unittest.SkipTest("needs weston and GLFW 3.4")

    def start_weston(self, *args):
        self.enterContext(mock.patch.dict(os.environ, XDG_RUNTIME_DIR=str(self.folder)))
        weston = subprocess.Popen(["weston", "--backend=x11", "--renderer=pixman", "--socket=test", "--scale=2", *args],
                                  env=dict(os.environ, DISPLAY=display()), stderr=subprocess.DEVNULL)
        self.addCleanup(weston.wait)
        self.addCleanup(weston.terminate)
        while not (self.folder / "test").exists():
            self.assertIsNone(weston.poll())
            time.sleep(0.05)

    def open(self, *args):
        window = WaylandWindow(self.folder, *args)
        self.addCleanup(window.close)
        return window

    def test_it_is_scaled_once_and_drawn_in_whole_pixels(self):
        self.start_weston("--width=2000", "--height=1200")
        window = self.open()
        state = window.wait(lambda state: state["size"] == [3200, 1800])
        self.assertEqual(state["scale"], 200)
        self.assertIn('set_app_id("warpglass")', window.log.read_text())

    def test_clicks_land_where_things_are_drawn(self):
        self.start_weston("--width=960", "--height=540", "--shell=kiosk")
        window = self.open("--window", "960x540")
        window.wait(lambda state: state["size"] == [1920, 1080])
        window.click("wide")
        window.settle(variant="wide")

    def test_it_presents_on_the_last_screen_unless_told_otherwise(self):
        self.start_weston("--width=800", "--height=500", "--output-count=2")
        for args, screen in [([], 1), (["--monitor", "1"], 0)]:
            window = self.open("--fullscreen", *args)
            window.wait(lambda state: state["size"] == [1600, 1000])
            self.assertRegex(window.log.read_text(), rf"set_fullscreen\(wl_output[#@]{window.outputs()[screen]}\)")
            window.close()


if __name__ == "__main__":
    unittest.main()
