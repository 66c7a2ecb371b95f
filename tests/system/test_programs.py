"""Whole programs on the command line."""

import csv
import json
import os
import signal
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from checking import Checking
from kernel_texts import lone
from program import BIN, ROOT, SHARED, has_gpu, run
from program_texts import FLAWED, LARGE, RIGHT, SHOW_B, program

EMULATOR = ["--backend", "emulator"]


class Programs(Checking):
    def watch(self, text, *args, status=0, **options):
        done = run("watch", "--json", self.write("main.cu", text), *args, **{"input": "", **options})
        self.assertEqual(done.returncode, status, done.stdout[:2000] + done.stderr)
        return json.loads(done.stdout)

    def test_right_programs_print_what_a_gpu_prints(self):
        rows = self.check(*[self.write(f"{name}.cu", text) for name, (text, _) in RIGHT.items()], status=0)
        for name, (_, prints) in RIGHT.items():
            with self.subTest(name):
                self.assertEqual((rows[name]["form"], rows[name]["findings"], rows[name]["prints"]), ("program", [], prints))
                self.assertNotRegex(str(rows[name]["notes"]), "differs|not run")

    def test_mistakes_get_their_line_and_the_way_out(self):
        rows = self.check(*[self.write(f"{name}.cu", case[0]) for name, case in FLAWED.items()], *EMULATOR, status=1)
        for name, (_, kind, line, words) in FLAWED.items():
            with self.subTest(name):
                first = rows[name]["findings"][0]
                self.assertEqual((first["kind"], first["line"]), (kind, line), first)
                self.assertIn(words, first["message"])
        self.assertEqual(rows["sticky"]["prints"], "0 700 700")

    def test_advice_does_not_fail_a_program(self):
        result = self.watch(program("int* kept; cudaMalloc(&kept, 8);\ncudaSetDevice(7);"), *EMULATOR)
        self.assertEqual([(each["kind"], each["line"]) for each in result["findings"]], [("leak", 6), ("ignored-error", 7)])

    def test_it_gets_its_arguments_input_folder_and_files(self):
        self.write("lib/kernels.cuh", "\n__global__ void stray(int* p) {\n  p[64] = 1;\n}\n")
        self.write("other.cpp", "int other() { return 7; }\n")
        self.write("data.txt", "5")
        text = program("""int typed, read; scanf("%d", &typed); fscanf(fopen("data.txt", "r"), "%d", &read); stray<<<1, 1>>>(a);
            printf("%s|%s|%d %d %d", argv[1], argv[2], typed, read, other()); return 4;""", '#include "lib/kernels.cuh"\nint other();')
        result = self.watch(text, "other.cpp", "--", "--json", "two words", status=1, input="12\n", cwd=self.folder)
        self.assertEqual((result["prints"], result["exit_status"]), ("--json|two words|12 5 7", 4))
        finding = result["findings"][0]
        self.assertEqual((finding["kind"], finding["file"], finding["line"]), ("out-of-bounds", "kernels.cuh", 3))
        self.assertIn("line 3 of kernels.cuh", finding["message"])

    def test_launches_and_buffers_are_listed(self):
        helper = "float* make(int n) { float* p; cudaMalloc((void**)&p, n * sizeof(float)); return p; }"
        result = self.watch(program("float* weights = make(5); cudaFree(weights);\nfill<<<dim3(2, 1), 32>>>(b, 64);" + SHOW_B, helper))
        self.assertEqual([(each["name"], each["bytes"], each["type"]) for each in result["buffers"]],
                         [("a", 256, "int"), ("b", 256, "int"), ("weights", 20, "float")])
        self.assertEqual([(each["kernel"], each["line"], each["grid"], each["block"]) for each in result["launches"]], [("fill", 7, [2, 1, 1], [32, 1, 1])])
        times = [each["gpu_us"] for each in result["launches"] + result["copies"]]
        self.assertEqual([time is not None and time > 0 for time in times], [has_gpu()] * 2)

    @unittest.skipUnless(has_gpu(), "needs a GPU")
    def test_a_gpu_gives_the_output_and_a_difference_is_told(self):
        text = program("cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); fill<<<1, 64>>>(a, 64); puts(p.name);")
        result = self.watch(text)
        self.assertEqual(result["prints"], result["device"] + "\n")
        self.assertIn("differs", result["notes"][0])
        alone = self.watch(text, "--backend", "cuda")
        self.assertEqual(([each["kind"] for each in alone["findings"]], alone["launches"][0]["kernel"]), (["unchecked"], "fill"))

    def test_a_long_loop_stays_readable(self):
        file = self.write("loop.cu", program("for (int i = 0; i < 10000; ++i) { int* t; cudaMalloc(&t, 4); fill<<<1, 64>>>(a, 64); cudaFree(t); }"))
        done = run("watch", file, input="")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("fill<<<1, 64, 0>>>, 10,000 times", done.stdout)
        self.assertLess(len(done.stdout.splitlines()), 10)

    def test_what_cannot_be_run_is_unchecked_and_named(self):
        for body, words in [("cudaDeviceEnablePeerAccess(1, 0);", "lacks cudaDeviceEnablePeerAccess (line 6)"),
                            ("void* p; cudaMalloc(&p, 20ull << 30);", "The interpreted GPU has"), ('puts("usage"); return 1;', "before it launches")]:
            self.assertIn(words, self.watch(program(body), *EMULATOR, status=3)["cause"])

    def test_a_hang_costs_that_run(self):
        self.enterContext(mock.patch.dict(os.environ, WARPGLASS_DEADLINE="1"))
        for text, line in [(program("fill<<<1, 1>>>(a, 1);\nfor (volatile int n = 1; n;) {}"), 7),
                           (program("spin<<<1, 1>>>();", "__global__ void spin() { for (volatile int n = 1; n;) {} }"), 4)]:
            result = self.watch(text, *EMULATOR, status=1)
            self.assertEqual((result["findings"][0]["kind"], result["findings"][0]["line"], len(result["launches"])), ("timeout", line, 1))

    def test_output_comes_at_once_and_ctrl_c_keeps_the_findings(self):
        file = self.write("long.cu", program(LARGE + """fill<<<1, 65>>>(a, 65);
            for (int i = 0; i < 9999; ++i) { fill<<<n / 256, 256>>>(big, n); if (i == 20) puts("going"); }"""))
        with subprocess.Popen([BIN / "warpglass", "watch", file, *EMULATOR], stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, text=True) as process:
            self.assertEqual(process.stdout.readline(), "going\n")
            process.send_signal(signal.SIGINT)
            self.assertRegex(process.stdout.read(), "(?s)out-of-bounds.*stopped before its end")
        self.assertEqual(process.returncode, 1)

    def test_a_kernel_in_a_released_form_is_still_judged_as_that(self):
        main = "int main() { k<<<1, 1>>>(nullptr, nullptr, 0, 0); }\n"
        turn = "__global__ void k(const int* in, int* out, int w, int h) { if (w > 0) out[0] = in[0]; }\n"
        rows = self.check(self.write("gray.cu", lone() + main), self.write("ints.cu", turn + main), status=0)
        self.assertEqual((rows["gray"]["form"], rows["ints"]["form"]), ("kernel", "program"))
        self.assert_refused(["run", self.folder / "ints.cu"], "whole program.*watch")
        self.assertIn("no main()", self.watch(lone(), status=1)["findings"][0]["message"])
        self.assert_refused(["watch", self.folder / "gray.cu", "1024"], "arguments go after --")

    def test_the_examples_pass(self):
        rows = self.check(ROOT / "assets" / "programs", status=0)
        self.assertEqual(len(rows), 10)
        for name, row in rows.items():
            self.assertEqual((row["form"], row["findings"]), ("program", []), name)
            self.assertNotRegex(str(row["notes"]), "status|differs", name)

    @unittest.skipUnless((SHARED / "programs").is_dir(), "needs ../shared")
    def test_the_shared_programs(self):
        rows = self.check(SHARED / "programs", *EMULATOR, status=1)
        with open(SHARED / "programs" / "manifest.tsv") as manifest:
            for case in csv.DictReader(manifest, delimiter="\t"):
                row, output = rows[Path(case["file"]).stem], (SHARED / "programs" / case["file"]).with_suffix(".out")
                self.assertEqual(row["verdict"], case["verdict"], row)
                found = {(each["kind"], str(each["line"])) for each in row["findings"]} or {("-", "-")}
                self.assertTrue(found & {(case["finding"], line) for line in case["line"].split("|")}, row)
                self.assertTrue(not output.exists() or output.read_text() == row["prints"], row)


if __name__ == "__main__":
    unittest.main()
