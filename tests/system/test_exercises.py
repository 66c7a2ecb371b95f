"""Setting, grading and solving exercises."""

import csv
import io
import json
import shutil
import unittest
import zipfile

from checking import Checking
from driver import WithWindow
from program import ROOT, run, run_json

BUILT_IN = ROOT / "assets/exercises"
FIXTURES = ROOT / "tests/fixtures"
SCALE = FIXTURES / "exercise-1"
KERNEL = """__global__ void scale(const float* x, float* y, int rows, int cols, float gain) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  int i = row * cols + col;
  y[i] = gain * x[i] + 1;
}
"""
HOST = """void solve(const float* x, float* y, int rows, int cols, float gain) {
  scale<<<dim3((cols + 63) / 64, rows), 64>>>(x, y, rows, cols, gain);
}
"""
NUMBA = """from numba import cuda, float32

@cuda.jit
def scale(x, y, gain):
    col, row = cuda.grid(2)
    if row < x.shape[0] and col < x.shape[1]:
        y[row, col] = gain * x[row, col] + float32(1)
"""


class BuiltIn(unittest.TestCase):
    def test_each_solution_passes_and_each_starter_and_mistake_fails(self):
        folders = sorted(path.parent for path in BUILT_IN.glob("*/exercise.toml"))
        self.assertGreaterEqual(len(folders), 24)
        self.assertEqual([each["name"] for each in run_json("exercise", "--list")["exercises"]], [each.name[3:] for each in folders])
        for folder in folders:
            with self.subTest(folder.name):
                files = {each["file"]: each for each in run_json("exercise", folder, "--verify")["exercises"][0]["files"]}
                self.assertEqual([files[name]["verdict"] for name in ("solution.cu", "starter.cu", "mistake.cu")], ["pass", "fail", "fail"])
                self.assertNotIn("compile-error", str(files))


