"""Kernels that only a GPU's own semantics judge rightly, with NVIDIA's compiler and with clang."""

import os
import unittest
from unittest import mock

from checking import Checking
from kernel_texts import COVER, FLAWED, GRAY, RIGHT, course, lone
from program import ROOT, has_gpu, run_json

T = "int t = threadIdx.y * 16 + threadIdx.x; "
FIRST_BLOCKS = "blockIdx.x < 3 && blockIdx.y == 0"
TAKE = "while (atomicCAS(&lock, 0, 1) != 0) {} "
COUNTERS = "__device__ int lock, total; "
COPY = T + "__shared__ int s[256]; __pipeline_memcpy_async(s + t, in, 4); __pipeline_commit(); "
TENSOR = ("#include <mma.h>\nusing namespace nvcuda::wmma;\n", T + """__shared__ __align__(32) half m[256]; __shared__ __align__(32) float d[256];
    m[t] = t % 16 == t / 16 ? 2 : 0; __syncthreads();
    if (t < 32 && blockIdx.x + blockIdx.y == 0) { fragment<matrix_a, 16, 16, 16, half, row_major> a; fragment<matrix_b, 16, 16, 16, half, col_major> b;
      fragment<accumulator, 16, 16, 16, float> c; fill_fragment(c, 1.f); load_matrix_sync(a, m, 16); load_matrix_sync(b, m, 16);
      mma_sync(c, a, b, c); store_matrix_sync(d, c, 16, mem_row_major); __syncwarp(); if (d[17] != 5 || d[18] != 1) return; }""")


def unless(condition: str, before: str = "", top: str = "") -> str:
    """Its pixels stay unwritten unless the condition holds."""
    return lone(f"{before} if (!({condition})) return;", top=top)


# With either compiler.
SOUND = {
    "casts": unless("(unsigned)(-1.f * width) == 0 && (int)(1e10f * width) == 0x7FFFFFFF"),
    "dot": unless("__dp4a(0xFF * (width > 0), 1, 0) == -1"),
    "recursion": unless("down(x % 5) == x % 5", top="__device__ __noinline__ int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } "),
    "lock": lone(f"if ({FIRST_BLOCKS}) {{ {TAKE} __threadfence(); total = total + 1; __threadfence(); atomicExch(&lock, 0); }}", top=COUNTERS),
    "last_block": lone(T + f"__shared__ bool last; if ({FIRST_BLOCKS}) {{ part[blockIdx.x][t] = t; __threadfence(); __syncthreads(); "
                       "if (t == 0) last = atomicInc(&arrived, 2) == 2; __syncthreads(); if (last) total[t] = part[0][255 - t] + part[1][t]; }",
                       top="__device__ int part[3][256], total[256]; __device__ unsigned arrived; "),
    "counts_blocks": lone("if (threadIdx.x + threadIdx.y == 0 && atomicInc(&arrived, gridDim.x * gridDim.y - 1) >= gridDim.x * gridDim.y) return;",
                          top="__device__ unsigned arrived; "),
    "retrying": lone("if (y == 0) { int seen = total, was; do { was = seen; seen = atomicCAS(&total, was, max(was, x)); } while (seen != was); }", top=COUNTERS),
    "padding": lone(T + "struct P { char a; int b; }; __shared__ P s[256]; P q; q.a = 1; q.b = 2; s[t] = q; __syncthreads(); P r = s[t ^ 1]; if (r.a + r.b != 3) return;"),
    "discarded": lone(T + "__shared__ float s[256]; if (x < width) s[t] = 1; float root = sqrtf(s[t] * 4); if (x < width && root != 2) return;"),
    "own_array": unless("sum == 10", "int a[5], sum = 0; for (int k = 0; k < 5; ++k) a[(k + x) % 5] = k; for (int v : a) sum += v;"),
    "mathematics": unless("fabsf(expf(logf(x + 1.f)) - x - 1) < .01f && fabsf(sinf(x) * sinf(x) + powf(cosf(x), 2.f) - 1) < .001f"),
    "shuffles": unless("v == 496", T + "int v = t % 32; for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);"),
    "heap": lone("if (i == 0) { int* p = new int[3]; p[2] = 1; int kept = p[2]; delete[] p; if (kept != 1) return; }"),
    "opts_in": course("cudaFuncSetAttribute(rgba_to_greyscale, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000); " + COVER.replace("128>>>", "128, 50000>>>")),
}
SOUND_WITH_NVIDIA = {
    "shift": unless("shifted == 0", "volatile int far = 32; volatile unsigned shifted = 1u << far;"),
    "halves": unless("__half2float(__hfma(__int2half_rn(x % 9), __float2half(.5f), __float2half(1))) == x % 9 * .5f + 1", top="#include <cuda_fp16.h>\n"),
    "groups": unless("cg::reduce(cg::tiled_partition<8>(cg::this_thread_block()), 1, cg::plus<int>()) == 8",
                     top="#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\nnamespace cg = cooperative_groups;\n"),
    "virtual": unless("(x % 2 ? (A*)&b : &a)->f() == x % 2", "A a; B b;",
                      "struct A { __device__ virtual int f() { return 0; } }; struct B : A { __device__ int f() override { return 1; } }; "),
    "tensor_cores": lone(TENSOR[1], top=TENSOR[0]),
    "copy": unless("s[t ^ 32] == *(const int*)in", COPY + "__pipeline_wait_prior(0); __syncthreads();", "#include <cuda_pipeline.h>\n"),
}

