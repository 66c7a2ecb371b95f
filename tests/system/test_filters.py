"""Kernels with no reference, on the command line."""

import unittest

from checking import Checking
from kernel_texts import filter_kernel, lone
from PIL import Image
from program import ROOT, SHARED, run, run_json

FILTER = ["--op", "filter"]
SMALL = [*FILTER, "--size", "48x32"]


class Filters(Checking):
    def colour(self, file, *args):
        run_json("run", "--kernel", file, *SMALL, *args, "-o", self.folder / "out.png")
        return Image.open(self.folder / "out.png").convert("RGBA").getpixel((7, 5))

    def test_settings_reach_their_parameters(self):
        file = self.write("k.cu", filter_kernel("float level, int steps, double time", "level, steps, time, 255",
                                                "// level: 0 to 200, default 50\n// steps: -3 to 9\n"))
        self.assertEqual(self.colour(file), (50, 3, 0, 255))
        self.assertEqual(self.colour(file, "--set", "level=120.5", "--set", "steps=9", "--set", "time=77"), (120, 9, 77, 255))
        result = run_json("run", file, *SMALL)
        self.assertEqual((result["correct"], result["compared"], result["cpu_plain_us"]), (True, False, None))
        for setting, pattern in [("level=201", "from 0 to 200"), ("steps=1.5", "whole"), ("lvl=1", "level, steps, time")]:
            self.assert_refused(["run", file, *SMALL, "--set", setting], pattern)

    def test_ranges_as_people_type_them(self):
        for comment in ["/* level: 10 to 90, default 30 */", "//level:10..90 (default: 30)", "// level: 10.0f to 90.0f degrees, Default = 30. Help",
                        "\ufeff// level:\u00a010 to 90, default 30\r"]:
            self.assertEqual(self.colour(self.write("k.cu", filter_kernel("float level", "level, 0, 0, 255", comment + "\n")))[0], 30, comment)
        for comment, pattern in [("0,5 to 1", "no range"), ("9 to 1", "smaller number first"), ("0 to 1, default 2", "outside its range"),
                                 ("0 to", "no range"), ("0 to 1e99", "two billion")]:
            file = self.write("k.cu", filter_kernel("float level", "level, 0, 0, 255", f"\n// level: {comment}\n"))
            self.assert_refused(["run", file, *SMALL], r"level \(line 2\).*" + pattern)

    def test_without_a_comment_the_range_is_called_a_guess_and_limits_nothing(self):
        file = self.write("k.cu", filter_kernel("float angle", "angle, 0, 0, 255"))
        self.assertIn("range of angle is a guess", run("run", file, *SMALL).stderr)
        self.assertEqual(self.colour(file, "--set", "angle=90")[0], 90)

    def test_a_filter_is_still_checked(self):
        shift = "// shift: 0 to 8, default 0\n" + lone(after="out[i] = in[i + shift];").replace("int height", "int height, int shift")
        cases = {"unguarded": (lone(guard="\n"), "out-of-bounds"),
                 "at_the_sliders_end": (shift, "out-of-bounds"),
                 "racing": (lone(after="out[i] = in[i]; out[i / 2].x = i;"), "race"),
                 "unset": (lone("__shared__ uchar4 t[256];", after="out[i] = in[i]; out[i].x = t[threadIdx.x].x + 1;"), "uninitialised"),
                 "border": (lone(after="if (x > 0) out[i] = in[i];"), "unwritten"),
                 "no_alpha": (lone(after="out[i].x = out[i].y = out[i].z = 0x5A;"), "unwritten")}
        rows = self.check(*[self.write(f"{name}.cu", text) for name, (text, _) in cases.items()], *FILTER, status=1)
        for name, (_, kind) in cases.items():
            self.assertIn(kind, [each["kind"] for each in rows[name]["findings"]], rows[name])
        self.assertIn("shift = 8", rows["at_the_sliders_end"]["findings"][0]["message"])
        self.assertIn("alpha", rows["no_alpha"]["findings"][0]["message"])

    def test_no_colour_is_taken_for_an_unwritten_pixel(self):
        file = self.write("k.cu", filter_kernel("int v", "v, v, v, v", "// v: 0 to 255\n"))
        for value in [0x5A, 0xA5]:
            self.assertEqual(self.colour(file, "--set", f"v={value}"), (value,) * 4)

    def test_the_examples_pass_and_change_the_picture(self):
        names = [example["name"] for example in run_json("list")["filters"]]
        self.assertGreaterEqual(len(names), 6)
        rows = self.check(ROOT / "assets" / "filters", *FILTER, status=0)
        self.assertEqual(sorted(rows), sorted(names))
        self.assertNotIn("move along a row", str(rows))
        run_json("run", "--op", "copy", "--size", "96x64", "-o", self.folder / "copy.png")
        for name in names:
            run_json("run", *FILTER, "--variant", name, "--size", "96x64", "-o", self.folder / f"{name}.png")
        self.assertEqual(len({(self.folder / f"{name}.png").read_bytes() for name in [*names, "copy"]}), len(names) + 1)
        self.assert_refused(["run", *FILTER], "--kernel FILE.cu.*swirl")

    def test_every_study_takes_a_filter(self):
        job = [*SMALL, "--variant", "swirl", "--set", "turns=1"]
        self.assertEqual([each["variant"] for each in run_json("bench", *job, "--repeat", 1)["results"]], ["yours"])
        self.assertTrue(run_json("sweep", *job, "--repeat", 1)["best"]["correct"])
        self.assertEqual(run_json("trace", *job)["total_blocks"], 6)
        self.assertEqual(run_json("inspect", *job, "--pixel", "17,3")["block_index"], [1, 0, 0])
        self.assertEqual(run_json("why", *job, "--exact")["store_sectors"], 48 * 32 * 4 / 32)
        sizes = run_json("scaling", *job)["sizes"]
        self.assertTrue(sizes[0]["kernel_us"] > 0 and sizes[0]["cpu_plain_us"] is None, sizes)
        self.assertEqual(run("export", *job, "-o", self.folder / "report.html").returncode, 0)
        self.assertIn("swirl", (self.folder / "report.html").read_text())

    def test_a_lab_keeps_a_filter_and_its_settings(self):
        lab = self.folder / "kept.wglab"
        self.assertEqual(run("record", *SMALL, "--variant", "pixelate", "--set", "size=5", "--repeat", 1, "-o", lab).returncode, 0)
        self.assertIn("was not run", run_json("run", lab)["notice"])
        result = run_json("run", lab, "--lab-kernel")
        self.assertEqual((result["op"], result["settings"]["size"]), ("filter", 5))

    @unittest.skipUnless((SHARED / "filters").is_dir(), "needs ../shared")
    def test_the_shared_sepia(self):
        self.assertEqual(self.check(SHARED / "filters" / "sepia.cu", *FILTER, status=0)["sepia"]["findings"], [])
        self.assertEqual(run_json("run", SHARED / "filters" / "sepia.cu", *SMALL)["settings"], {"amount": 0.75})


if __name__ == "__main__":
    unittest.main()
