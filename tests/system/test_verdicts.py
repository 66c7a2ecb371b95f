"""No false verdict, and hints that name the true cause."""

import csv
import io
import os
import resource
import unittest
from pathlib import Path
from unittest import mock

from checking import Checking
from kernel_texts import COVER, GRAY, GUARD, HEAD, INDEX, course, lone
from program import SHARED, has_gpu, run

BEYOND_EMULATOR = 'int grid; asm volatile("mov.u32 %0, %%envreg3;" : "=r"(grid));'
DYNAMIC = "extern __shared__ int d[]; d[threadIdx.x] = i; if (i < rows * cols) grey[i] = .299f * rgba[i].x + .587f * rgba[i].y + .114f * rgba[i].z;"


def with_dynamic(size, before="", body=DYNAMIC):
    return course(before + COVER.replace("128>>>", f"128, {size}>>>"), body=body)


def sobel(luma="(299 * p.x + 587 * p.y + 114 * p.z) / 1000", outside="", result="min(m, 255)", byte="unsigned char"):
    return (f"__device__ int at(const uchar4* in, int x, int y, int w, int h) {{ {outside}\n"
            f"  uchar4 p = in[min(max(y, 0), h - 1) * w + min(max(x, 0), w - 1)]; {byte} v = {luma}; return v; }}\n"
            "#define A(dx, dy) at(in, x + dx, y + dy, width, height)\n"
            + lone(after="int gx = A(1,-1) + 2 * A(1,0) + A(1,1) - A(-1,-1) - 2 * A(-1,0) - A(-1,1);\n"
                         "int gy = A(-1,1) + 2 * A(0,1) + A(1,1) - A(-1,-1) - 2 * A(0,-1) - A(1,-1);\n"
                         f"int m = sqrtf(gx * gx + gy * gy) + .5f; unsigned char g = {result}; out[i] = make_uchar4(g, g, g, in[i].w);\n"))


