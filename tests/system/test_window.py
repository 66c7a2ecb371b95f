import importlib.util
import unittest

from PIL import Image

from driver import WithWindow, display, hatched_share, middle
from program import run_json


class Launches(WithWindow):
    def test_the_output_on_screen_is_the_gray_of_the_input(self):
        window = self.start(self.picture("in.png"))
        window.see("Correct")
        self.assertEqual(middle(window.screenshot("Input picture")), (200, 40, 90))
        self.assertEqual(middle(window.screenshot("Output picture")), (93, 93, 93))
        window.see("threadIdx")
        window.click("wide")
        window.settle(variant="wide", correct=True)
        window.see("uint4")
        window.key("Up")
        window.settle(variant="grid-stride")

    def test_a_small_grid_is_hatched_and_counted(self):
        window = self.start(self.picture("in.png"))
        window.key("2")
        self.assertEqual(hatched_share(window.screenshot("Output picture")), 0)
        window.enter("Grid x value", 3)
        window.settle(grid=[3, 4, 1], unwritten=48 * 64)
        window.see("3,072 of 6,144 pixels never written")
        output = window.screenshot("Output picture")
        self.assertEqual(middle(output, 0.25), (93, 93, 93))
        self.assertGreater(hatched_share(output), 0.05)
        window.click("Auto grid")
        window.settle(grid=[6, 4, 1], correct=True)
        self.assertEqual(hatched_share(window.screenshot("Output picture")), 0)

    def test_an_impossible_launch_is_explained(self):
        window = self.start("--size", "64x64")
        window.click("Block x", x=0.99)
        self.assertIn("allows 1,024", window.see("16,384 threads, and"))
        window.see("Not launched")
        window.enter("Block y value", 1)
        window.settle(block=[1024, 1, 1], correct=True)
        window.enter("Shared value", 4096)
        window.see("4096>>>")
        window.enter("Block x value", "lots")
        window.see('Block x takes a whole number from 1 to 1024; not "lots"')
        window.click("Reset")
        window.settle(block=[16, 16, 1], shmem=0)

    def test_emulated_times_are_labelled(self):
        window = self.start("--size", "64x64", "--backend", "emulator")
        window.see("Emulated kernel")
        self.assertFalse({"GPU kernel", "Kernel alone"} & set(window.words()))
        window.click("Back end")
        window.click("cpu")
        window.settle(backend="cpu", variant="plain")


class Views(WithWindow):
    def test_wipe_difference_and_blocks(self):
        window = self.start(self.picture("in.png"))
        before = window.box("Input picture")
        window.drag(window.point("Wipe handle"), window.point("Stage", 0.75))
        self.assertGreater(window.box("Input picture")[2], before[2] + 100)
        window.click("Difference")
        self.assertGreater(sum(middle(window.screenshot("Output picture"))), 300)
        window.click("Operation")
        window.click("copy")
        window.settle(op="copy")
        self.assertLess(sum(middle(window.screenshot("Output picture"))), 40)
        window.click("Blocks")
        window.see("A block covers 16 × 16 pixels")

    def test_zoom_shows_pixel_values_and_dragging_pans(self):
        window = self.start(self.picture("in.png"))
        window.hover("Stage", 0.3)
        window.xdotool("click", "--repeat", 12, "--delay", 5, 4)
        window.see("R 200\nG  40\nB  90")
        window.see("R  93\nG  93\nB  93")
        before = window.see("out  93  93  93 255")
        window.drag(window.point("Stage", 0.4), window.point("Stage", 0.05))
        window.hover("Stage", 0.3)
        self.assertNotIn(before, window.words())
        window.click("Fit")
        self.assertLess(window.sync()["zoom"], 10)

    def test_nothing_is_cut_short_at_1280x720(self):
        window = self.start("--size", "640x360")
        for text, left, top, right, bottom in window.sync()["words"]:
            self.assertTrue(left >= 0 and top >= 0 and right <= 1280 and bottom <= 720, text)
            self.assertFalse(text.endswith("…") and text != "Open…", text)
        dark = window.screenshot().getpixel((5, 400))
        window.key("t")
        self.assertGreater(sum(window.screenshot().getpixel((5, 400))), sum(dark) + 500)


class Ladders(WithWindow):
    def test_clicking_a_bar_selects_the_rung_and_two_can_be_compared(self):
        window = self.start("--size", "320x180", "--op", "blur")
        window.click("Ladder")
        window.see("× the last")
        window.click("Bar of separable")
        window.settle(variant="separable", correct=True)
        window.click("Compare")
        window.see("blur_along")
        window.see("02_constant.cu")
        window.click("Compared variant")
        window.click("tiled")
        window.see("dynamic_shared")

    def test_a_parameter_out_of_range_gives_the_range(self):
        window = self.start("--size", "64x64", "--op", "blur")
        window.enter("radius value", 7)
        window.settle(settings={"radius": 7, "sigma": 3.5}, correct=True)
        window.enter("radius value", 40)
        window.see("from 1 to 32")

    def test_every_operation_shows_its_result(self):
        window = self.start("--size", "160x90")
        for op, text in [("square", "3969"), ("stats", "stddev"), ("equalize", "Luma of the output"), ("transpose", "Output"), ("sort", "Output")]:
            window.click("Operation")
            window.click(op)
            window.settle(op=op, correct=True)
            window.see(text)


