"""`warpglass step`, `code` and the estimates."""

import json
import os
import re
import subprocess
import unittest
from unittest import mock

from checking import Checking
from program import ROOT, has_gpu, run, run_json
from step_texts import BROKEN, CONSTRUCTS, TREE, line_of, with_main

SMALL = ["--size", "96x64"]


def on_line(record, text, mark):
    return [step for step in record["steps"] if step["line"] == line_of(text, mark)]


class Stepping(Checking):
    def step(self, text, *args, status=0):
        done = run("step", self.write("main.cu", text), "--json", *args)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def test_a_tree_halves_its_lanes_and_its_values_follow(self):
        record = self.step(TREE, "--block-index", 1)
        self.assertEqual([step["active"] for step in on_line(record, TREE, "ADD")], [2**lanes - 1 for lanes in (32, 16, 8, 4, 2, 1)])
        self.assertEqual([step["values"]["s"][0] for step in on_line(record, TREE, "FOR")], [32, 16, 8, 4, 2, 1, 0])
        self.assertEqual([(step["active"], step["barrier"]) for step in on_line(record, TREE, "BARRIER")], [(2**32 - 1, True)] * 6)
        others = on_line(record, TREE, "OTHER")
        self.assertEqual(others[0]["values"]["other"], list(range(96, 128)))
        self.assertEqual(others[-1]["values"]["other"][0], sum(range(65, 128, 2)))
        self.assertEqual([list(record["steps"][0]["values"]), list(record["steps"][-1]["values"])], [["in", "out", "t"]] * 2)

    def test_a_loops_head_does_not_pass_for_the_line_that_wrote_a_value(self):
        lines = run("step", self.write("main.cu", CONSTRUCTS), "--", "two").stdout.splitlines()
        self.assertEqual({before.split("//")[-1] for before, line in zip(lines[7:], lines[8:]) if line.strip().startswith("limit =")}, {"LIMIT"})

    def test_a_later_launch_has_the_memory_that_the_earlier_left(self):
        record = self.step(TREE, "--launch", 1, "--warp", 0)
        self.assertEqual(on_line(record, TREE, "OTHER")[-1]["values"]["other"][0], sum(range(64, 128)) + sum(range(192, 256)))
        self.assertEqual(record["steps"][0]["values"]["in"][0], "out")
        second = self.step(TREE, "--warp", 1)
        self.assertEqual((second["steps"][0]["values"]["t"], on_line(second, TREE, "ADD")), (list(range(32, 64)), []))

    def test_types_loops_calls_and_scopes(self):
        record = self.step(CONSTRUCTS, "--", "two", "three")
        values = on_line(record, CONSTRUCTS, "TYPES")[0]["values"]
        self.assertEqual([values[name][5] for name in ("odd", "pair.low", "pair.high", "table[1]", "table[2]", "own", "big", "inverse")],
                         [1, -5, 1.25, 8, 0, "in+5", -5 * 2**40, 0.2])
        self.assertEqual((values["inverse"][0], values["t"][19:21], "total" in values), ("inf", [19, None], False))
        self.assertEqual([step["active"] & 15 for step in on_line(record, CONSTRUCTS, "LOOP")], [0b1111, 0b1110, 0b1100, 0b1000])
        self.assertEqual([step["values"]["limit"][0] for step in on_line(record, CONSTRUCTS, "LIMIT")], [2, 1, 0, -1])
        self.assertEqual(sum(step["active"] for step in on_line(record, CONSTRUCTS, "BREAK")), 2**20 - 1)
        self.assertEqual([(step["values"]["n"][3], step["values"]["rest"][3]) for step in on_line(record, CONSTRUCTS, "REST")], [(2, 1), (3, 2)])
        (call,) = on_line(record, CONSTRUCTS, "CALL")
        self.assertEqual((call["active"], call["values"]["product"][:4]), (2**20 - 1, [1, 1, 2, 6]))
        self.assertEqual(on_line(record, CONSTRUCTS, "PUT")[0]["values"]["total"][:4], [2, 2, 4, 12])
        self.assertEqual([on_line(record, CONSTRUCTS, mark)[0]["values"]["t"][3] for mark in ("INNER", "END")], [100, 3])

    def test_what_the_compilers_debug_information_gets_wrong_is_put_right(self):
        self.write("tools.cuh", "__device__ int twice(int v) {\n  return 2 * v;\n}\n")
        text = with_main("""#include <cooperative_groups.h>
#include "tools.cuh"
__global__ void pick(int* out) {
  auto block = cooperative_groups::this_thread_block();
  int t = threadIdx.x, low = t - 2, high = t + 20;
  bool late = t > 1; //LATE
  int either = late + low < 0 ? high : low; //EITHER
  int table[3] = {1, 2, 3}; //TABLE
  block.sync(); //SYNC
  out[t] = twice(either) + late + low + high + table[t % 3]; //END
}""", "pick<<<1, 4>>>(out);")
        record = self.step(text)
        lines = [(step["file"], step["line"], step["barrier"]) for step in record["steps"]]
        self.assertEqual(lines[lines.index((None, line_of(text, "LATE"), False)):][:6],
                         [(None, line_of(text, mark), mark == "SYNC") for mark in ("LATE", "EITHER", "TABLE", "SYNC")] + [("tools.cuh", 2, False), (None, line_of(text, "END"), False)])
        self.assertEqual(on_line(record, text, "LATE")[0]["values"]["late"][:4], [0, 0, 1, 1])
        values = {name: lanes[:4] for name, lanes in on_line(record, text, "END")[0]["values"].items()}
        self.assertEqual([values[name] for name in ("low", "high", "either")], [[-2, -1, 0, 1], [20, 21, 22, 23], [20, 21, 0, 1]])
        self.assertEqual([name for name in values if name.startswith("block")], [])

    def test_a_fault_or_an_endless_loop_ends_the_record_and_says_so(self):
        record = self.step(BROKEN, status=1)
        self.assertEqual((record["steps"][-1]["line"], record["steps"][-1]["values"]["place"][4:6]), (line_of(BROKEN, "WRITE"), ["out+4", "null"]))
        self.assertIn("touches memory that is not there", record["end"])
        done = run("step", self.folder / "main.cu", "--", "endless")
        self.assertRegex(done.stdout.splitlines()[-1], rf"ends after [\d,]+ steps, at line {line_of(BROKEN, 'SPIN')}.*full")

    def test_a_rung_opens_at_a_pixel_and_gives_the_pictures_values(self):
        job = ["--variant", "textbook", *SMALL, "--pixel", "37,21"]
        record, seen = run_json("step", *job), run_json("inspect", *job)
        self.assertEqual((record["block_index"], record["warp"]), (seen["block_index"], seen["warp"]))
        values = {name: lanes[seen["lane"]] for step in record["steps"] for name, lanes in step["values"].items()}
        self.assertEqual([values["x"], values["y"], values["width"]], [37, 21, 96])
        self.assertIn(seen["input"][:3], [[values[name[:-1] + part] for part in "xyz"] for name in values if name.endswith(".x")])

    def test_a_kernel_without_buffers_and_one_built_by_clang(self):
        hello = '#include <cstdio>\n__global__ void hello() {\n  int t = 3 * threadIdx.x;\n  printf("%d", t);\n}\nint main() { hello<<<1, 2>>>(); cudaDeviceSynchronize(); }\n'
        self.assertEqual([(step["line"], step["values"]["t"][1]) for step in self.step(hello)["steps"]][:2], [(3, 3), (4, 3)])
        with mock.patch.dict(os.environ, CUDACXX="none"):
            steps = run_json("step", "--variant", "textbook", *SMALL, "--block-index", "2,1")["steps"]
            self.assertIn(list(range(32, 48)) * 2, [step["values"].get("x") for step in steps])
            listing = run_json("code", *SMALL)
            self.assertEqual((listing["registers"], listing["sass"], "ld.global" in listing["ptx"]), (None, None, True))
            self.assertIn("warpglass setup --disassembler", listing["sass_reason"])

    def test_what_is_not_there_is_refused(self):
        main = self.write("main.cu", TREE)
        self.assert_refused(["step", main, "--launch", 2], "no launch 2: the program makes 2")
        self.assert_refused(["step", main, "--block-index", "0,1"], r"no block \(0, 1, 0\) in a grid of 4")
        self.assert_refused(["step", main, "--warp", 2], "no warp 2: a block of 64 has 2 warps")
        self.assert_refused(["step", "--block-index", "1x2"], "--block-index")
        self.assert_refused(["step", "--backend", "cpu"], "no blocks or threads")
        self.assert_refused(["code", *SMALL, "--launch", 1], "no launch 1")
        self.assert_refused(["code", *SMALL, "--", "stray"], "for a whole program")