class Verdicts(Checking):
    def check_texts(self, texts, *args, status):
        return self.check(*[self.write(name + ".cu", text) for name, text in texts.items()], *args, status=status)

    def assert_findings(self, cases, *args):
        """Each case is a text, and the kind, the line and a pattern of its first finding."""
        rows = self.check_texts({name: case[0] for name, case in cases.items()}, *args, status=1)
        for name, (_, kind, line, pattern) in cases.items():
            with self.subTest(name):
                self.assertEqual(rows[name]["verdict"], "fail")
                first = rows[name]["findings"][0]
                self.assertEqual((first["kind"], first["line"] if line else None), (kind, line), rows[name])
                self.assertRegex(first["message"], pattern)

    def test_what_was_not_run_is_unchecked_in_every_format(self):
        job = [self.write("k.cu", lone(BEYOND_EMULATOR, after="out[i] = uchar4{};")), "--backend", "emulator"]
        row = self.check(*job, status=3)["k"]
        self.assertEqual((row["verdict"], row["sizes"], row["findings"][0]["line"]), ("unchecked", [], 3))
        self.assertRegex(row["cause"], "lacks the register %envreg3.*not been run")
        self.assertRegex(run("check", *job).stdout, r"^unchecked .*\n +unchecked: The interpreter lacks")
        cells = next(csv.DictReader(io.StringIO(run("check", *job, "--csv").stdout)))
        self.assertEqual((cells["verdict"], cells["messages"]), ("unchecked", row["cause"]))

    @unittest.skipUnless(has_gpu(), "needs a GPU")
    def test_a_gpu_judges_what_the_emulator_lacks(self):
        opt_in = "cudaFuncSetAttribute(rgba_to_greyscale, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);"
        rows = self.check_texts({"right": lone(BEYOND_EMULATOR), "black": lone(BEYOND_EMULATOR, after="out[i] = uchar4{};"),
                                 "opts_in": with_dynamic(50000, opt_in), "does_not": with_dynamic(50000, body=BEYOND_EMULATOR + DYNAMIC),
                                 "bounds": lone(BEYOND_EMULATOR).replace("void k", "void __launch_bounds__(64) k"),
                                 "traps": lone(BEYOND_EMULATOR + "__trap();").replace("void k", "void broken")}, status=1)
        self.assertEqual({name for name, row in rows.items() if row["verdict"] == "pass"}, {"right", "opts_in"}, rows)
        for name, words in [("does_not", "opts in"), ("bounds", "__launch_bounds__ allows 64"), ("traps", "the kernel broken of")]:
            self.assertIn(words, rows[name]["findings"][0]["message"])

    def test_a_broken_toolchain_is_nobodys_pass_or_fail(self):
        files = [self.write("right.cu", lone()), self.write("wrong.cu", lone(after="out[i] = in[i];")), self.write("course.cu", course(COVER))]

        def assert_unchecked(pattern, which=files, **options):
            for row in self.check(*which, status=3, **options).values():
                self.assertEqual(row["verdict"], "unchecked", row)
                self.assertRegex(row["cause"], pattern)

        with mock.patch.dict(os.environ, TMPDIR=str(self.folder / "gone")):
            assert_unchecked("Cannot make the folder")
        for limit in [1000, 5000]:
            assert_unchecked("could not be built", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        for said in ["Fatal error: No space left on device", "it is a bad day"]:
            self.write("bin/as", f"#!/bin/sh\necho {said}\nexit 1\n").chmod(0o755)
            with mock.patch.dict(os.environ, COMPILER_PATH=str(self.folder / "bin")):
                assert_unchecked(r"fails on this computer.*" + said[-12:], files[2:])

    def test_a_course_file_is_not_taken_for_another_operation(self):
        file = self.write("k.cu", course(COVER))
        self.assertRegex(self.check(file, "--op", "blur", status=1)["k"]["findings"][0]["message"], "computes gray.*blur")
        self.assert_refused(["run", file, "--op", "blur"], "computes gray.*blur")

    def test_what_cuda_refuses_fails(self):
        use = "s[threadIdx.y * 16 + threadIdx.x] = i;"
        self.assert_findings({
            "shared": (lone("__shared__ volatile int s[12289];" + use), "compile-error", 3, "49,156 bytes of shared"),
            "constant": (lone("if (t[x] + u[x]) return;", top="__constant__ int t[9000];\n__constant__ int u[9000];\n"),
                         "compile-error", None, "72,000 bytes of constant"),
            "bounds": ("#define MOST 128\n" + lone().replace("void k", "void __launch_bounds__(MOST, 2) k"), "invalid-launch", 2, "allows 128"),
            "bounds_declared": ("#define SMALL __launch_bounds__(64)\n" + HEAD.replace("void k", "void SMALL k").replace(" {", ";") + lone(),
                                "invalid-launch", 3, "allows 64"),
            "own_header": (lone(top='#include "cuda_utils.h"\n'), "compile-error", 1, "cuda_utils.h"),
            "own_words": (lone('static_assert(sizeof(x) == 1, "out of memory");'), "compile-error", 3, "static assertion"),
            "dynamic": (with_dynamic(49153), "invalid-launch", 10, "opts in"),
            "both": (with_dynamic(30000, body="__shared__ volatile int s[6000]; s[threadIdx.x] = 0;" + DYNAMIC), "invalid-launch", 10, "54,000"),
        })
        self.check_texts({"shared_ok": lone("__shared__ volatile int s[12288];" + use), "dynamic_ok": with_dynamic(49152),
                          "constant_ok": lone("if (t[x]) return;", top="__constant__ int t[16384] = {0, 0};\n"),
                          "bounds_ok": lone().replace("void k", "void __launch_bounds__(256) k")}, status=0)

    def test_flat_and_smooth_pictures_are_tried(self):
        def wrong_if(condition):
            return lone(after=GRAY + f"if (i > 2 && {condition}) out[i].y ^= 64;\n")
        sums = "in[i].x + in[i].y + in[i].z + in[i - 1].x + in[i - 1].y + in[i - 1].z"
        self.assert_findings({
            "black": (wrong_if(sums + " == 0"), "wrong-value", None, "on a black picture"),
            "white": (wrong_if(sums + " == 1530"), "wrong-value", None, "on a white picture"),
            "smooth": (wrong_if("p.x == 99 && p.y == in[i - 1].y && p.y == in[i - 2].y && p.y == in[i - 3].y"), "wrong-value", None, "on a smooth picture"),
        })

    def test_pasted_characters_are_named(self):
        self.write("mine.h", "\nconst\u00a0int one = 1;\n")
        self.assert_findings({
            "in_a_header": (lone(top='#include "mine.h"\n'), "compile-error", None, r"mine\.h:2.* holds a no-break space"),
            "space": (lone("int\u00a0a = 0;"), "compile-error", 3, r"column 4 holds a no-break space \(U\+00A0\)"),
            "zero": (lone("int a = wid\u200bth;"), "compile-error", 3, "zero-width space"),
            "quote": (lone("printf(\u201chi\u201d);"), "compile-error", 3, "curly quote"),
            "semicolon": (lone("int a = 0\uff1b"), "compile-error", 3, "full-width semicolon"),
            "in_utf16": (lone("int a = x \u2013 1;").encode("utf-16"), "compile-error", 3, "dash"),
            "in_cp1252": (lone("int\u00a0a = 0;").encode("cp1252"), "compile-error", 3, "0xA0"),
            "only_in_a_comment": (lone("oops; // \u201cfine\u201d\u00a0"), "compile-error", 3, "oops"),
        })

    def test_hints_name_the_cause(self):
        signed = "char4 c = ((const char4*)in)[i]; unsigned char g = int(.299f * c.x + .587f * c.y + .114f * c.z); out[i] = make_uchar4(g, g, g, c.w);"
        narrow = "uchar4 p = in[i]; short s = 77 * p.x + 150 * p.y + 29 * p.z; unsigned char g = max(s, 0) >> 8; out[i] = make_uchar4(g, g, g, p.w);"
        self.assert_findings({
            "at_most": (lone(guard="if (x <= width && y <= height) {\n", after=GRAY + "}"), "out-of-bounds", 5, r"\(line 4\) is off by one.*< in place of <="),
            "above": (lone(guard=GUARD.replace(">=", ">")), "out-of-bounds", 5, "off by one.*>= in place of >"),
            "in_a_flag": (lone(guard="bool inside = x <= width && y <= height; if (!inside) return;\n"), "out-of-bounds", 5, "off by one"),
            "border": (lone("if (x == 0 || y == 0) return;"), "unwritten", None, "leave the border out"),
            "missing": (lone(guard="\n"), "out-of-bounds", 5, "bounds check missing"),
            "only_x": (lone(guard="if (x >= width) return;\n"), "out-of-bounds", 5, "both x and y"),
            "overlap": (HEAD + INDEX.replace("* blockDim.x", "") + GUARD + GRAY + "}", "unwritten", None, "indices overlap"),
            "no_y": (HEAD + "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= width * height) return;" + GRAY + "}",
                     "unwritten", None, r"threadIdx\.y, but the kernel never uses it"),
            "edges": (lone(after=GRAY + "if (x == 0 || y == height - 1) out[i] = p;"), "wrong-value", None, "Only pixels at the picture's edges"),
            "signed": (lone(after=signed), "wrong-value", 5, "use unsigned char"),
            "overflow": (lone(after=narrow), "wrong-value", 5, "a sum overflow"),
            "formula": (lone(after=GRAY.replace(".299f", ".099f")), "wrong-value", 5, "Check the formula"),
            "main_fault_first": (lone("if (x == 0 && y == 0 && in[1].x == 9 && width == 7) return;", after=GRAY.replace(".299f", ".099f")),
                                 "wrong-value", 5, "557x313"),
        })

    def test_hints_for_a_stencil(self):
        self.assert_findings({
            "wraps": (sobel(result="m"), "wrong-value", None, "above 255 overflows"),
            "zero_outside": (sobel(outside="if (x < 0 || y < 0 || x >= w || y >= h) return 0;"), "wrong-value", None, "edges.*clamp"),
            "signed": (sobel(byte="char"), "wrong-value", None, "use unsigned char"),
        }, "--op", "sobel")

    @unittest.skipUnless((SHARED / "cases").is_dir(), "needs ../shared")
    def test_the_shared_cases_get_their_verdicts(self):
        with open(SHARED / "cases" / "kernels" / "manifest.tsv") as manifest:
            cases = list(csv.DictReader(manifest, delimiter="\t"))
        for op in ["gray", "blur", "median"]:
            wanted = {Path(case["file"]).stem: case for case in cases if case["op"] == op}
            rows = self.check(*[SHARED / "cases" / "kernels" / f"{name}.cu" for name in wanted], "--op", op, "--backend", "emulator", status=1)
            for name, case in wanted.items():
                self.assertEqual(rows[name]["verdict"], case["verdict"], rows[name])
                self.assertTrue(set(case["finding"].split("|")) & ({each["kind"] for each in rows[name]["findings"]} or {"-"}), rows[name])


if __name__ == "__main__":
    unittest.main()
