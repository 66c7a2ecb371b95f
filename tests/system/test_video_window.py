"""Playing, racing and chaining in the window."""

import os
import unittest
from unittest import mock

from clips import counting, ffmpeg, frames_of
from driver import WithWindow, middle
from program import run_json


def lanes(state):
    return state["video"]["lanes"]


class Playing(WithWindow):
    def frame_is(self, window, number):
        window.wait(lambda state: not state["video"]["plays"] and abs(state["video"]["seconds"] - number / 10) < 0.01, f"frame {number}")
        window.settle()
        self.assertAlmostEqual(middle(window.screenshot("Output picture"), 0.93, 0.6)[0], 10 * number, delta=4)

    def test_play_scrub_and_step(self):
        for name in ("a.mp4", "a.ts", "a.gif"):
            with self.subTest(name):
                window = self.start("--size", "64x48")
                window.open(counting(self.folder / name, "-g", 5, "-qscale:v", 2, *(["-vf", "format=gray"] if name == "a.gif" else [])))
                window.wait(lambda state: lanes(state) and lanes(state)[0]["frames"] > 22, "a second round")
                window.see("Only a sample is checked")
                window.click("Pause")
                window.click("Position", x=0.62)
                self.frame_is(window, 12)
                window.click("Next frame")
                self.frame_is(window, 13)
                for number in (12, 11):
                    window.key("comma")
                    self.frame_is(window, number)
                window.click("Loop")
                window.click("Play")
                self.frame_is(window, 19)
                window.close()

    def test_a_study_gets_the_frame_on_show(self):
        window = self.start(counting(self.folder / "a.mp4"))
        window.wait(lambda state: lanes(state) and lanes(state)[0]["seconds"] > 0.3)
        window.key("i")
        number = round(10 * window.wait(lambda state: not state["video"]["plays"])["video"]["seconds"])
        self.frame_is(window, number)
        window.click("Play")
        window.wait(lambda state: state["video"]["plays"])

    def test_the_race(self):
        window = self.start("--pattern", "moving", "--size", "320x180", "--op", "blur,sobel", "--race")
        window.wait(lambda state: len(lanes(state)) == 2 and all(lane["frames"] > 3 for lane in lanes(state)))
        for words in ("frames/s", "dropped", "Decode", "Kernels", "SIMD, all cores"):
            window.see(words)
        self.assertGreater(len(set(window.screenshot("CPU picture").getdata())), 20)
        window.click("Race the CPU")
        window.wait(lambda state: len(lanes(state)) == 1)

    def test_bad_videos_keep_the_picture_or_say_where_they_end(self):
        window = self.start(self.picture("kept.png"))
        ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", self.folder / "sound.m4a")
        window.open(self.folder / "sound.m4a")
        window.see("no video")
        self.assertTrue(window.sync()["picture"].endswith("kept.png"))
        path = self.folder / "cut.mkv"
        ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x120:d=2", "-g", 5, path)
        path.write_bytes(path.read_bytes()[:path.stat().st_size // 2])
        window.open(path)
        window.see("should last 0:02.00")

    def test_a_camera_is_on_only_when_asked_for(self):
        with mock.patch.dict(os.environ, WARPGLASS_TEST_CAMERA="4"):
            window = self.start("--size", "64x48")
        self.assertNotIn("Camera on", window.words())
        window.click("File")
        window.click("Camera 0")
        window.see("The camera is on")
        window.click("Pause")
        window.see("The camera is off")
        window.click("Play")
        window.see("unplugged")
        window.see("The camera is off")
        window.settle(width=640, correct=True)

    def test_saving_every_frame(self):
        window = self.start(counting(self.folder / "a.mp4"), "--op", "transpose")
        window.key("ctrl+s")
        window.box("Path")
        window.key("ctrl+a")
        window.type(self.folder / "out.mp4")
        window.see("Saved")
        self.assertEqual(frames_of(self.folder / "out.mp4").shape, (20, 64, 48, 3))


class Chains(WithWindow):
    def stages_are(self, window, *names):
        window.wait(lambda state: state["stages"] == list(names), str(names))

    def test_add_reorder_select_save_and_remove(self):
        window = self.start(self.picture("a.png"))
        for op in ("transpose", "blur"):
            window.click("Add a stage")
            window.click(op)
        self.stages_are(window, "gray", "transpose", "blur")
        window.settle(op="blur", width=64, correct=True)
        self.assertEqual(len(set(middle(window.screenshot("Output picture")))), 1)
        window.drag(window.point("Stage 1"), window.point("Stage 3"))
        self.stages_are(window, "transpose", "blur", "gray")
        window.click("Stage 2")
        window.settle(op="blur", width=64)
        self.assertEqual(middle(window.screenshot("Output picture")), (200, 40, 90))
        window.key("ctrl+shift+s")
        window.box("Path")
        window.key("ctrl+a")
        window.type(self.folder / "chain.wglab")
        window.see("Saved")
        window.click("Remove stage 1")
        window.settle(op="blur", width=96)
        window.open(self.folder / "chain.wglab")
        self.stages_are(window, "transpose", "blur", "gray")
        window.settle(op="blur", width=64)
        self.assertEqual([stage["op"] for stage in run_json("run", self.folder / "chain.wglab")["stages"]], ["transpose", "blur", "gray"])

    def test_a_labs_filter_stage_waits_until_it_is_read(self):
        window = self.start("--size", "64x48", "--op", "filter,gray", "--variant", "ripple,textbook")
        window.key("ctrl+shift+s")
        window.box("Path")
        window.key("ctrl+a")
        window.type(self.folder / "chain.wglab")
        window.see("Saved")
        window.open(self.folder / "chain.wglab")
        window.see("not run")
        window.click("Stage 1")
        window.wait(lambda state: "__global__" in state["text"] and not state["running"])
        window.key("ctrl+Return")
        self.stages_are(window, "filter", "gray")

    def test_a_lesson_sets_a_chain_and_a_race(self):
        (self.folder / "a.lesson").write_text("warpglass lesson 1\n# Live\n## Edges\n"
                                              "job: op=blur,sobel blur.radius=1 pattern=moving size=160x90\nshow: race\nLook.\n")
        window = self.start("lesson", self.folder / "a.lesson")
        self.stages_are(window, "blur", "sobel")
        window.wait(lambda state: len(lanes(state)) == 2)

    def test_the_offer_to_stretch(self):
        (self.folder / "dark.pgm").write_bytes(b"P5 2 2 65535\n" + b"\3\0" * 4)
        window = self.start(self.folder / "dark.pgm")
        window.click("Stretch it")
        window.wait(lambda state: not state["busy"])
        window.settle()
        self.assertEqual(middle(window.screenshot("Output picture")), (255, 255, 255))


if __name__ == "__main__":
    unittest.main()
