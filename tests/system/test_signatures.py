"""How a lone kernel's parameters are bound."""

import unittest

from checking import Checking
from kernel_texts import GRAY, lone
from program import run, run_json

XY = "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
LINE = "int i = blockIdx.x * blockDim.x + threadIdx.x;\n"


def kernel(parameters, body=GRAY, width="width", height="height", top=""):
    return f"{top}__global__ void k({parameters}) {{\n{XY}if (x >= {width} || y >= {height}) return;\nint i = y * {width} + x;\n{body}}}\n"


def from_bytes(step):
    return f"unsigned char g = .299f * in[{step} * i] + .587f * in[{step} * i + 1] + .114f * in[{step} * i + 2];\n"


# Each is a right gray, and its binding must say these words.
GRAYS = {
    "output_first": (kernel("uchar4* out, const uchar4* in, int width, int height"), "out is the output (RGBA); in is the input"),
    "only_names_tell": (kernel("uchar4* dst, uchar4* src, int w, int h", "auto in = src; auto out = dst;" + GRAY, "w", "h"), "dst is the output"),
    "sizes_first": (kernel("int width, int height, const uchar4* __restrict__ in, uchar4* __restrict__ out"), "width is the width"),
    "rows_first": (kernel("const uchar4* in, uchar4* out, size_t numRows, size_t numCols", GRAY, "numCols", "numRows"), "numRows is the height"),
    "x_runs_over_rows": ("__global__ void k(const uchar4* in, uchar4* out, int rows, int cols) {\n" + XY
                         + "if (x >= rows || y >= cols) return;\nint i = x * cols + y;\n" + GRAY + "}\n", "x runs over the rows"),
    "three_to_one": (kernel("unsigned char* out, unsigned char* in, int width, int height", from_bytes(3) + "out[i] = g;"),
                     "(one gray byte a pixel); in is the input (three bytes"),
    "three_to_three": (kernel("const uint8_t in[], uint8_t out[], int width, int height",
                              from_bytes(3) + "out[3 * i] = out[3 * i + 1] = out[3 * i + 2] = g;", top="#include <stdint.h>\n"), "output (three bytes"),
    "four_to_one": (kernel("const uchar4* in, unsigned char* out, int width, int height",
                           "out[i] = .299f * in[i].x + .587f * in[i].y + .114f * in[i].z;"), "one gray byte"),
    "uchar3": (kernel("const uchar3* in, uchar3* out, int width, int height",
                      "unsigned char g = .299f * in[i].x + .587f * in[i].y + .114f * in[i].z; out[i] = {g, g, g};"), "input (three bytes"),
    "channels": (kernel("const unsigned char* in, unsigned char* out, int width, int height, int channels",
                        from_bytes("channels") + "out[i] = g;"), "channels is 3"),
    "in_one_line": ("__global__ void k(const uchar4* in, uchar4* out, int n) {\n" + LINE + "if (i >= n) return;\n" + GRAY + "}\n",
                    "n is the number of pixels"),
    "template_type": (kernel("const T* in, T* out, int width, int height", top="template <typename T>\n"), "k<uchar4>"),
    "template_default": (kernel("const uchar4* in, uchar4* out, int width, int height", top="template <int TILE = 16> "), "k<>"),
    "template_in_use": (kernel("const uchar4* in, uchar4* out, int width, int height", top="template <int TILE> ")
                        + "template __global__ void k<8>(const uchar4*, uchar4*, int, int);\n", "k<8>"),
    "typedef": (kernel("const pixel* in, pixel* out, int width, int height", top="typedef uchar4 pixel;\n"), "input (RGBA)"),
}

# Each runs, and a note says what is in doubt and how to settle it.
DOUBTS = {
    "nameless_pointers": (kernel("uchar4* a, uchar4* b, int width, int height", "auto in = b; auto out = a;" + GRAY), "make b const"),
    "nameless_sizes": (kernel("const uchar4* in, uchar4* out, int u, int v", GRAY, "u", "v"), "call them width and height"),
    "swapped_names": (kernel("const uchar4* in, uchar4* out, int rows, int cols", GRAY, "rows", "cols"), "swap the two names"),
}

