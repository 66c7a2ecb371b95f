import shutil
import unittest

from driver import WithWindow
from program import ROOT


class Presenting(WithWindow):
    def setUp(self):
        super().setUp()
        self.settings = self.folder / ".config" / "warpglass" / "settings"
        self.settings.parent.mkdir(parents=True)

    def start_small(self, **options):
        return self.start("--size", "64x36", first_run=True, **options)

    def test_the_first_run_suggests_three_things_once(self):
        window = self.start(first_run=True)
        window.click("Take the first lesson")
        window.wait(lambda state: state["step"] == 1 and "welcomed yes" in self.settings.read_text())
        window.close()
        self.assertNotIn("Welcome to Warpglass", self.start(first_run=True).words())

    def test_theme_and_zoom_are_remembered(self):
        window = self.start_small()
        usual = window.sync()["scale"]
        window.key("t", "ctrl+equal")
        larger = window.wait(lambda state: state["scale"] > usual)["scale"]
        window.close()
        window = self.start_small()
        self.assertEqual(window.sync()["scale"], larger)
        self.assertGreater(sum(window.screenshot().getpixel((640, 4))), 600)
        window.key("ctrl+0")
        window.wait(lambda state: state["scale"] == usual)

    def test_the_largest_type_is_announced(self):
        window = self.start_small()
        window.key(*["ctrl+equal"] * 6)
        window.see("as large as fits")

    def test_version_1_settings_open(self):
        shutil.copy(ROOT / "tests" / "fixtures" / "settings-1", self.settings)
        window = self.start_small(size="1600x900")
        self.assertEqual(window.sync()["scale"], 110)
        self.assertLessEqual(window.box("Input picture")[2], window.box("Output picture")[0] - 10)

    def test_damaged_settings_mean_defaults_and_a_notice(self):
        self.settings.write_text("warpglass settings 1\ntheme light\nzoom huge\n")
        window = self.start_small()
        self.assertIn("line 3", window.see("settings are the defaults"))
        self.assertLess(sum(window.screenshot().getpixel((640, 4))), 200)
        self.assertIn("huge", self.settings.with_suffix(".damaged").read_text())

    def test_newer_settings_are_left_alone(self):
        self.settings.write_text("warpglass settings 9\n")
        window = self.start_small()
        window.see("version 9")
        window.key("t")
        self.assertEqual(self.settings.read_text(), "warpglass settings 9\n")

    def test_presenting_fills_the_screen_with_larger_type(self):
        window = self.start_small()
        window.key("F5")
        state = window.wait(lambda state: state["size"][0] > 1280 and "File" not in [word[0] for word in state["words"]])
        self.assertGreater(state["scale"] / state["size"][1], 1.15 * 100 / 900)
        window.xdotool("windowfocus", "--sync", window.id)
        window.key("Escape")
        window.wait(lambda state: state["size"] == [1280, 720])

    def test_a_menu_gives_way_to_escape_and_to_a_clicker(self):
        window = self.start("lesson", "first-kernel")
        for key, step in [("Escape", 1), ("Next", 2)]:
            window.click("View")
            window.box("Larger type")
            window.key(key)
            window.wait(lambda state: state["step"] == step and all(each[0] != "Larger type" for each in state["controls"]))

    def test_help_has_keys_and_terms(self):
        window = self.start_small()
        window.key("F1")
        window.see("Next step, or reveal")
        window.click("Terms")
        window.see("32 threads of a block")

    def test_a_term_in_a_lesson_explains_itself(self):
        window = self.start("lesson", "first-kernel")
        word = window.wait(lambda state: state["settled"] and any(each[0] == "kernel" for each in state["words"]))["words"]
        _, left, top, right, bottom = next(each for each in word if each[0] == "kernel")
        window.xdotool("mousemove", int(left + right) // 2, int(top + bottom) // 2)
        window.see("A function that runs on the GPU")


if __name__ == "__main__":
    unittest.main()
