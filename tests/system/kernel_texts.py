"""Kernels as learners write them."""

HEAD = "__global__ void k(const uchar4* in, uchar4* out, int width, int height) {\n"
INDEX = "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * width + x;\n"
GUARD = "  if (x >= width || y >= height) return;\n"
GRAY = "  uchar4 p = in[i]; unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z; out[i] = make_uchar4(g, g, g, p.w);\n"
TO_GRAY = "__device__ uchar4 gray(uchar4 p) { unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z; return {g, g, g, p.w}; }\n"


def lone(before: str = "", after: str = GRAY, guard: str = GUARD, top: str = "") -> str:
    """Without `top`, `before` is line 3, and `after` is line 5."""
    return f"{top}{HEAD}{INDEX}{before}\n{guard}{after}}}\n"


def filter_kernel(parameters: str, colour: str, top: str = "") -> str:
    """It paints every pixel in one colour."""
    return lone(after=f"  out[i] = make_uchar4({colour});\n", top=top).replace("int height", f"int height, {parameters}")


def course(launch: str, top: str = '#include "utils.h"\n', body: str = "") -> str:
    body = body or "if (i < rows * cols) grey[i] = .299f * rgba[i].x + .587f * rgba[i].y + .114f * rgba[i].z;"
    return (f"{top}__global__\nvoid rgba_to_greyscale(const uchar4* const rgba, unsigned char* const grey, int rows, int cols)\n"
            f"{{\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  {body}\n}}\n"
            "void your_rgba_to_greyscale(const uchar4* const h, uchar4* const d, unsigned char* const grey, size_t rows, size_t cols)\n"
            f"{{\n  {launch}\n  cudaDeviceSynchronize(); checkCudaErrors(cudaGetLastError());\n}}\n")


# Far too long for one thread, yet it would end within seconds if it did reach a GPU.
LONG_LOOP = "for (volatile int n = 0; i == 0 && n < 100000000; n = n + 1) {}"
COVER = "rgba_to_greyscale<<<rows * cols / 128 + 1, 128>>>(d, grey, rows, cols);"

# Each must pass, with exactly this advice.
RIGHT: dict[str, tuple[str, set[str]]] = {
    "plain": (lone(), set()),
    "helpers_and_headers": (lone(top='#include <stdio.h>\n#include <cstdint>\n#include <cuda_runtime.h>\n#include "device_launch_parameters.h"\n'
                                 + TO_GRAY + "__device__ int clamp(int a, int b) { return min(a, b); }\n",
                                 after="  out[uint32_t(clamp(i, i))] = gray(in[i]);\n"), set()),
    "standard_library": (lone(top="#include <cmath>\n#include <climits>\n", before="if (std::sqrt(4.f) > INT_MAX) return;"), set()),
    "old_attempt_left_in": (lone() + "#if 0\n" + HEAD.replace(" k(", " old(") + "}\n#endif\n", set()),
    "with_a_main": (lone() + "auto go() { k<<<1, 1>>>(nullptr, nullptr, 0, 0); return 1; }\nint use() { return go() + 1; }\nint main() { use(); }\n", set()),
    "chosen_by_the_preprocessor": ("#define V 1\n#if V == 1\n" + lone() + "#else\n" + HEAD.replace(" k(", " other(") + "}\n#endif\n", set()),
    "bytes": ("namespace mine { " + HEAD.replace("uchar4", "unsigned char").replace("int ", "size_t ") + INDEX + GUARD
              + "for (int c = 0; c < 3; ++c) out[4 * i + c] = .299f * in[4 * i] + .587f * in[4 * i + 1] + .114f * in[4 * i + 2];\n"
                "out[4 * i + 3] = in[4 * i + 3]; } }\n", set()),
    "returns_before_barrier": (lone(after="__shared__ uchar4 t[16][16]; t[threadIdx.y][threadIdx.x] = in[i]; __syncthreads();\n"
                                          "out[i] = gray(t[threadIdx.y][threadIdx.x]);", top=TO_GRAY), set()),
    "same_value_twice": (lone(guard="x = min(x, width - 1); y = min(y, height - 1); i = y * width + x;\n"), {"repeated-write"}),
    "shared_scalar": (lone("__shared__ int n, m[2]; if (threadIdx.x + threadIdx.y == 0) n = 0; __syncthreads(); atomicAdd(&n, 1);"), set()),
    "warp_barrier": (lone("__shared__ int s[256]; int t = threadIdx.y * 16 + threadIdx.x; s[t] = t; __syncwarp(); if (s[t ^ 1] < 0) return;"), set()),
    "column_of_a_tile": (lone("__shared__ volatile int s[16][32]; s[threadIdx.x][threadIdx.y] = i;"), {"bank-conflict"}),
    "doubles": (lone(after=GRAY.replace("9f", "9")), {"double-precision"}),
    "course": (course(COVER, '#include "utils.h"\n#include <thrust/device_vector.h>\n#define width cols\n'), set()),
    "course_as_visual_studio_saves_it": ("\ufeff" + course("rgba_to_greyscale << <dim3(ceil(rows * cols / 64.0), 1, 1), 64 >> > (d, grey,\n rows, cols);",
                                                           '#include "reference_calc.cpp"\n#include "../utils.h"\n#include "timer.h"\nusing namespace std;\n'
                                                           ).replace("\n", "\r\n"), set()),
    "course_one_thread_blocks": (course("rgba_to_greyscale<<<rows * cols, 1>>>(d, grey, rows, cols);"), {"idle-lanes"}),
    "course_through_a_buffer": (course("cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); unsigned char* t; checkCudaErrors(cudaMalloc(&t, rows * cols));\n"
                                       "rgba_to_greyscale<<<(rows * cols >> 10) + 1, p.maxThreadsPerBlock, 0, 0>>>(d, t, rows, cols);\n"
                                       "cudaMemcpy(grey, t, rows * cols, cudaMemcpyDeviceToDevice); cudaFree(t); cudaThreadSynchronize();"), set()),
}

