"""Several operations in a row."""

import unittest

from PIL import Image

from program import InFolder, has_gpu, run, run_json

SMALL = ["--size", "90x50"]


class Chains(InFolder):
    def pixels(self, *args):
        self.result = run_json("run", *args, "-o", self.folder / "out.png")
        return Image.open(self.folder / "out.png").tobytes()

    def test_a_chain_equals_its_stages_run_apart(self):
        for setting, where in [("blur.radius=2", "--backend=emulator"), ("1.radius=2", "--backend=cpu"), ("blur.radius=2", "--backend=auto")]:
            run_json("run", *SMALL, where, "--op", "blur", "--set", "radius=2", "-o", self.folder / "1.png")
            run_json("run", self.folder / "1.png", where, "--op", "transpose", "-o", self.folder / "2.png")
            apart = self.pixels(self.folder / "2.png", where, "--op", "median")
            self.assertEqual(self.pixels(*SMALL, where, "--op", "blur,transpose,median", "--set", setting), apart)
            self.assertEqual([(stage["op"], stage["width"], stage["correct"]) for stage in self.result["stages"]],
                             [("blur", 90, True), ("transpose", 90, True), ("median", 50, True)])

    def test_each_stage_has_its_own_variant_launch_and_settings(self):
        stages = run_json("run", *SMALL, "--op", "blur, blur", "--variant", "textbook,tiled", "--block", "8x4,16x16",
                          "--set", "radius=1", "--set", "2.radius=3")["stages"]
        self.assertEqual([(stage["variant"], stage["block"], stage["settings"]["radius"]) for stage in stages],
                         [("textbook", [8, 4, 1], 1), ("tiled", [16, 16, 1], 3)])

    def test_a_wrong_early_stage_fails_the_chain(self):
        result = run_json("run", *SMALL, "--op", "gray,sobel", "--variant", "textbook", "--grid", "1x1,auto", status=1)
        self.assertEqual([result["correct"], *(stage["correct"] for stage in result["stages"])], [False, False, True])

    def test_a_filter_is_a_stage(self):
        (self.folder / "red.cu").write_text("""
            __global__ void k(const uchar4* in, uchar4* out, int width, int height, int level) {
              int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
              if (x < width && y < height) out[y * width + x] = make_uchar4(level, 0, 0, 255);
            }""")
        pixels = self.pixels(*SMALL, "--op", "filter,gray", "--kernel", self.folder / "red.cu", "--set", "filter.level=100")
        self.assertEqual(set(pixels[::4]), {29})
        self.assert_refused(["run", "--op", "blur,gray", "--kernel", self.folder / "red.cu"], "no stage is for")

    def test_a_study_is_of_the_last_stage(self):
        done = run("inspect", *SMALL, "--op", "transpose,gray", "--pixel", "10,80")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("last stage", done.stderr)

    def test_refusals(self):
        for flags, cause in [("--op blur,stats", "stats does not make a picture"), ("--op blur,", "operation"),
                             ("--op blur,sobel --variant a,b,c", "3 values"), ("--op blur,sobel --set gray.x=1", "no stage takes"),
                             ("--op blur,sobel --set sobel.radius=1", "radius"), ("--op " + "gray," * 8 + "gray", "up to 8"),
                             ("--op gray,sobel --variant textbook --block 64x32,8x8", "stage 1, gray")]:
            self.assert_refused(["run", *SMALL, *flags.split()], cause)
        self.assert_refused(["check", self.folder, "--op", "blur,sobel"], "chain")

    def test_the_switches_are_timed_on_a_gpu_alone(self):
        times = run_json("run", *SMALL, "--op", "blur,sobel").get("frame_us", {})
        self.assertEqual(list(times), ["plain", "copy_back", "streams", "graph"] if has_gpu() else [])


if __name__ == "__main__":
    unittest.main()
