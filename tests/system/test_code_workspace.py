"""Writing filters in the window."""

import time
import unittest

from driver import WithWindow, middle
from kernel_texts import filter_kernel, lone

TABS = ["Source", "Replay", "Inspect", "Why", "Transfers", "Compare", "Ladder", "Sweep", "Scaling", "Platforms", "History"]


class CodeWorkspace(WithWindow):
    def open_text(self, text, *args):
        (self.folder / "k.cu").write_text(text)
        window = self.start("k.cu", "--size", "96x64", "--tab", "editor", "--view", "output", *args)
        window.wait(lambda state: state["text"] == text[:20000] and not state["building"])
        return window

    def test_new_starts_with_a_filter_that_runs(self):
        window = self.start("--size", "96x64")
        window.click("Code")
        window.click("New filter")
        window.settle(op="filter", correct=True, settings={"amount": 0.8})
        window.see("passes")
        self.assertGreater(window.box("Text")[3] - window.box("Text")[1], 540)
        window.click("New")
        window.click("pixelate")
        window.settle(settings={"size": 24, "grout": 0.3})

    def test_a_slider_changes_the_picture_and_builds_nothing(self):
        window = self.open_text(filter_kernel("int red", "red, 0, 0, 255", "// red: 0 to 250, default 10\n"))
        window.settle(op="filter", correct=True)
        window.xdotool("mousemove", *window.point("red", 0.2), "mousedown", 1)
        for share in [0.4, 0.6, 1.2]:
            window.xdotool("mousemove", *window.point("red", share))
            self.assertFalse(window.sync()["building"])
        window.xdotool("mouseup", 1)
        window.settle(settings={"red": 250})
        self.assertEqual(middle(window.screenshot("Output picture")), (250, 0, 0))
        window.key("ctrl+Return")
        window.wait(lambda state: not state["building"])
        window.settle(settings={"red": 250})

    def test_time_runs_until_it_is_paused(self):
        window = self.open_text(filter_kernel("float time", "0, 0, min(time * 20, 255.f), 255"))
        window.wait(lambda state: (state["shown"] or {}).get("time", 0) > 0.5)
        window.key("space")
        stopped = window.settle(op="filter")["settings"]["time"]
        time.sleep(0.5)
        self.assertEqual(window.sync()["shown"]["time"], stopped)
        self.assertAlmostEqual(middle(window.screenshot("Output picture"))[2], min(stopped * 20, 255), delta=1)
        window.key("space")
        window.wait(lambda state: state["shown"]["time"] > stopped)

    def test_a_wrong_gray_can_be_run_as_a_filter(self):
        window = self.open_text(lone(after="out[i] = make_uchar4(255 - in[i].x, 9, 9, 255);"))
        window.settle(op="gray", variant="yours", correct=False)
        window.click("Run as a filter")
        window.settle(op="filter", correct=True)

    def test_every_view_takes_a_filter(self):
        window = self.start("--op", "filter", "--variant", "swirl", "--size", "96x64")
        window.settle(op="filter", variant="yours")
        window.key("ctrl+1")
        for tab in TABS[1:]:
            window.click(tab)
        window.click("Replay")
        window.see("of 24 blocks done")
        window.key("p", "ctrl+2")
        window.box("Text")
        window.settle(op="filter", correct=True)

    def test_the_tabs_stay_where_they_are(self):
        window = self.start("--size", "64x40")
        places = [window.box(tab) for tab in TABS]
        for tab in ["Replay", "Ladder", "History", "History"]:
            window.click(tab)
            controls = {entry[0]: tuple(entry[1:]) for entry in window.sync()["controls"]}
            self.assertEqual([controls[each] for each in TABS], places, tab)

    def test_workspaces_are_one_key_apart(self):
        window = self.start("--size", "64x40")
        for keys, words in [("e", "Write a kernel of your own"), ("ctrl+3", "Why a GPU"), ("ctrl+1", "LAUNCH"), ("ctrl+2", "Write a kernel")]:
            window.key(keys)
            window.see(words)

    def test_editing_keys(self):
        window = self.open_text("one two\nthree\nfour\n")
        window.click("Text")

        def after(*keys):
            window.key(*keys)
            return window.sync()["text"]

        self.assertEqual(after("ctrl+Home", "shift+Down", "shift+End", "Tab"), "  one two\n  three\nfour\n")
        self.assertEqual(after("shift+Tab", "ctrl+slash"), "// one two\n// three\nfour\n")
        self.assertEqual(after("ctrl+z"), "one two\nthree\nfour\n")
        self.assertEqual(after("ctrl+End", "a", "b", "space", "c", "d", "ctrl+z").rstrip(), "one two\nthree\nfour\nab")
        self.assertEqual(after("ctrl+shift+z"), "one two\nthree\nfour\nab cd")
        window.key("ctrl+g")
        window.type(2)
        window.see("Line 2, column 1")
        window.key("ctrl+h")
        window.type("o")
        window.enter("With", "%s")
        window.click("Replace all")
        self.assertEqual(window.sync()["text"], "%sne tw%s\nthree\nf%sur\nab cd")
        window.xdotool("mousemove", *window.point("Text"), "click", 3)
        window.click("Select all")
        self.assertEqual(after("parenleft", "x", "parenright"), "(x)")
        self.assertEqual(len([entry for entry in window.sync()["controls"] if entry[0] == "Bracket"]), 2)

    def test_an_error_is_underlined_at_its_column(self):
        window = self.open_text(lone("  int a = 1 + mistake;"))
        underline = window.box("Underline")
        window.click("Line 3")
        window.see("Line 3, column 15")
        self.assertAlmostEqual(window.box("Caret")[0], underline[0], delta=2)

    def test_line_numbers_stay_in_view_in_a_long_and_wide_file(self):
        window = self.open_text(lone() + "// a comment\n" * 20000 + "//" + "-" * 400)
        window.click("Text")
        window.key("ctrl+End")
        window.see("Line 20007, column 403")
        left, _, right, bottom = window.box("Text")
        number = next(entry for entry in window.sync()["words"] if entry[0] == "20007")
        self.assertTrue(left <= number[1] and number[4] <= bottom and window.box("Caret")[2] <= right, number)

    def test_prints_have_a_pane(self):
        window = self.open_text(lone('if (i == 0) printf("width %d ##%%s\\n", width);'))
        window.click("Prints")
        window.see("width 96 ##%s")


if __name__ == "__main__":
    unittest.main()
