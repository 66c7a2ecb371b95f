import csv
import io
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path
from unittest import mock

from checking import Checking, workers
from kernel_texts import COVER, FLAWED, LONG_LOOP, RIGHT, course, lone
from program import BIN, ROOT, SHARED, has_gpu, run, run_json


class Check(Checking):
    def test_right_kernels_pass_in_every_style(self):
        for name, (text, _) in RIGHT.items():
            self.write(name + ".cu", text)
        rows = self.check(self.folder, status=0)
        self.assertEqual({name: {each["kind"] for each in row["findings"]} for name, row in rows.items()},
                         {name: advice for name, (_, advice) in RIGHT.items()})
        self.assertEqual({row["method"] for row in rows.values()}, {"warm" if has_gpu() else "emulated"})
        self.assertEqual(len(rows["plain"]["sizes"]), 5)

    def test_each_flaw_is_found_at_its_line(self):
        for name, (text, _, _) in FLAWED.items():
            self.write(name + ".cu", text)
        rows = self.check(self.folder, status=1)
        for name, (_, kind, line) in FLAWED.items():
            with self.subTest(name):
                self.assertIn((kind, line), [(each["kind"], each["line"]) for each in rows[name]["findings"]], rows[name])
        write = next(each for each in rows["no_guard"]["findings"] if "write past" in each["message"])
        self.assertEqual((write["count"], write["block_index"], write["thread_index"]), (7 * 560 + 3, [0, 19, 0], [0, 9, 0]))
        self.assertIn("Only alpha", rows["drops_alpha"]["findings"][0]["message"])

    @unittest.skipUnless((SHARED / "kernels").is_dir(), "needs ../shared")
    def test_the_shared_kernels_get_their_verdicts(self):
        rows = self.check(SHARED / "kernels", "--backend", "emulator", status=1)
        with open(SHARED / "kernels" / "manifest.tsv") as manifest:
            for case in csv.DictReader(manifest, delimiter="\t"):
                row = rows[Path(case["file"]).stem]
                self.assertEqual(row["verdict"], case["verdict"], row)
                self.assertTrue(set(case["finding"].split("|")) & ({each["kind"] for each in row["findings"]} or {"-"}), row)

    def test_a_loop_that_is_endless_only_for_wide_pictures_is_refused_before_it_runs(self):
        job = [self.write("k.cu", lone("for (volatile unsigned char n = 0; n < width; n = n + 1) {}")), "--backend", "emulator"]
        self.assertEqual([(each["kind"], each["line"]) for each in self.check(*job, status=1)["k"]["findings"]], [("timeout", 3)])
        self.assertTrue(run_json("run", *job, "--size", "200x100")["correct"])
        self.assert_refused(["run", *job, "--size", "300x100"], r"still running.*\(line 3\)")

    def test_the_emulator_screens_what_goes_to_any_back_end(self):
        self.assert_refused(["run", self.write("k.cu", lone(LONG_LOOP))], "At 40x24, a thread is still running")

    def test_copies_of_rungs_pass(self):
        for rung in ["blur/04_tiled", "stats/03_shuffle", "sort/02_radix"]:
            row = self.check(ROOT / "cuda" / "kernels" / f"{rung}.cu", "--op", rung.split("/")[0], status=0).popitem()[1]
            self.assertEqual(row["form"], "rung")

    def test_a_lone_kernel_gets_the_settings_that_it_names(self):
        file = self.write("blur.cu", lone("if (radius != 3 || sigma != 0.25f) return;", after="out[i] = in[i];")
                          .replace("int height)", "int height, float sigma, int radius)"))
        result = run_json("run", "--kernel", file, "--op", "blur", "--set", "radius=3", "--set", "sigma=0.25", "--size", "64x40")
        self.assertEqual((result["variant"], result["grid"]), ("yours", [4, 3, 1]))

    def test_prints_are_kept_out_of_the_json(self):
        file = self.write("talks.cu", course('std::cout << "{host" << std::endl;' + COVER,
                                             body='if (i == 0) printf("device %d\\n", cols); if (i < rows * cols) grey[i] = 0;'))
        self.assertEqual(self.check(file, status=1)["talks"]["prints"], "{host\ndevice 557\n")

    def test_every_study_takes_a_file(self):
        for text, grid in [(lone(), [13, 8, 1]), (course(COVER), [188, 1, 1])]:
            job = ["--kernel", self.write("k.cu", text), "--size", "200x120"]
            trace = run_json("trace", *job, "-o", self.folder / "a.gif")
            self.assertEqual((trace["grid"], len(trace["blocks"]), trace["simulated"]), (grid, grid[0] * grid[1], not has_gpu()))
            self.assertEqual(run_json("inspect", *job, "--pixel", "37,0")["sectors_read"], 4)
            self.assertIn(run_json("why", *job)["registers"], range(8, 33))
        self.assertEqual(len(run_json("sweep", "--kernel", self.write("k.cu", lone()), "--size", "64x40")["results"]), 66)

    def test_one_bad_file_costs_one_row_and_cells_stay_text(self):
        files = [self.write("=1+1,\"a\".cu", lone().encode("utf-16")), self.write("binary.cu", b"\x7fELF\0\0"), self.folder / "missing.cu",
                 self.write("$(touch x).cu", lone())]
        done = run("check", *[file.name for file in files], "--csv", cwd=self.folder)
        rows = list(csv.DictReader(io.StringIO(done.stdout)))
        self.assertEqual((done.returncode, [row["verdict"] for row in rows]), (2, ["pass", "fail", "fail", "pass"]))
        self.assertEqual(rows[0]["file"], "'=1+1,\"a\".cu")
        self.assertIn("not a text file", rows[1]["messages"])
        self.assertIn("checked 4 of 4", done.stderr)
        self.assert_refused(["check", self.scratch], "no .cu file")
        self.assert_refused(["check", files[3], "--backend", "cpu"], "not on cpu")

    def test_host_code_that_hangs_or_eats_memory_is_stopped(self):
        hangs = self.write("hangs.cu", course("for (volatile int i = 1; i;) {}"))
        with mock.patch.dict(os.environ, WARPGLASS_DEADLINE="1"):
            self.assertEqual(self.check(hangs, status=1)["hangs"]["findings"][0]["kind"], "timeout")
        eats = self.write("eats.cu", course("for (char* volatile p;;) memset(p = (char*)malloc(1 << 24), 1, 1 << 24);"))
        self.assertIn("of memory", run("run", "--kernel", eats, "--size", "64x40").stderr)

    def test_nothing_outlives_a_killed_parent(self):
        with subprocess.Popen([BIN / "warpglass", "check", self.write("k.cu", course(COVER, top='#include <regex>\n#include "utils.h"\n'))]) as parent:
            while not list(self.scratch.glob("*/debug.cu")):
                self.assertIsNone(parent.poll())
                time.sleep(0.01)
            parent.send_signal(signal.SIGKILL)
        deadline = time.monotonic() + 60
        while workers(self.scratch) and time.monotonic() < deadline:
            time.sleep(0.05)


if __name__ == "__main__":
    unittest.main()