class Code(Checking):
    def test_each_line_has_its_costs_and_its_instructions(self):
        listing = run_json("code", "--op", "transpose", "--variant", "tiled", "--size", "128x64")
        source = (ROOT / "cuda/kernels/transpose/02_tiled.cu").read_text().splitlines()
        (conflicted,) = [line for line in listing["lines"] if line["conflict_ways"] > 1]
        self.assertEqual((conflicted["conflict_ways"], sum(line["sectors"] for line in listing["lines"])), (32, 2 * 128 * 64 // 8))
        self.assertIn("tile[", source[conflicted["line"] - 1])
        for name, load in (("ptx", "ld.shared"), ("sass", "LDS")):
            lines = {line for text, line in zip(listing[name].splitlines(), listing[name + "_lines"], strict=True) if load in text}
            self.assertEqual(lines, {conflicted["line"]}, name)

    def test_idle_lanes_and_the_model(self):
        main = self.write("main.cu", TREE)
        new, old = run_json("code", main), run_json("code", main, "--gpu", "t4")
        costs = {line["line"]: line for line in new["lines"]}
        self.assertEqual((costs[line_of(TREE, "LOAD")]["idle_lanes"], costs[line_of(TREE, "LOAD")]["sectors"]), (0, 32))
        self.assertAlmostEqual(costs[line_of(TREE, "ADD")]["idle_lanes"], 1 - 63 / (6 * 32), delta=0.005)
        self.assertEqual((old["architecture"], old["ptx"] == new["ptx"], old["sass"] == new["sass"]), (75, True, False))

    def test_registers_and_spills_are_the_assemblers(self):
        main = self.write("main.cu", with_main("""__global__ void __launch_bounds__(1024, 2) wide(const int* in, int* out) {
            int v[64];
            _Pragma("unroll") for (int i = 0; i < 64; ++i) v[i] = in[threadIdx.x + i];
            for (int k = 0; k < in[3]; ++k) { _Pragma("unroll") for (int i = 0; i < 64; ++i) v[i] = v[i] * v[(i + 7) % 64] + k; }
            _Pragma("unroll") for (int i = 0; i < 64; ++i) out[threadIdx.x * 64 + i] = v[i]; }""", "wide<<<1, 4>>>(in, out);"))
        compiler = run_json("info")["compiler"]
        log = subprocess.run([compiler["nvcc"], "-ccbin", compiler["host_compiler"], "-arch=sm_90", "-cubin", "-Xptxas=-v", main, "-o", self.folder / "cubin"],
                             capture_output=True, text=True, check=True).stderr
        listing = run_json("code", main, "--gpu", "h100")
        self.assertEqual([listing["registers"], listing["spilled_bytes"]], [int(re.search(rf"(\d+) {words}", log)[1]) for words in ("registers", "bytes spill stores")])
        self.assertGreater(listing["spilled_bytes"], 0)
        self.assertEqual(run_json("why", main, "--gpu", "h100")["registers"], listing["registers"])


class Estimates(Checking):
    def test_rungs_and_shapes_rank_as_on_a_gpu(self):
        job = ["--backend", "emulator", "--size", "1024x512", "--repeat", 1]
        times = {row["variant"]: row["estimated_us"] for row in run_json("bench", "--op", "transpose", *job)["results"]}
        self.assertEqual(sorted(["padded", "tiled", "textbook"], key=times.get), ["padded", "tiled", "textbook"])
        sweep = run_json("sweep", "--variant", "textbook", "--backend", "emulator", "--size", "256x128", "--repeat", 1)
        shapes = {tuple(row["block"][:2]): row["estimated_us"] for row in sweep["results"]}
        self.assertEqual(sweep["estimated_best"]["estimated_us"], min(shapes.values()))
        self.assertGreater(shapes[1, 1], 2 * shapes[32, 8])

    def test_an_estimate_is_labelled_and_follows_the_model(self):
        job = ["why", "--backend", "emulator", "--size", "1920x1080"]
        fast, slow = run_json(*job), run_json(*job, "--gpu", "t4")
        self.assertEqual((fast["kernel_us"], fast["estimate_checked"], slow["estimate_checked"], slow["limit"]), (None, True, False, "memory"))
        self.assertGreater(slow["estimated_us"], 4 * fast["estimated_us"])
        self.assertRegex(run(*job, "--gpu", "t4").stdout, "Estimate for Tesla T4, not checked against one, cold: ≈")

    def test_a_slow_first_block_is_not_missed(self):
        main = self.write("main.cu", with_main("""__global__ void skew(int* out) {
            float x = threadIdx.x;
            if (blockIdx.x == 0) for (int i = 0; i < 200000; ++i) x = x * 1.0001f + 0.5f;
            if (x == 0.25f) *out = 1; }""", "skew<<<20000, 128>>>(out);"))
        why = run_json("why", main)
        self.assertTrue(why["sampled_blocks"] < 20000 and why["estimated_us"] > 300 and "longest block" in why["bottleneck"], why)

    @unittest.skipUnless(has_gpu(), "needs a GPU")
    def test_a_measured_time_has_its_empty_launch_and_no_estimate(self):
        result = run_json("run", "--size", "3840x2160")
        self.assertEqual((result["estimated_us"], 0 < result["empty_launch_us"] < result["kernel_us"]), (None, True))
        why = run_json("why", "--op", "transpose", "--variant", "tiled", "--size", "3840x2160")
        self.assertEqual((why["simulated"], why["limit"], why["empty_launch_us"] > 0), (False, "l1-cache", True))


if __name__ == "__main__":
    unittest.main()
