"""The array operations on the command line, held against NumPy and SciPy."""

import gzip
import re
import shutil
import unittest

import numpy as np
import scipy.io
import scipy.sparse
import scipy.special
from checking import Checking
from PIL import Image
from program import ROOT, has_gpu, run, run_json

RANDOM = np.random.default_rng(1)
NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")


def diffused(u, steps):
    for _ in range(steps):
        edged = np.pad(u, 1, mode="edge")
        u = u + 0.2 * (edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:] - 4 * u)
    return u


class WithArrays(Checking):
    def save(self, name, array):
        np.save(self.folder / name, array)
        return f"--input={name}={self.folder / name}.npy"

    def output(self, op, *flags):
        result = run_json("run", "--op", op, *flags, "--repeat", 1, "-o", self.folder / "out.npy")
        out = np.load(self.folder / "out.npy")
        self.assertEqual(list(out.shape), result["shape"])
        return out


class Results(WithArrays):
    def test_each_operation_computes_what_numpy_does(self):
        a, b = RANDOM.normal(size=(37, 21)).astype("f4"), RANDOM.normal(size=(21, 50)).astype("f4")
        x, whole = RANDOM.random(1001, "f4"), RANDOM.integers(-2**31, 2**31, 1001, "i4")
        cases = [("add", {"a": x, "b": x[::-1]}, x + x[::-1]),
                 ("reduce", {"x": x}, x.sum(keepdims=True)),
                 ("scan", {"x": whole}, whole.cumsum(dtype="i4")),
                 ("histogram", {"x": whole.astype("u1")}, np.bincount(whole.astype("u1"), minlength=256).astype("i4")),
                 ("matmul", {"a": a, "b": b}, a @ b),
                 ("matmul-half", {"a": a, "b": b}, a.astype("f2").astype("f4") @ b.astype("f2").astype("f4")),
                 ("softmax", {"x": 100 + a}, scipy.special.softmax((100 + a).astype("f8"), axis=1).astype("f4")),
                 ("heat", {"x": a}, diffused(a, 64))]
        for op, inputs, wanted in cases:
            with self.subTest(op):
                out = self.output(op, *[self.save(name, array) for name, array in inputs.items()])
                self.assertEqual(out.dtype, wanted.dtype)
                np.testing.assert_allclose(out, wanted, rtol=1e-5 if wanted.dtype == "f4" else 0, atol=1e-5)

    def test_the_seeded_matrix_is_the_laplacian(self):
        line = scipy.sparse.diags([-1, 2, -1], [-1, 0, 1], (9, 9))
        x = RANDOM.random(81, "f4")
        np.testing.assert_allclose(self.output("spmv", self.save("x", x), "--set", "n=9"), scipy.sparse.kronsum(line, line) @ x, atol=1e-5)
        self.assert_refused(["run", "--op", "spmv", self.save("x", x)], "x has 81 numbers.*65,536 columns")

    def test_heat_starts_from_the_pictures_luma(self):
        pixels = RANDOM.integers(0, 256, (20, 30, 3), "u1")
        Image.fromarray(pixels).save(self.folder / "in.png")
        np.testing.assert_allclose(self.output("heat", self.folder / "in.png", "--set", "steps=3"), diffused(pixels @ [299, 587, 114] // 1000, 3), atol=1e-3)

    def test_sides_follow_n_or_the_files(self):
        self.assertEqual(run_json("run", "--op", "matmul", "--set", "n=20", "--set", "k=3", "--repeat", 1)["settings"], {"n": 20, "m": 20, "k": 3})
        self.assertEqual(self.output("matmul", self.save("b", np.ones((3, 9000), "f4")), "--set", "m=2").shape, (2, 9000))
        self.assert_refused(["run", "--op", "matmul", self.save("a", np.ones((4, 5))), "--set", "k=6"], "k=6 does not fit a = a.npy")
        self.assert_refused(["run", "--op", "matmul", self.save("a", np.ones((4, 5))), self.save("b", np.ones((6, 2)))], "a is 4 x 5.*b is 6 x 2.*same k")
        self.assert_refused(["run", "--op", "matmul", "--set", "n=2000", "--backend", "emulator", "--variant", "textbook"], "too slow")

    def test_each_trap_is_wrong_and_its_unwritten_cells_are_saved_as_nan(self):
        for op, trap in [("reduce", "no-barrier"), ("scan", "one-barrier"), ("matmul", "one-barrier")]:
            result = run_json("run", "--op", op, "--variant", trap, "--set", "n=200", "--backend", "emulator", "--repeat", 1, status=1)
            self.assertGreater(result["wrong"], 0)
        run_json("run", "--op", "add", "--variant", "textbook", "--set", "n=300", "--grid", 1, "-o", self.folder / "out.npy", status=1)
        self.assertEqual(np.isnan(np.load(self.folder / "out.npy")).sum(), 44)

    def test_a_race_that_does_no_harm_is_still_named(self):
        done = run("run", "--op", "reduce", "--variant", "no-barrier", "--set", "n=1", "--repeat", 1)
        self.assertEqual((done.returncode, "right by chance" in done.stdout), (0, True))

    def test_the_hopper_rung_runs_or_says_what_it_needs(self):
        done = run("run", "--op", "matmul-half", "--variant", "wgmma", "--set", "n=100")
        if has_gpu() and re.search("H[12]00", str(run_json("info")["backends"])):
            self.assertEqual(done.returncode, 0, done.stderr)
        else:
            self.assertIn("compute capability 9.0", done.stderr)
            self.assertNotEqual(run_json("run", "--op", "matmul-half", "--set", "n=20", "--repeat", 1)["variant"], "wgmma")

    def test_a_lab_keeps_its_arrays(self):
        x = RANDOM.integers(0, 9, 700)
        self.assertEqual(run("record", "--op", "scan", "--variant", "three-passes", self.save("x", x), "-o", self.folder / "a.wglab").returncode, 0)
        (self.folder / "x.npy").unlink()
        self.assertEqual(run_json("run", self.folder / "a.wglab", "--variant", "textbook")["cells"], list(x.cumsum()))


class Files(WithArrays):
    def test_every_way_that_numpy_saves_a_matrix_gives_the_same(self):
        a = RANDOM.integers(-8, 8, (5, 7)) / 4
        identity = self.save("b", np.eye(7))
        for name, array in {"doubles": a, "halves": a.astype("f2"), "big-endian": a.astype(">f4"), "by columns": np.asfortranarray(a)}.items():
            np.testing.assert_array_equal(self.output("matmul", self.save("a", array), identity), a, name)
        for version in [(2, 0), (3, 0)]:
            with open(self.folder / "a.npy", "wb") as file:
                np.lib.format.write_array(file, a, version)
            np.testing.assert_array_equal(self.output("matmul", f"--input=a={self.folder}/a.npy", identity), a)

    def test_rounding_is_reported(self):
        self.assertIn("rounded to 32-bit", run("run", "--op", "reduce", self.save("x", np.array([0.1]))).stderr)
        self.assertEqual(run("run", "--op", "reduce", self.save("x", np.array([0.5]))).stderr, "")

    def test_a_wrong_array_is_refused_with_the_cause(self):
        for op, array, cause in [("reduce", np.arange(4), "holds int64.*float32"), ("scan", np.ones(4), "holds float64.*int32"),
                                 ("reduce", np.ones(4, "c8"), "complex64"), ("reduce", np.array(["a"]), "text"),
                                 ("reduce", np.array([{}]), "Python objects"), ("reduce", np.zeros(2, "f4,f4"), "named fields"),
                                 ("reduce", np.ones((2, 3)), "2 x 3.*one axis"), ("reduce", np.float32(1), "single number"),
                                 ("softmax", np.ones((2, 3, 4)), "2 x 3 x 4.*two axes"), ("reduce", np.ones(0), "empty"),
                                 ("reduce", np.array([1, 1e300]), "cell 1 is 1e.300"), ("histogram", np.array([3, 256]), "cell 1 is 256"),
                                 ("scan", np.array([2**31]), "does not fit"), ("softmax", np.ones((70_000, 1), "f2"), "65,535 rows")]:
            with self.subTest(cause):
                self.assert_refused(["run", "--op", op, self.save("x", array)], "x.npy.*" + cause)

    def test_a_damaged_or_foreign_file_is_refused(self):
        flag = self.save("x", np.ones(100, "f4"))
        whole = (self.folder / "x.npy").read_bytes()
        np.savez(self.folder / "many", x=np.ones(3))
        for data, cause in [(whole[:-10], "97 of its 100"), (whole[:40], "cut short"), (whole[:7], "cut short"), (whole * 2, "after its array"),
                            (whole.replace(b"(100,)", b"(1x0,)"), "shape"), (whole.replace(b"(100,), }      ", b"(999999999,), }"), "may have"),
                            ((self.folder / "many.npz").read_bytes(), "savez"), (b"1,2,3\n", "not a NumPy"), (b"", "empty")]:
            with self.subTest(cause):
                (self.folder / "x.npy").write_bytes(data)
                self.assert_refused(["run", "--op", "reduce", flag], cause)

    def test_mistaken_flags_are_refused(self):
        flag = self.save("x", np.ones(3))
        for flags, cause in [([flag], "gray takes no arrays"), (["--op", "add", flag], 'no input "x".*a and b'), (["--input", "x"], "NAME=FILE"),
                             (["--op", "reduce", flag, flag], "twice"), ([self.folder / "x.npy"], "--input"),
                             (["--op", "reduce", "-o", self.folder / "out.png"], r"\.npy"),
                             (["--op", "reduce", flag, "-o", self.folder / "x.npy"], "overwrite the input")]:
            self.assert_refused(["run", *flags], cause)

    def test_every_way_that_scipy_saves_a_matrix_gives_its_product(self):
        general = scipy.sparse.random(40, 40, 0.1, random_state=1)
        x = RANDOM.random(40, "f4")
        for name, (matrix, options) in {
                "general": (general, {}), "symmetric": (general + general.T, {}), "skew-symmetric": (general - general.T, {}),
                "pattern": (general.sign(), {"field": "pattern"}), "integer": ((general * 9).astype(int), {}), "array": (general.toarray(), {}),
                "array real symmetric": ((general + general.T).toarray(), {}), "array real skew": ((general - general.T).toarray(), {}),
                "7 40": (general.tocsr()[:7], {}), "40 40 0": (scipy.sparse.coo_matrix((40, 40)), {})}.items():
            with self.subTest(name):
                scipy.io.mmwrite(self.folder / "a.mtx", matrix, **options)
                self.assertIn(name, (self.folder / "a.mtx").read_text())
                np.testing.assert_allclose(self.output("spmv", f"--input=a={self.folder}/a.mtx", self.save("x", x)), matrix @ x, atol=1e-5)

    def test_a_typed_matrix_is_read_or_refused(self):
        head = "%%MatrixMarket matrix coordinate real general\n"
        flags = [f"--input=a={self.folder}/a.mtx", self.save("x", np.array([1.0, 10]))]
        self.write("a.mtx", ("\ufeff" + head.upper() + "% a note\n\n 2\t2  3\n2 1 +2.5D0\n1 2 3\n2 1 .5 \n\n").replace("\n", "\r\n").encode())
        self.assertEqual(list(self.output("spmv", *flags)), [30, 3])
        for text, cause in [(head + "2 2 2\n1 1 1\n", "1 of its 2"), (head + "2 2 1\n1 1", "cut short in line 3"), (head, "size is missing"),
                            (head + "2 2 1\n0 1 1\n", "row in line 3 is 0"), (head + "2 2 1\n1 3 1\n", "column in line 3"),
                            (head + "2 2 1\n1 1 1,5\n", '"1,5" in line 3'), (head + "2 2 1\n1 1 1\n2 2 1\n", "line 4"),
                            (head + "2 2 1\n1 1 1e60\n", "does not fit"), (head.replace("real", "complex"), "complex"),
                            (head.replace("general", "symmetric") + "2 3 0\n", "symmetric"), (head + "3 3 0\n", "same columns"),
                            (head + "2 2 999999999999\n", "number of entries"), (gzip.compress(head.encode()), "gzip")]:
            with self.subTest(cause):
                self.write("a.mtx", text)
                self.assert_refused(["run", "--op", "spmv", *flags], cause)


class Studies(WithArrays):
    def test_the_inspector_knows_what_a_products_thread_and_block_read(self):
        flags = ["inspect", "--op", "matmul", "--set", "n=96", "--pixel", "40,70", "--variant"]
        self.assertEqual(run_json(*flags, "coalesced")["reads"], {"a": {"by_thread": 96, "by_block": 8 * 96}, "b": {"by_thread": 96, "by_block": 32 * 96}})
        self.assertEqual(run_json(*flags, "tiled")["reads"]["a"], {"by_thread": 3, "by_block": 32 * 96})

    def test_a_long_array_is_inspected_by_index(self):
        for op in ["add", "histogram"]:
            found = run_json("inspect", "--op", op, "--variant", "textbook", "--set", "n=100000", "--pixel", "99000,0")
            self.assertEqual((found["block_index"][0], found["thread_index"][0]), divmod(99000, 256))

    def test_the_estimate_ranks_the_products_and_ignores_a_wait_for_other_blocks(self):
        def estimate(op, variant, n):
            return run_json("why", "--op", op, "--variant", variant, "--set", f"n={n}", "--backend", "emulator")["estimated_us"]
        times = [estimate("matmul", variant, 512) for variant in ["textbook", "coalesced", "tiled"]]
        self.assertEqual(times, sorted(times, reverse=True))
        self.assertLess(estimate("scan", "look-back", 1 << 22), estimate("scan", "three-passes", 1 << 22))

    def test_a_reduction_is_stepped_and_its_scaling_varies_n(self):
        steps = run_json("step", "--op", "reduce", "--variant", "sequential", "--set", "n=32", "--block", 32)["steps"]
        self.assertLessEqual({32, 16, 8, 4, 2}, {step["values"]["count"][0] for step in steps if "count" in step["values"]})
        sizes = run_json("scaling", "--op", "reduce", "--variant", "coarsened")["sizes"]
        self.assertGreater(sizes[-1]["cpu_plain_us"], 1000 * sizes[0]["cpu_plain_us"])

    @unittest.skipUnless(NVCC, "needs nvcc")
    def test_an_exported_rung_gives_the_labs_result(self):
        for op, variant in [("spmv", "merge-path"), ("matmul-half", "pipelined"), ("histogram", "banked")]:
            flags = ["--op", op, "--variant", variant, "--set", "n=40"]
            self.assertEqual(run("export", *flags, "-o", self.folder / "a.cu").returncode, 0)
            printed = [float(line.split()[-1]) for line in run_json("watch", self.folder / "a.cu")["prints"].splitlines()[1:]]
            out = self.output(op, *flags[2:]).ravel()
            np.testing.assert_allclose(printed, [*out[:8], out[-1]], atol=1e-4)


class UsersKernels(WithArrays):
    def verdict(self, op, text, status):
        return self.check(self.write("k.cu", text), "--op", op, status=status)["k"]

    def product(self, head, indices, sums="K"):
        return f"""__global__ void product({head}) {{
          int {indices[0]} = blockIdx.x * blockDim.x + threadIdx.x, {indices[1]} = blockIdx.y * blockDim.y + threadIdx.y;
          if (row >= M || col >= N) return;
          float sum = 0;
          for (int i = 0; i < {sums}; ++i) sum += A[row * K + i] * B[i * N + col];
          C[row * N + col] = sum;
        }}"""

    def test_a_product_binds_as_people_write_it(self):
        self.verdict("matmul", self.product("int M, int N, int K, const float* A, const float* B, float* C", ["row", "col"]), 0)
        self.verdict("matmul", self.product("float* C, float* B, float* A, int M, int K, int N", ["col", "row"]), 0)
        self.verdict("matmul", "#define M W\n#define N W\n#define K W\n" + self.product("float* A, float* B, float* C, int W", ["col", "row"]), 0)

    def test_a_read_past_one_input_names_it(self):
        found = self.verdict("matmul", self.product("float* A, float* B, float* C, int M, int N, int K", ["col", "row"], "K + 1"), 1)["findings"]
        self.assertTrue(any(each["kind"] == "out-of-bounds" and "input `a`" in each["message"] for each in found), found)

    def test_a_product_that_is_right_only_for_squares_fails(self):
        found = self.verdict("matmul", self.product("float* A, float* B, float* C, int M, int N, int K", ["col", "row"], "min(K, M)"), 1)["findings"]
        self.assertIn("m = 21", found[0]["message"])

    def test_a_step_of_heat_is_launched_for_each_step(self):
        self.verdict("heat", """__global__ void step(const float* u, float* next, int w, int h) {
          int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * w + x;
          if (x < w && y < h) next[i] = 0.2f * (u[i] + u[i - (x > 0)] + u[i + (x < w - 1)] + u[i - (y > 0) * w] + u[i + (y < h - 1) * w]);
        }""", 0)

    def test_a_histogram_without_atomics_is_a_race(self):
        text = "__global__ void count(const unsigned char* x, unsigned* bins, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) %s; }"
        self.verdict("histogram", text % "atomicAdd(&bins[x[i]], 1)", 0)
        self.assertIn("race", [each["kind"] for each in self.verdict("histogram", text % "++bins[x[i]]", 1)["findings"]])

    def test_copies_of_rungs_pass_and_copies_of_traps_are_races(self):
        for rung in ["scan/04_look_back", "spmv/03_merge_path", "matmul/60_one_barrier"]:
            is_trap = "/60" in rung
            row = self.check(ROOT / "cuda" / "kernels" / f"{rung}.cu", "--op", rung.split("/")[0], status=int(is_trap)).popitem()[1]
            self.assertEqual("race" in [each["kind"] for each in row["findings"]], is_trap)


if __name__ == "__main__":
    unittest.main()
