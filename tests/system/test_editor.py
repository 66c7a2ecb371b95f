import unittest

from driver import WithWindow, middle
from kernel_texts import COVER, FLAWED, course, lone


class Editor(WithWindow):
    def save(self, window, text):
        (self.folder / "k.cu").write_text(text)
        window.wait(lambda state: state["text"] == text)

    def test_typing_runs_nothing_until_asked_and_survives_a_crash(self):
        window = self.start(self.picture("in.png"), "--op", "copy", "--tab", "editor")
        window.click("Start copy")
        window.click("Text")
        window.key("ctrl+Home")
        window.type("  // mine")
        window.key("Escape")
        text = window.sync()["text"]
        self.assertTrue(text.startswith("  // mine\n  // copy"), text)
        self.assertEqual(window.settle()["variant"], "textbook")
        window.key("ctrl+Return")
        window.settle(variant="yours", correct=True)
        window.see("passes")
        window.close()
        window = self.start()
        self.assertEqual(window.sync()["text"], text)
        window.key("ctrl+s")
        window.type("kept")
        window.settle(variant="yours", op="copy")
        self.assertEqual((self.folder / "kept.cu").read_text(), text)
        self.assertEqual(list((self.folder / ".state" / "warpglass" / "drafts").iterdir()), [])

    def test_a_fault_costs_one_run_and_the_next_save_works(self):
        (self.folder / "k.cu").write_text(lone())
        window = self.start(self.picture("in.png"), "--kernel", "k.cu", "--backend", "emulator")
        window.settle(variant="yours", correct=True)
        for text, words in [(lone("out = nullptr;"), "memory that is not there"), (lone("oops"), "does not compile (line"),
                            (lone("for (volatile int n = 1; n;) {}"), "still running")]:
            self.save(window, text)
            window.see(words)
            window.see("Stale")
            red, green, blue = middle(window.screenshot("Output picture"))
            self.assertLess(abs(red - green) + abs(green - blue), 12)
        self.save(window, course(COVER))
        window.settle(variant="yours", correct=True, grid=[49, 1, 1])
        window.click("Launch")
        window.see("makes its own launch")
        self.assertFalse(window.sync()["stale"])

    def test_a_right_picture_from_a_flawed_kernel_is_not_called_correct(self):
        (self.folder / "k.cu").write_text(FLAWED["read_before_guard"][0])
        window = self.start(self.picture("in.png", size=(100, 60)), "--kernel", "k.cu", "--tab", "findings")
        window.see("Flawed")
        stage = window.screenshot("Stage")
        self.assertGreater(dict((colour, count) for count, colour in stage.getcolors(1 << 20)).get((255, 122, 128), 0), 200)
        window.click("Line 3")
        window.see("for gray")

    def test_a_save_from_outside_sets_unsaved_text_aside(self):
        (self.folder / "k.cu").write_bytes(b"\xef\xbb\xbf" + lone().replace("\n", "\r\n").encode())
        window = self.start("k.cu", "--size", "96x64")
        window.click("Text")
        window.key("ctrl+Home", "slash", "slash", "Return", "ctrl+s")
        window.wait(lambda state: state["running"].startswith("//\n"))
        self.assertTrue((self.folder / "k.cu").read_bytes().startswith(b"\xef\xbb\xbf//\r\n__global__"))
        window.type("// typed here")
        self.save(window, lone("// from outside"))
        window.click("Kernel file")
        window.click("Unsaved: k.cu, gray")
        window.wait(lambda state: "// typed here" in state["text"])

    def test_a_copy_of_a_rung_is_a_variant_like_any_other(self):
        window = self.start(self.picture("in.png"), "--op", "transpose", "--variant", "tiled")
        window.click("Edit a copy")
        window.click("Run")
        window.settle(variant="yours", correct=True, block=[32, 8, 1])
        window.click("Explore")
        window.enter("Block y value", 4)
        window.settle(variant="yours", block=[32, 4, 1])
        window.click("Inspect")
        window.see("32-way bank conflict")
        window.click("Replay")
        window.see("of 6 blocks done")
        window.click("Ladder")
        window.box("Bar of yours")

    def test_a_long_variant_list_scrolls_to_yours_and_back_by_the_wheel(self):
        (self.folder / "k.cu").write_text(lone())
        window = self.start("--size", "64x36", "--kernel", "k.cu")
        window.settle(variant="yours")
        window.click("Explore")
        end_of_list = next(word[2] for word in window.sync()["words"] if word[0] == "LAUNCH")
        self.assertLess(window.box("yours")[3], end_of_list - 8)
        window.hover("yours")
        window.xdotool("click", 4)
        window.click("one-thread")
        window.settle(variant="one-thread")

    def test_a_draft_of_version_1_is_taken_up(self):
        drafts = self.folder / ".state" / "warpglass" / "drafts"
        drafts.mkdir(parents=True)
        (drafts / "0-1.draft").write_text("warpglass draft 1\nsobel\n/no/such/50%25.cu\n// kept\n")
        window = self.start()
        self.assertEqual(window.sync()["text"], "// kept\n")
        window.see("50%.cu")
        window.see("for sobel")


if __name__ == "__main__":
    unittest.main()