# The kind, the line and a pattern of a finding that each must have.
FAULTY = {
    "variable": (lone("int n; n += x; if (n == -1) return;"), "uninitialised", 3, "own `n`"),
    "one_branch": (lone("float scale; if (x > 0) scale = 1;", after=GRAY.replace("g = ", "g = scale * ")), "uninitialised", 5, "own `scale`"),
    "member": (lone(after="uchar4 q; q.x = q.y = q.z = 0; out[i] = q;\n"), "uninitialised", 5, "own `q`"),
    "array": (lone("int a[4]; a[0] = 1; if (a[x % 4] == -1) return;"), "uninitialised", 3, "own `a`"),
    "bins": (lone("__shared__ int bins[4]; atomicAdd(&bins[x % 4], 1); __syncthreads(); if (bins[0] == -1) return;"), "uninitialised", 3, "shared `bins`"),
    "printed": (lone('__shared__ int s[2]; if (i == 0) printf("%d", s[1]);'), "uninitialised", 3, "shared `s`"),
    "short_copy": (course("uchar4* own; cudaMalloc(&own, 4 * rows * cols); cudaMemcpy(own, h, rows * cols, cudaMemcpyHostToDevice); "
                          + COVER.replace("(d,", "(own,")), "uninitialised", 6, "Device memory is not zero"),
    "own_overrun": (lone("int a[4] = {}, b[4] = {}; a[x % 5] = b[x % 4];"), "out-of-bounds", 3, "past the end of the thread's own `a`"),
    "fixed_overrun": (lone("int a[4] = {}, b[4] = {}; a[4] = b[x % 4];"), "out-of-bounds", 3, "write past the end of the thread's own `a`"),
    "second_tile": (lone(T + "__shared__ int a[255], b[256]; b[t] = t; __syncthreads(); a[t] = t;"), "out-of-bounds", 3, "shared `a`"),
    "constant": (lone("if (w[x % 4] == 9) return;", top="__constant__ int w[3], v[3]; "), "out-of-bounds", 3, "constant `w`"),
    "device_array": (lone("atomicAdd(&counts[x % 4 - 1], 1);", top="__device__ int counts[3]; "), "out-of-bounds", 3, "before the start of the __device__ `counts`"),
    "read_first": (lone(T + "if (blockIdx.x + blockIdx.y == 0) { if (t == 255) total = total + 1; else if (total == -1) return; }", top=COUNTERS), "race", 3, "`total`"),
    "no_fences": (lone(f"if ({FIRST_BLOCKS}) {{ {TAKE} total = total + 1; atomicExch(&lock, 0); }}", top=COUNTERS), "race", 3, "`total`"),
    "fence_alone": (lone(f"if ({FIRST_BLOCKS} && threadIdx.x + threadIdx.y == 0) {{ total = total + 1; __threadfence(); }}", top=COUNTERS), "race", 3, "`total`"),
    "assertion": (lone("assert(x != 7);", top="#include <assert.h>\n"), "crash", 4, "assertion `x != 7` fails in thread .7, 0."),
    "too_deep": (lone("if (down(width) == 1) return;", top="__device__ int down(int n) { return n == 0 ? 0 : down(n | 1) * 3 + down(n - 1); } "), "crash", 1, "recurses too deeply"),
    "huge_array": (lone("volatile char big[1 << 20]; big[i % 999] = 1;"), "invalid-launch", 1, "512 KiB"),
    "huge_launch": (course("rgba_to_greyscale<<<1 << 30, 1024>>>(d, grey, rows, cols);"), "timeout", 10, "could freeze"),
    "long_copy": (course("cudaMemcpy(grey, h, 4 * rows * cols, cudaMemcpyHostToDevice); " + COVER), "bad-copy", 10, "destination has room for"),
    "host_reads": (course(COVER + " if (*(volatile unsigned char*)grey == 7) return;"), "crash", 10, "host touches device memory"),
    "undefined": (course("void later(); later(); " + COVER), "compile-error", 10, r"later\(\) is declared, but never defined"),
}
FAULTY_WITH_NVIDIA = {
    "no_wait": (lone(COPY + "__syncthreads(); if (s[t] == 12345) return;", top="#include <cuda_pipeline.h>\n"), "race", 4, "asynchronous copy"),
}