class Grading(Checking):
    def copy(self, old="", new="", file="exercise.toml"):
        folder = shutil.copytree(SCALE, self.folder / "mine", dirs_exist_ok=True)
        self.assertIn(old, (folder / file).read_text())
        (folder / file).write_text((folder / file).read_text().replace(old, new, 1))
        return folder

    def test_a_class(self):
        expected = {
            "kernel.cu": (KERNEL, 3.5, None),
            "host.cu": (KERNEL + HOST, 3.5, None),
            "numba.py": (NUMBA, 3.5, None),
            "fixed_gain.cu": (KERNEL.replace("gain * x", "0.5f * x"), 1, "wrong-value"),
            "reads_twice.cu": (KERNEL.replace("gain * x[i]", "gain * (x[i] + x[i]) / 2"), 0, "over-limit"),
            "by_columns.cu": (KERNEL.replace("row * cols + col", "col * rows + row"), 1, "over-limit"),
            "adds_to_unset.cu": (KERNEL.replace("y[i] =", "y[i] +="), 0, "uninitialised"),
            "no_guard.cu": (KERNEL.replace("return;", "{}"), 0, "out-of-bounds"),
            "atomic_read.cu": (KERNEL.replace("const ", "").replace("x[i] + 1", "x[i] + 1 + 0 * atomicAdd(&x[i], 0)"), 0, "over-limit"),
            "numba_alias.py": (NUMBA.replace("cuda,", "cuda as cu,").replace("cuda.", "cu."), 3.5, None),
            "numba_call.py": (NUMBA.replace("@cuda.jit\n", "") + "kernel = cuda.jit(scale)\n", 3.5, None),
            "numba_plain.py": (NUMBA.replace("@cuda.jit\n", ""), 0, "compile-error"),
            "integers.cu": (KERNEL.replace("float* y", "int* y"), 0, "compile-error"),
            "=<i>typo.cu": (KERNEL.replace("+ 1;", "+ 1"), 0, "compile-error"),
        }
        with zipfile.ZipFile(self.folder / "class.zip", "w") as archive:
            for name, (text, _, _) in expected.items():
                archive.writestr(name, text)
        rows = self.check(self.folder / "class.zip", "--exercise", SCALE, "-o", self.folder / "feedback", status=1)
        for name, (_, score, kind) in expected.items():
            with self.subTest(name):
                row = rows[name.rsplit(".", 1)[0]]
                self.assertEqual((row["score"], row["max_score"]), (score, 3.5))
                kinds = [each["kind"] for each in row["findings"]]
                self.assertIn(kind, kinds or [None])
        self.assertEqual(rows["kernel"]["cases"][1]["counts"]["global-reads"], 9 * 64)
        self.assertRegex(rows["fixed_gain"]["findings"][0]["message"], r"In case 2 .* of the 576 cells are wrong\. y\[0\]\[0\] is")
        results = [json.loads(path.read_text()) for path in (self.folder / "feedback").glob("*/results.json")]
        self.assertEqual(sorted(each["score"] for each in results), sorted(score for _, score, _ in expected.values()))
        self.assertTrue(all(each["score"] == sum(test["score"] for test in each["tests"]) for each in results))
        pages = "".join(path.read_text() for path in (self.folder / "feedback").glob("*/feedback.html"))
        self.assertEqual([text in pages for text in ("Read each cell once.", "Scale &#60;b&#62;&#38; shift", "<i>typo")], [True, True, False])

    def test_a_student_with_the_same_family_name_gets_a_row(self):
        self.write("class/li_wei.cu", KERNEL + KERNEL.replace("scale", "debug"))
        self.write("class/li_na.cpp", KERNEL)
        rows = self.check(self.folder / "class", "--exercise", SCALE, status=3)
        self.assertEqual(rows["li_na"]["verdict"], "unchecked")
        self.assertIn("Only the last of them, debug, was run", str(rows["li_wei"]["notes"]))

    def test_two_outputs_of_doubles_and_reads_in_cells(self):
        self.write("two/exercise.toml", """format = 1
            title = "Two"
            task = "Write half of the red into s, and half of the green into d."
            cases = [{ n = 256 }]
            launch = { block = [64], grid = ["n / 64"] }
            arguments = [
              { name = "p", type = "rgba8", shape = [1, "n"], role = "input" },
              { name = "s", type = "float64", shape = ["n"], role = "output" },
              { name = "d", type = "float64", shape = ["n"], role = "output" },
              { name = "n", type = "int32" },
            ]
            limits = [{ what = "global-reads", at_most = "n" }]""")
        self.write("two/reference.cpp", "void reference(const uchar4* p, double* s, double* d, int n) {"
                                        "for (int i = 0; i < n; ++i) s[i] = 0.5 * p[i].x, d[i] = 0.5 * p[i].y; }")
        right = ("__global__ void k(const uchar4* p, double* s, double* d, int n) {\nint i = blockIdx.x * 64 + threadIdx.x;\n"
                 "s[i] = 0.5 * p[i].x;\nd[i] = 0.5 * p[i].y;\n}")
        wide = "uint4 four = ((const uint4*)p)[i / 4]; if (four.x + four.y + four.z + four.w == 1) return;\ns[i]"
        for name, text in {"right": right, "far": right.replace("d[i]", "s[n + i]"), "under": right.replace("s[i]", "d[i - n]"),
                           "wide": right.replace("s[i]", wide)}.items():
            self.write(f"class/{name}.cu", text)
        rows = self.check(self.folder / "class", "--exercise", self.folder / "two", status=1)
        self.assertEqual((rows["right"]["findings"], rows["right"]["cases"][0]["counts"]["global-reads"]), ([], 128))
        self.assertIn("past the end of the output `s` (line 4)", rows["far"]["findings"][0]["message"])
        self.assertIn("before the start of the output `d` (line 3)", rows["under"]["findings"][0]["message"])
        self.assertEqual(rows["wide"]["findings"][0]["kind"], "over-limit")

    def test_a_lesson_is_verified_with_its_filter_and_its_exercise(self):
        self.write("red.cu", "__global__ void red(const uchar4* in, uchar4* out, int width, int height) {"
                             "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;"
                             "if (x < width && y < height) out[y * width + x] = make_uchar4(in[y * width + x].x, 0, 0, 255); }")
        lesson = self.write("a.lesson", "warpglass lesson 2\n# T\n\n## S\nfilter: red.cu\nexercise: mine\nshow: editor picture\n\nx")
        self.copy()
        self.assertEqual(run("lesson", lesson, "--verify").returncode, 0)
        self.copy("+ 1;", "+ one;", "reference.cpp")
        self.assertRegex(run("lesson", lesson, "--verify").stderr, "step 1 is broken.*reference.cpp")

    def test_one_file_for_an_autograder(self):
        done = run("check", self.write("a.cu", KERNEL), "--exercise", SCALE / "exercise.toml", "--csv", "-o", self.folder / "out")
        row = next(csv.DictReader(io.StringIO(done.stdout)))
        self.assertEqual((done.returncode, row["score"], row["max_score"]), (0, "3.5", "3.5"))
        self.assertEqual(json.loads((self.folder / "out/results.json").read_text())["score"], 3.5)

    def test_gray_is_not_sepia_and_atomics_are_no_tree(self):
        gray = """__global__ void sepia(const uchar4* in, uchar4* out, int width, int height) {
          int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
          if (x >= width || y >= height) return;
          uchar4 p = in[y * width + x];
          unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
          out[y * width + x] = make_uchar4(g, g, g, p.w);
        }"""
        self.assertEqual(self.check(self.write("gray.cu", gray), "--exercise", "sepia", status=1)["gray"]["score"], 0)
        row = self.check(BUILT_IN / "17-tree-sum/mistake.cu", "--exercise", "tree-sum", status=1)["mistake"]
        self.assertEqual((row["score"], row["findings"][0]["kind"]), (0, "over-limit"))

    def test_a_faulty_folder_is_refused_with_its_line(self):
        for old, new, pattern in [
            ("format = 1", "format = 2", "line 1: .*version 2"), ("hints", "hint", 'line 4: .*no key "hint"'),
            ('"solve"', '"solve', "line 5: "), ("[32, 2]", "[32, 64]", "line 6: .*1,024"),
            ("ceil(cols / 32)", "cols / 32", r"line 6: .*ceil\(\)"), ("ceil(rows / 2)", "ceil(row / 2)", "line 6: .*row"),
            ("1e-5", "-1", "line 7: "), ("{ rows = 2, cols = 3 }", "{ rows = 2 }", "line .*cols"),
            ("rows = 9, cols = 64", "rows = 9000, cols = 6400", "line 9: .*64 MB"), ('"sample"', '"gone.png"', "line 11: .*gone.png"),
            ('"float32"', '"float"', "line 11: .*float32"), ('"output"', '"input"', "an input and an output"),
            ("global-reads", "reads", "line 18: .*global-reads"), ("0.9", "90", "line 19: .*share"), ("[2] }", "[3] }", "line 19: "),
        ]:
            with self.subTest(new):
                self.assert_refused(["exercise", self.copy(old, new), "--verify"], "exercise.toml.*" + pattern)
        for old, new, pattern in [("+ 1;", "+ one;", "line 2"), ("i < rows", "i <= rows", "line 2"), ("float* y", "int* y", "float")]:
            with self.subTest(new):
                self.assert_refused(["exercise", self.copy(old, new, "reference.cpp"), "--verify"], "reference.cpp.*" + pattern)
        self.assert_refused(["check", self.write("a.cu", KERNEL), "--exercise", "nothing"], "no exercise")

    def test_verify_holds_the_teachers_files_to_their_names(self):
        folder = self.copy()
        (folder / "starter.cu").write_text(KERNEL)
        (folder / "solution.cu").write_text(KERNEL.replace("+ 1;", "+ 2;"))
        done = run("exercise", folder, "--verify")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"(?s)solution.cu.*should pass.*starter.cu.*should compile and fail")


