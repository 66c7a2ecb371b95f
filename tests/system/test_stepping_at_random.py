"""Seeded kernels, stepped through beside a model of each thread. WARPGLASS_TEST_KERNELS sets how many."""

import os
import random
import unittest

from checking import Checking
from program import run_json

NAMES = "abcd"


class Kernel:
    """Each statement is a line of CUDA and a line of Python. The Python notes the values after each assignment."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.cuda = ["__global__ void mix(const uchar4* in, uchar4* out, int width, int height) {", "unsigned t = threadIdx.x, used = 0;"]
        self.python = []
        self.assignments = set()
        for number, name in enumerate(NAMES):
            self.add(f"unsigned {name} = t + {number}; used += {name};", f"{name} = t + {number}", 0)
        self.block(12, 0, False)
        self.cuda += ["out[t].x = used;", "}"]

    def add(self, cuda, python, depth):
        self.cuda.append(cuda)
        self.python.append("  " * depth + python)

    def value(self):
        return self.random.choice([*NAMES, *NAMES, "t", str(self.random.randrange(9))])

    def condition(self):
        return f"({self.random.choice(NAMES)} + t) % {self.random.randrange(2, 5)} == 0"

    def assign(self, depth):
        name, x, y, test = self.random.choice(NAMES), self.value(), self.value(), self.condition()
        cuda, python = self.random.choice([(x, x), (f"({x} * 3 + {y}) % 1000",) * 2, (f"{test} ? {x} : {y}", f"{x} if {test} else {y}")])
        if cuda == name:
            cuda = python = f"{name} + 1"
        # Even a debug build leaves out a value that is never used.
        self.add(f"{name} = {cuda}; used += {name};", f"{name} = {python}; seen.append(({len(self.cuda) + 1}, [a, b, c, d]))", depth)
        self.assignments.add(len(self.cuda))

    def block(self, statements, depth, in_loop):
        for _ in range(statements):
            kind, test = self.random.randrange(9 if depth < 3 else 5), self.condition()
            if kind < 5:
                self.assign(depth)
            elif kind == 5 and in_loop:
                jump = self.random.choice(["break", "continue"])
                self.add(f"if ({test}) {jump};", f"if {test}: {jump}", depth)
            elif kind < 8:
                self.add(f"if ({test}) {{", f"if {test}:", depth)
                self.block(2, depth + 1, in_loop)
                if kind == 7:
                    self.add("} else {", "else:", depth)
                    self.block(2, depth + 1, in_loop)
                self.cuda.append("}")
            else:
                self.add(f"for (int i{depth} = 0; i{depth} < t % 3 + 1; ++i{depth}) {{", "for _ in range(t % 3 + 1):", depth)
                self.block(3, depth + 1, True)
                self.cuda.append("}")

    def thread(self, t):
        seen = []
        exec("\n".join(self.python), {"t": t, "seen": seen})
        return seen


class AtRandom(Checking):
    def test_every_lane_has_the_lines_and_the_values_of_its_thread(self):
        for seed in range(int(os.environ.get("WARPGLASS_TEST_KERNELS", 20))):
            kernel = Kernel(seed)
            text = "\n".join(kernel.cuda)
            steps = run_json("step", self.write("mix.cu", text), "--op", "filter", "--size", "32x1", "--block", 32, "--backend", "emulator")["steps"]
            with self.subTest(seed=seed):
                for lane in range(12):
                    own = [step for step in steps if step["active"] >> lane & 1 and step["line"] in kernel.assignments]
                    self.assertEqual([(step["line"], [step["values"][name][lane] for name in NAMES]) for step in own], kernel.thread(lane), f"lane {lane} of\n{text}")


if __name__ == "__main__":
    unittest.main()