# None may be run as gray.
MISFITS = {
    "floats": ("__global__ void add(const float* a, float* b, int width, int height) { b[0] = a[0]; }", r"a is a const float ?\*"),
    "three_pointers": ("__global__ void add(float* a, float* b, float* c, int n) { c[0] = a[0] + b[0]; }", "3 pointers"),
    "in_place": ("__global__ void k(uchar4* picture, int width, int height) { picture[0].x += 1; }", "1 pointer"),
    "no_size": ("__global__ void k(const uchar4* in, uchar4* out) { *out = *in; }", "width and height"),
    "extra": (lone().replace("int height", "int height, float angle"), "nothing to give to angle.*filter"),
    "open_template": ("template <int TILE> " + lone(), "template parameter TILE"),
}


class Signatures(Checking):
    def check_all(self, cases, *args, status):
        return self.check(*[self.write(f"{name}.cu", text) for name, (text, _) in cases.items()], *args, status=status)

    def test_parameters_are_bound_by_type_and_name(self):
        rows = self.check_all(GRAYS, status=0)
        for name, (_, words) in GRAYS.items():
            self.assertIn(words, rows[name]["binding"], name)
            self.assertNotIn("settle", " ".join(rows[name]["notes"]), name)

    def test_a_doubt_comes_with_the_way_to_settle_it(self):
        rows = self.check_all(DOUBTS, status=0)
        for name, (_, words) in DOUBTS.items():
            self.assertIn(words, " ".join(rows[name]["notes"]), name)

    def test_a_kernel_that_fits_no_form_is_not_run(self):
        rows = self.check_all(MISFITS, status=1)
        for name, (_, pattern) in MISFITS.items():
            self.assertEqual(([each["kind"] for each in rows[name]["findings"]], rows[name]["sizes"]), (["compile-error"], []), name)
            self.assertRegex(rows[name]["findings"][0]["message"], pattern)

    def test_narrow_pixels_are_still_checked(self):
        head = "const unsigned char* in, unsigned char* out, int width, int height"
        cases = {"weights": (kernel(head, from_bytes(3).replace(".299", ".21") + "out[i] = g;"), "wrong-value"),
                 "unguarded": (kernel(head, from_bytes(3) + "out[i] = g;").replace("x >= width || y >= height", "false"), "out-of-bounds"),
                 "no_blue": (kernel(head, from_bytes(3) + "out[3 * i] = out[3 * i + 1] = g;"), "unwritten")}
        rows = self.check_all(cases, status=1)
        for name, (_, kind) in cases.items():
            self.assertIn(kind, [each["kind"] for each in rows[name]["findings"]], rows[name])

    def test_lone_kernels_yield_numbers(self):
        square = "__global__ void square(float* d_out, float* d_in, int n) {\n" + LINE + "if (i < n) d_out[i] = d_in[i] * d_in[i];\n}\n"
        file = self.write("square.cu", square)
        self.assertEqual(run_json("run", file, "--op", "square", "--set", "n=5")["cells"], [0, 1, 4, 9, 16])
        self.check(file, "--op", "square", status=0)
        row = self.check(self.write("k.cu", square.replace("if (i < n) ", "")), "--op", "square", status=1)["k"]
        self.assertEqual((row["findings"][0]["kind"], row["findings"][0]["line"]), ("out-of-bounds", 3))
        pi = ("__global__ void pi(double* sum, int n) {\n" + LINE
              + "double x = (i + 0.5) / n;\nif (i < n) atomicAdd(sum, 4 / (1 + x * x) / n);\n}\n")
        self.assertTrue(run_json("run", self.write("pi.cu", pi), "--op", "pi", "--set", "n=5000")["correct"])

    def test_with_no_operation_named_an_extra_parameter_makes_a_filter(self):
        file = self.write("k.cu", MISFITS["extra"][0])
        self.assertEqual(run_json("run", file, "--size", "40x30")["op"], "filter")
        self.assertIn("runs as a filter", run("run", file, "--size", "40x30").stderr)
        self.assert_refused(["run", file, "--op", "gray"], "nothing to give to angle")


if __name__ == "__main__":
    unittest.main()