class Pictures(WithWindow):
    def test_open_resize_and_save(self):
        self.picture("a ##b %s.png", (0, 255, 0))
        window = self.start("--size", "64x64")
        window.click("Open…")
        window.see("a ##b %s.png")
        window.click("a ##b %s.png")
        window.settle(width=96)
        window.click("Size")
        window.click("Small")
        window.settle(width=540, height=360)
        window.click("Size")
        window.enter("Exact size", "50x20")
        window.settle(width=50, height=20)
        window.key("ctrl+s")
        window.type("out")
        window.see("Saved")
        self.assertEqual(Image.open(self.folder / "out.png").convert("RGB").getcolors(), [(1000, (149, 149, 149))])

    def test_a_bad_file_costs_nothing(self):
        (self.folder / "bad.png").write_text("not a picture")
        window = self.start(self.picture("in.png"), "--block", "8x2")
        window.open("bad.png")
        window.see("Cannot open")
        window.settle(width=96, block=[8, 2, 1], correct=True)
        window.click("Dismiss")
        self.assertFalse([text for text in window.words() if "Cannot open" in text])

    def test_arrow_keys_step_through_the_folder_and_past_a_bad_file(self):
        for name, width in [("2.png", 20), ("10.png", 100), ("no extension", 5)]:
            Image.new("RGB", (width, 9)).save(self.folder / name, "PNG")
        (self.folder / "3.png").write_text("<html>")
        (self.folder / "notes.txt").write_text("not a picture")
        window = self.start(self.folder / "2.png")
        window.key("Right")
        window.see("web page")
        for key, width in [("Right", 100), ("Right", 5), ("Right", 20), ("Left", 5)]:
            window.key(key)
            window.settle(width=width)

    def test_recent_files_outlive_the_window(self):
        (self.folder / "elsewhere").mkdir()
        path = self.picture("elsewhere/図 50% ##.png", size=(41, 9))
        self.start(path).close()
        window = self.start("--size", "64x64")
        window.key("ctrl+o")
        window.click(str(path))
        window.settle(width=41)
        window.see("図 50% ##.png")

    def test_saving_asks_before_it_overwrites(self):
        old = self.picture("old.jpg").read_bytes()
        window = self.start("--size", "64x64")
        window.key("ctrl+s")
        window.type("old.jpg")
        window.click("old.jpg")
        window.click("Keep it")
        self.assertEqual((self.folder / "old.jpg").read_bytes(), old)
        window.click("Save")
        window.click("Replace")
        window.see("Saved")
        with Image.open(self.folder / "old.jpg") as saved:
            self.assertEqual((saved.format, saved.size), ("JPEG", (64, 64)))

    def test_a_picture_beyond_the_largest_texture_gets_an_offer(self):
        window = self.start(self.picture("in.png"))
        window.open(self.picture("panorama.png", size=(65_000, 40)))
        window.see("panorama.png at 65000 x 40 is too large")
        window.settle(width=96)
        window.click(window.see("Work at"))
        window.wait(lambda state: state["result"] and 16_000 < state["result"]["width"] < 65_000)

    def test_transparency_shows_a_checkerboard(self):
        window = self.start(self.picture("clear.png", (255, 0, 0, 0)))
        self.assertEqual(len(window.screenshot("Input picture").crop((40, 100, 100, 160)).getcolors()), 2)

    @unittest.skipUnless(importlib.util.find_spec("Xlib"), "needs python3-xlib")
    def test_a_dropped_file_opens(self):
        from drag_and_drop import drop
        window = self.start("--size", "64x64")
        drop(display(), int(window.id), self.picture("été 100%.png", size=(31, 7)))
        window.settle(width=31, height=7, correct=True)

    def test_frames_reports_and_takes_a_screenshot(self):
        report = run_json("--size", "64x64", "--window", "800x600", "--frames", 5, "--screenshot", self.folder / "s.png",
                          display=display())
        self.assertEqual((report["frames"], report["correct"], report["variant"]), (5, True, "textbook"))
        self.assertGreaterEqual(report["frame_ms"]["p99"], report["frame_ms"]["median"])
        with Image.open(self.folder / "s.png") as screenshot:
            self.assertEqual(screenshot.size, (800, 600))

    def test_quit(self):
        window = self.start("--size", "64x64")
        window.xdotool("key", "ctrl+q")
        self.assertEqual(window.process.wait(60), 0)


if __name__ == "__main__":
    unittest.main()
