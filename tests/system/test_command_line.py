import csv
import resource
import unittest

from PIL import Image

from program import InFolder, has_gpu, run, run_json

RESULT_FIELDS = {"op", "variant", "kind", "backend", "device", "width", "height", "block", "grid", "correct", "max_error",
                 "unwritten", "values", "method", "kernel_us", "upload_us", "download_us", "cpu_plain_us", "cpu_best_us"}
SMALL = ["--size", "100x50", "--repeat", "2"]


class CommandLine(InFolder):
    def test_help_is_a_command_too(self):
        self.assertEqual(run("help").stdout, run("--help").stdout)
        self.assertEqual(run("help", "check").stdout, run("check", "--help").stdout)
        self.assert_refused(["help", "chek"], "no command.*check")

    def test_help_and_version(self):
        self.assertRegex(run("--version").stdout, r"^warpglass \d+\.\d+\.\d+\n$")
        for args, expected in [([], "--screenshot"), (["run"], "--block"), (["bench"], "--repeat")]:
            done = run(*args, "--help")
            self.assertEqual(done.returncode, 0)
            self.assertIn(expected, done.stdout)

    def test_info_gives_a_reason_for_what_is_unavailable(self):
        backends = {each["name"]: each for each in run_json("info")["backends"]}
        self.assertTrue(backends["emulator"]["available"] and backends["cpu"]["available"])
        self.assertIn("cuda", backends)
        for each in backends.values():
            self.assertEqual(each["reason"] is None, each["available"])

    def test_every_operation_has_a_textbook_and_a_cpu_variant(self):
        ops = {op["name"]: op["variants"] for op in run_json("list")["ops"]}
        self.assertGreaterEqual(sum(variant["kind"] == "rung" for variant in ops["gray"]), 5)
        for variants in ops.values():
            self.assertIn("textbook", [variant["name"] for variant in variants])
            self.assertTrue(any("cpu" in variant["backends"] for variant in variants))

    def test_run_turns_a_file_gray(self):
        Image.new("RGBA", (33, 17), (200, 40, 90, 77)).save(self.folder / "in.png")
        result = run_json("run", self.folder / "in.png", "-o", self.folder / "out.png", "--repeat", 3)
        self.assertLessEqual(RESULT_FIELDS, set(result))
        self.assertEqual((result["width"], result["height"], result["correct"], result["samples"]), (33, 17, True, 3))
        self.assertEqual(Image.open(self.folder / "out.png").getcolors(), [(33 * 17, (93, 93, 93, 77))])

    def test_an_emulated_time_is_labelled_and_has_no_gpu_figures(self):
        result = run_json("run", "--backend", "emulator", *SMALL)
        self.assertEqual([result[key] for key in ("method", "upload_us", "download_us", "gb_per_s")], ["emulated", None, None, None])
        self.assertIn("not a GPU's", run("run", "--backend", "emulator", *SMALL).stdout)

    def test_the_cpu_has_no_launch(self):
        result = run_json("run", "--backend", "cpu", *SMALL)
        self.assertEqual((result["kind"], result["block"], result["grid"]), ("baseline", None, None))

    def test_a_small_grid_is_wrong(self):
        result = run_json("run", "--variant", "textbook", "--block", "8x4", "--grid", "2x3", *SMALL, status=1)
        self.assertEqual((result["block"], result["grid"], result["unwritten"]), ([8, 4, 1], [2, 3, 1], 5000 - 16 * 12))

    def test_bench_keeps_the_other_rows_when_a_variant_refuses(self):
        report = run_json("bench", "--block", "32x2", *SMALL)
        self.assertIn("one-thread", [row["variant"] for row in report["skipped"]])
        self.assertGreaterEqual(len(report["results"]), 5)
        self.assertEqual({row["method"] for row in report["results"]}, {"cold" if has_gpu() else "emulated"})
        self.assertEqual(report["copy_us"] is not None, has_gpu())
        self.assertEqual(len(run_json("bench", "--variant", "best", *SMALL)["results"]), 1)

    def test_bench_keeps_the_libraries_when_no_kernel_takes_the_block(self):
        if not has_gpu():
            self.skipTest("libraries need a GPU")
        report = run_json("bench", "--block", "2000", *SMALL)
        self.assertEqual({row["kind"] for row in report["results"]}, {"library"})
        self.assertIn("1,024", next(row["reason"] for row in report["skipped"] if row["variant"] == "textbook"))

    def test_values_and_cells(self):
        stats = run_json("run", "--op", "stats", "--pattern", "flat", *SMALL)
        self.assertEqual(stats["values"], {"mean": 117, "stddev": 0})
        self.assertEqual(run_json("run", "--op", "square", "--set", "n=4")["cells"], [0, 1, 4, 9])
        self.assert_refused(["run", "--op", "stats", "-o", self.folder / "a.png"], "End the name in .npy")
        self.assert_refused(["run", "--op", "blur", "--set", "radius=0"], "from 1 to 32")
        self.assert_refused(["run", "--op", "sort", "--transfer", "overlapped"], "whole input")

    def test_bench_as_csv(self):
        done = run("bench", "--op", "sobel", "--csv", *SMALL)
        rows = list(csv.DictReader(done.stdout.splitlines()))
        self.assertEqual([row["variant"] for row in rows][:4], ["textbook", "fused", "tiled", "registers"])
        self.assertTrue(all(row["correct"] == "true" and float(row["kernel_us"]) > 0 for row in rows))
        self.assertIn("timing fused (2 of", done.stderr)

    def test_libraries_are_listed_with_a_reason_when_unavailable(self):
        libraries = [variant for op in run_json("list")["ops"] for variant in op["variants"] if variant["kind"] == "library"]
        self.assertLessEqual({"npp", "cub", "thrust", "cublas", "cufft"}, {variant["name"] for variant in libraries})
        for variant in libraries:
            self.assertEqual(variant["reason"] is None, variant["available"])

    def test_bad_requests_get_one_message(self):
        for args, pattern in [(["--nope"], "--nope"), (["run", "--block", "0"], "--block takes"),
                              (["run", "--block", "64x32"], "2,048 threads.*1,024"),
                              (["bench", "--block", "2000", "--backend", "emulator"], "1,024"),
                              (["run", "--op", "grey"], "Choose from.*gray"), (["run", "--variant", "x"], "textbook"),
                              (["run", "--backend", "x"], "emulator"), (["run", "--set", "radius=3"], "no setting"),
                              (["run", "--set", "radius"], "KEY=NUMBER"), (["run", "--size", "99999x99999"], "too large"),
                              (["run", "--repeat", "-1"], "--repeat"), (["run", "--shmem", "999999"], "shared memory"),
                              (["--present", "x"], "interop"), (["run", self.folder / "missing.png"], "no such file"),
                              ([self.folder], "folder"), (["run", *SMALL, "-o", self.folder / "a" / "b.png"], "folder")]:
            self.assert_refused(args, pattern)

    def test_an_unavailable_back_end_is_status_3(self):
        if has_gpu():
            self.skipTest("CUDA works here")
        self.assert_refused(["run", "--backend", "cuda"], "unavailable.*(driver|toolkit|GPU)", status=3)

    def test_a_failed_allocation_gets_one_message(self):
        done = run("run", "--backend", "cpu", "--size", "16000x16000",
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (900 << 20, 900 << 20)))
        self.assertEqual(done.returncode, 3)
        self.assertRegex(done.stderr, r"^warpglass: .*no memory left.*\n$")

    def test_without_a_display_the_job_runs_headless(self):
        done = run(*SMALL)
        self.assertEqual(done.returncode, 0)
        self.assertIn("no display", done.stderr)
        self.assertRegex(done.stdout, "(?s)textbook.*Correct.*SIMD")
        self.assert_refused([*SMALL, "--screenshot", self.folder / "s.png"], "no display", status=3)


if __name__ == "__main__":
    unittest.main()