# Each must fail with this finding, on this line.
FLAWED: dict[str, tuple[str, str, int | None]] = {
    "no_guard": (lone(guard="\n"), "out-of-bounds", 5),
    "read_before_guard": (lone("uchar4 early = in[i];"), "out-of-bounds", 3),
    "write_from_a_helper": (lone(top=TO_GRAY, guard="\n", after="out[i] = gray(in[min(i, width * height - 1)]);"), "out-of-bounds", 6),
    "before_the_start": (lone("if (y < height && x < width && in[i - 1].x > 300 + x) return;"), "out-of-bounds", 3),
    "small_tile": (lone("__shared__ int s[100]; s[threadIdx.y * 16 + threadIdx.x] = 1;"), "out-of-bounds", 3),
    "no_dynamic_shared": (lone("extern __shared__ int s[]; s[threadIdx.y * 16 + threadIdx.x] = 1;"), "out-of-bounds", 3),
    "harmless_race": (lone("__shared__ int last; last = i;"), "race", 3),
    "race_in_a_warp": (lone("__shared__ int s[256]; int t = threadIdx.y * 16 + threadIdx.x; s[t] = t; if (s[t ^ 1] == -7) return;"), "race", 3),
    "race_between_blocks": (lone("if (threadIdx.x + threadIdx.y == 0) const_cast<uchar4*>(in)[0].w++;"), "race", 3),
    "histogram_without_atomics": (lone("__shared__ int bins[4]; bins[x % 4] += 1;"), "race", 3),
    "barrier_gone_round": (lone("if (threadIdx.y < 8) __syncthreads();"), "divergent-barrier", 3),
    "drops_alpha": (lone(after=GRAY.replace("p.w)", "255)")), "wrong-value", 5),
    "skips_a_column": (lone("if (x == width - 1) return;"), "unwritten", 5),
    "misaligned": (lone("if (*(const int*)((const char*)in + 1) == 7) return;"), "crash", 3),
    "divides_by_zero": (lone("if (i / (x - x * (width > 0)) == -5) return;"), "crash", 3),
    "typo": (lone("int z = threadidx.x;"), "compile-error", 3),
    "wrong_parameters": ("\n__global__ void k(float* a) {}\n", "compile-error", 2),
    "course_host_pointer": (course(COVER.replace("(d,", "(h,")), "crash", 6),
    "course_rounds_down": (course(COVER.replace(" + 1", "")), "unwritten", 10),
    "course_block_grows": (course("rgba_to_greyscale<<<rows, cols>>>(d, grey, rows, cols);"), "invalid-launch", 10),
    "course_one_too_many": (course(COVER, body="if (i <= rows * cols) grey[i] = .299f * rgba[i].x + .587f * rgba[i].y + .114f * rgba[i].z;"), "out-of-bounds", 6),
    "course_host_array": (course("uchar4 mine[1] = {}; " + COVER.replace("(d,", "(mine,")), "crash", 6),
    "course_host_loop": (course("cudaMemset(grey, 0, rows * cols);"), "invalid-launch", None),
    "course_exits": (course("exit(0);"), "crash", None),
}
