import json
import unittest

from PIL import Image, ImageChops, ImageStat

from driver import WithWindow
from program import InFolder, has_gpu, run, run_json

SMALL = ["--variant", "textbook", "--size", "200x120"]


class Commands(InFolder):
    def test_a_trace_lists_every_block_and_says_where_it_comes_from(self):
        trace = run_json("trace", *SMALL)
        self.assertEqual(trace["simulated"], not has_gpu())
        self.assertEqual([block["index"] for block in trace["blocks"]], [[x, y, 0] for y in range(8) for x in range(13)])
        toy = run_json("trace", *SMALL, "--gpu", "toy")
        self.assertEqual((toy["simulated"], {block["sm"] for block in toy["blocks"]}), (True, {0, 1, 2, 3}))

    def test_slices_of_a_chrome_trace_never_overlap_on_a_thread(self):
        blocks = run_json("trace", "--op", "blur", "--variant", "separable", "--size", "640x360", "-o", self.folder / "t.json")["blocks"]
        slices = [event for event in json.loads((self.folder / "t.json").read_text())["traceEvents"] if event["ph"] == "X"]
        self.assertEqual((len(slices), {event["name"] for event in slices}), (len(blocks), {"rows", "columns"}))
        free = {}
        for event in sorted(slices, key=lambda event: (event["ts"], event["dur"])):
            self.assertGreaterEqual(event["ts"] + 1e-6, free.get(event["tid"], 0))
            free[event["tid"]] = event["ts"] + event["dur"]

    def test_both_animations_show_the_same_frames(self):
        for name in ["a.gif", "a.png"]:
            run_json("trace", *SMALL, "--gpu", "toy", "-o", self.folder / name)
        with Image.open(self.folder / "a.gif") as gif, Image.open(self.folder / "a.png") as png:
            self.assertEqual((gif.n_frames, png.n_frames), (90, 90))
            brightness = []
            for frame in [0, 45, 89]:
                gif.seek(frame)
                png.seek(frame)
                self.assertLess(max(ImageStat.Stat(ImageChops.difference(gif.convert("RGB"), png.convert("RGB"))).rms), 6)
                brightness.append(ImageStat.Stat(png.convert("L").crop((20, 400, 800, 480))).mean[0])
            self.assertGreater(brightness[2], 1.3 * brightness[0])

    def test_inspect_and_why(self):
        found = run_json("inspect", *SMALL, "--block", "32x4", "--pixel", "70,9")
        self.assertEqual([found[key] for key in ["block_index", "thread_index", "warp", "lane", "sectors_read"]],
                         [[2, 2, 0], [6, 1, 0], 1, 6, 4])
        self.assertIsNone(run_json("inspect", *SMALL, "--grid", "1", "--pixel", "70,9", status=1)["warp"])
        why = run_json("why", *SMALL, "--block", "32", "--gpu", "t4")
        self.assertEqual((why["occupancy"], why["occupancy_limit"], why["kernel_us"]), (0.5, "block slots", None))

    def test_a_sweep_ranks_right_results_only(self):
        sweep = run_json("sweep", *SMALL, "--grid", "13x8")
        self.assertGreaterEqual(len(sweep["results"]), 30)
        self.assertEqual(sweep["best"], min((each for each in sweep["results"] if each["correct"]), key=lambda each: each["kernel_us"]))
        self.assertIsNone(run_json("sweep", *SMALL, "--grid", "1", status=1)["best"])
        self.assertGreater(len(run_json("sweep", "--variant", "grid-stride", "--size", "200x120")["grid_results"]), 5)

    def test_bad_requests_name_their_cause(self):
        self.assert_refused(["inspect", *SMALL], "--pixel is required")
        self.assert_refused(["inspect", *SMALL, "--pixel", "200,0"], "outside the output")
        self.assert_refused(["inspect", *SMALL, "--pixel", "-1,3"], "--pixel")
        self.assert_refused(["trace", "--backend", "cpu"], "plain loop")
        self.assert_refused(["trace", "--block", "64x64"], "4,096 threads")
        self.assert_refused(["trace", "--gpu", "voodoo"], "h100")
        self.assert_refused(["trace", "-o", "a.txt"], r"\.gif")
        self.assert_refused(["sweep", "--backend", "cpu"], "nothing to sweep")
        self.assert_refused(["scaling", "--op", "square"], "does not use the picture")
        self.assert_refused(["record", "-o", "a.png"], r"\.wglab")
        self.assert_refused(["--recording", "none"], "gray")

    def test_a_recorded_lab_gives_its_job_to_any_command(self):
        lab = self.folder / "copy.wglab"
        self.assertEqual(run("record", *SMALL, "--op", "copy", "--block", "8x8", "--repeat", 2, "-o", lab).returncode, 0)
        result = run_json("run", lab)
        self.assertEqual((result["op"], result["block"], result["width"]), ("copy", [8, 8, 1], 200))
        self.assertEqual(run_json("run", lab, "--variant", "wide")["block"], [256, 1, 1])


class Panels(WithWindow):
    def test_a_replay_scrubs_links_and_exports(self):
        window = self.start(self.picture("in.png", size=(320, 200)), "--tab", "replay")
        window.click("Source of the figures")
        window.click("Simulate: toy GPU with 4 SMs")
        window.see("Simulated for toy")
        window.click("Timeline", 0.002)
        early = ImageStat.Stat(window.screenshot("Replay picture").convert("L")).mean[0]
        window.click("Timeline", 0.9)
        self.assertGreater(ImageStat.Stat(window.screenshot("Replay picture").convert("L")).mean[0], 1.5 * early)
        window.hover("Replay picture", 0.52, 0.5)
        window.see("gray: block (10, 6) on SM")
        window.click("Export…")
        window.type("out.json")
        window.see("Saved")
        self.assertTrue(json.loads((self.folder / "out.json").read_text())["otherData"]["simulated"])

    def test_the_inspector_follows_the_pointer(self):
        window = self.start(self.picture("in.png", size=(100, 60)), "--tab", "inspect")
        window.hover("Output picture", 0.975, 0.11)
        window.see("6 * 16 + 1 = 97")
        window.see("192 spare threads")

    def test_a_sweep_applies_a_shape_and_a_lab_keeps_it(self):
        window = self.start(self.picture("in.png"), "--tab", "sweep")
        window.click("Time the shapes")
        window.click("Shape 64 x 2")
        window.settle(block=[64, 2, 1])
        window.click("History")
        window.click("Pin this result")
        window.click("Save the lab…")
        window.type("mine")
        window.see("Saved")
        window.close()
        window = self.start("mine.wglab")
        window.settle(block=[64, 2, 1], width=96)
        window.see("the base")
        window.see("in.png")

    def test_a_recording_is_labelled_everywhere(self):
        window = self.start()
        window.click("Recordings")
        window.click("gray")
        window.hover("Help")  # over the picture, the caption is about one block
        window.see("running,")
        for tab in ["Why", "Sweep", "Scaling", "Replay"]:
            window.click(tab)
            window.wait(lambda state: any(word[0].startswith("Recorded on NVIDIA H100") and "took" not in word[0] for word in state["words"]), tab)


if __name__ == "__main__":
    unittest.main()