class Solving(WithWindow):
    def test_a_student_steps_into_a_mistake_mends_it_and_comes_back(self):
        window = self.start("exercise", "add-matrices")
        window.see("Not run yet")
        window.click("A hint")
        window.see("Hint 1:")
        window.click("Text")
        window.key("ctrl+a")
        window.type("__global__ void add(const int* a, const int* b, int* c, int rows, int cols) { int i = threadIdx.x + blockIdx.x * blockDim.x, "
                    "j = threadIdx.y + blockIdx.y * blockDim.y; if (i < cols && j < rows) c[j * cols + i] = a[j * cols + i] - b[j * cols + i]; }")
        window.key("ctrl+Return")
        window.see("0 of 4 points")
        window.see("c[0][0] is")
        window.click("Step into it")
        window.see("Barrier")
        window.see("writes c[0")
        self.assertFalse([word for word in window.words() if "uchar4" in word])
        work = next(self.folder.rglob("add-matrices.cu"))
        work.write_text(work.read_text().replace("] - b[", "] + b["))
        window.click("Findings")
        window.see("4 of 4 points")
        window.close()

        shutil.copy(FIXTURES / "progress-1", work.with_name("square.progress"))
        window = self.start("exercise", "add-matrices")
        window.see("4 of 4 points")
        window.click("Teach")
        window.click("The exercises")
        window.see("75%")

    def test_a_wrong_cell_leads_to_its_write_and_a_lone_kernels_tiles_keep_their_type(self):
        work = self.folder / ".state/warpglass/exercises/tiled-product.cu"
        work.parent.mkdir(parents=True)
        work.write_text((BUILT_IN / "26-tiled-product/solution.cu").read_text().replace("= sum;", "= col == 2 ? 7 : sum;"))
        window = self.start("exercise", "tiled-product")
        window.see("c[0][2] is 7")
        window.click("Step into it")
        window.see("writes c[")
        window.see("a_tile[16][16]")
        self.assertAlmostEqual(window.box("Chosen lane")[0], window.box("col in lane 2")[0], delta=4)

    def test_a_file_that_is_opened_in_an_exercise_is_graded_and_not_overwritten(self):
        mine = shutil.copy(BUILT_IN / "26-tiled-product/solution.cu", self.folder / "mine.cu")
        text = mine.read_text()
        window = self.start("exercise", "tiled-product")
        window.see("Not run yet")
        window.open(mine)
        self.assertRegex(window.see(" points"), r"(\d+) of \1 points")
        window.click("Text")
        window.type(" ")
        window.wait(lambda state: state["text"] != text)
        self.assertEqual(mine.read_text(), text)

    def test_a_version_2_lesson(self):
        lesson = FIXTURES / "version-2.lesson"
        self.assertEqual(len(run_json("lesson", lesson, "--verify")["lessons"][0]["results"]), 4)
        window = self.start("lesson", lesson, "--step", 4)
        window.click("Solve: Scale <b>& shift")
        window.see("Write gain * x + 1 into y.")


if __name__ == "__main__":
    unittest.main()