# No sample lies on the edge between two texels, where the last bit of a coordinate would decide.
SAMPLES = course("""float host[5][8], *pixels; size_t pitch; cudaTextureObject_t texture;
  for (int n = 0; n < 40; ++n) host[n / 8][n % 8] = n * n % 17;
  cudaMallocPitch(&pixels, &pitch, 32, 5); cudaMemcpy2D(pixels, pitch, host, 32, 32, 5, cudaMemcpyHostToDevice);
  cudaResourceDesc resource{cudaResourceTypePitch2D}; resource.res.pitch2D = {pixels, cudaCreateChannelDesc<float>(), 8, 5, pitch};
  for (int way = 0; way < 16 && cols == 557; ++way) {
    cudaTextureDesc how{}; how.addressMode[0] = how.addressMode[1] = cudaTextureAddressMode(way % 4);
    how.filterMode = cudaTextureFilterMode(way / 4 % 2); how.normalizedCoords = way / 8;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    sample<<<1, 24>>>(texture, way / 8 ? 8 : 1, way / 8 ? 5 : 1);
  } """ + COVER, top='#include "utils.h"\n__global__ void sample(cudaTextureObject_t t, float w, float h) {\n'
    'printf("%.3f ", tex2D<float>(t, (threadIdx.x * .8125f - 5.28125f) / w, (threadIdx.x * 5 % 24 * .4375f - 2.03125f) / h)); }\n')


class Interpreter(Checking):
    def check_texts(self, texts, *args, status):
        return self.check(*[self.write(name + ".cu", text) for name, text in texts.items()], *args, status=status)

    def assert_verdicts(self, sound, faulty):
        self.check_texts(sound, status=0)
        # Nothing that is meant to go wrong goes to a GPU.
        rows = self.check_texts({name: case[0] for name, case in faulty.items()}, "--backend", "emulator", status=1)
        for name, (_, kind, line, pattern) in faulty.items():
            with self.subTest(name):
                found = [each["message"] for each in rows[name]["findings"] if (each["kind"], each["line"]) == (kind, line)]
                self.assertRegex(" ".join(found), pattern, rows[name])

    def without_toolkit(self):
        self.enterContext(mock.patch.dict(os.environ, CUDACXX="none"))
        self.assertIsNone(run_json("info")["compiler"]["nvcc"])

    def test_nvidias_compiler(self):
        if run_json("info")["compiler"]["nvcc"] is None:
            self.skipTest("needs a CUDA compiler")
        self.assert_verdicts(SOUND | SOUND_WITH_NVIDIA, FAULTY | FAULTY_WITH_NVIDIA)
        row = self.check_texts({"k": course("cudaGraph_t graph; cudaGraphCreate(&graph, 0); " + COVER)}, "--backend", "emulator", status=3)["k"]
        self.assertIn("lacks cudaGraphCreate (line 10)", row["cause"])

    @unittest.skipIf(has_gpu(), "a GPU takes NVIDIA's compiler")
    def test_clang_judges_the_three_forms(self):
        self.without_toolkit()
        right = {name: RIGHT[name][0] for name in ["standard_library", "with_a_main", "course_as_visual_studio_saves_it", "course_through_a_buffer"]}
        flawed = {name: (*FLAWED[name], ".") for name in ["read_before_guard", "typo", "course_block_grows", "barrier_gone_round"]}
        self.assert_verdicts(SOUND | right, FAULTY | flawed)
        row = self.check(ROOT / "cuda" / "kernels" / "blur" / "02_constant.cu", "--op", "blur", "--set", "radius=1", status=0)["02_constant"]
        self.assertIn("clang has built it", " ".join(row["notes"]))
        self.assertIn("warpglass setup", self.check_texts({"k": SOUND_WITH_NVIDIA["halves"]}, status=3)["k"]["cause"])

    @unittest.skipUnless(has_gpu(), "needs a GPU")
    def test_textures_are_sampled_as_the_gpu_does(self):
        file = self.write("k.cu", SAMPLES)
        ours, theirs = [self.check(file, "--backend", backend, status=0)["k"]["prints"].split() for backend in ["emulator", "cuda"]]
        self.assertEqual(len(theirs), 16 * 24)
        # The hardware also rounds the weights' products to eight bits.
        self.assertEqual([(n, a, b) for n, (a, b) in enumerate(zip(ours, theirs)) if abs(float(a) - float(b)) > 16 / 256], [])


if __name__ == "__main__":
    unittest.main()
