"""Whole programs as learners write them."""

HEAD = ("#include <cstdio>\n"
        "__global__ void fill(int* data, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) data[i] = i; }\n"
        "__global__ void twice(const int* in, int* out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = 2 * in[i]; }\n")


def program(body: str, top: str = "") -> str:
    """`top` is line 4, and `body` starts on line 6. It has the buffers `a` and `b`, of 64 ints, and the host array `h`."""
    return (f"{HEAD}{top}\nint main(int argc, char** argv) {{ int *a, *b, h[64] = {{}}; cudaMalloc(&a, 256); cudaMalloc(&b, 256);\n{body}\n"
            "cudaFree(a); cudaFree(b); }\n")


STREAMS = "cudaStream_t s, t; cudaStreamCreate(&s); cudaStreamCreate(&t); cudaEvent_t e; cudaEventCreate(&e);"
PINNED = "int* p; cudaMallocHost(&p, 256); fill<<<1, 64>>>(a, 64);"
SHOW_B = 'cudaMemcpy(h, b, 256, cudaMemcpyDeviceToHost); printf("%d", h[63]);'
LARGE = "int n = 1 << 24, *big; cudaMalloc(&big, 4 * n);"

# Each passes with no finding, and prints this, as an H100 does.
RIGHT: dict[str, tuple[str, str]] = {
    "streams_in_order": (program(STREAMS + """int* p; cudaMallocHost(&p, 256);
        fill<<<1, 64, 0, s>>>(a, 64); cudaEventRecord(e, s); cudaStreamWaitEvent(t, e);
        twice<<<1, 32, 0, s>>>(a, b, 32); twice<<<1, 32, 0, t>>>(a + 32, b + 32, 32);
        cudaMemcpyAsync(p + 32, b + 32, 128, cudaMemcpyDeviceToHost, t); p[0] = 1; cudaStreamSynchronize(t); printf("%d ", p[63]);
        twice<<<1, 64>>>(b, a, 64); cudaFreeHost(p);""" + SHOW_B), "126 126"),
    "graph": (program(STREAMS + """cudaGraph_t g; cudaGraphExec_t x; fill<<<1, 64>>>(b, 64);
        cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); twice<<<1, 64, 0, s>>>(b, a, 64); cudaEventRecord(e, s); cudaStreamWaitEvent(t, e);
        cudaMemcpyAsync(b, a, 256, cudaMemcpyDeviceToDevice, t); cudaEventRecord(e, t); cudaStreamWaitEvent(s, e); cudaStreamEndCapture(s, &g);
        cudaGraphInstantiate(&x, g); for (int i = 0; i < 3; ++i) cudaGraphLaunch(x, s);""" + SHOW_B), "504"),
    "error_codes": (program("""cudaEvent_t e; cudaEventCreate(&e); float ms; void* p; printf("%d ", cudaSetDevice(3)); printf("%d ", cudaFree(h));
        printf("%d ", cudaMalloc(&p, 1ull << 40)); printf("%d ", cudaEventElapsedTime(&ms, e, e)); printf("%d ", cudaPeekAtLastError());
        printf("%s ", cudaGetErrorName(cudaGetLastError())); printf("%d", cudaGetLastError());"""), "101 1 2 400 400 cudaErrorInvalidResourceHandle 0"),
    "prints_come_at_the_wait": (program('hello<<<1, 1>>>(); printf("host "); cudaDeviceSynchronize(); cudaDeviceReset(); exit(0);',
                                        '__global__ void hello() { printf("device "); } struct Last { ~Last() { printf("last"); } } last;'), "host device last"),
    "grid_barrier": (program("void* args[] = {&a, &b}; cudaLaunchCooperativeKernel((void*)turn, 2, 32, args);" + SHOW_B, """#include <cooperative_groups.h>
        namespace cg = cooperative_groups;
        __device__ int rank_in(cg::thread_group group) { group.sync(); return group.thread_rank(); }
        __global__ void turn(int* a, int* b) { int i = blockIdx.x * 32 + rank_in(cg::this_thread_block()); a[i] = i + 1; cg::this_grid().sync(); b[i] = a[63 - i]; }"""), "1"),
    "libraries": (program("""float *x = (float*)a, *y = (float*)b, m[] = {1, 2, 3, 4}, r[4], one = 1, zero = 0, dot; cublasHandle_t c; cublasCreate(&c);
        cublasSetVector(4, 4, m, 1, x, 1); cublasSgemm(c, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2, &one, x, 2, x, 2, &zero, y, 2);
        cublasSgemmStridedBatched(c, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, x, 1, 1, x, 1, 1, &one, y, 1, 1, 4);
        cublasSgemv(c, CUBLAS_OP_N, 2, 2, &one, x, 2, x, 1, &one, y, 1); cublasSaxpy(c, 4, &one, x, 1, y, 1); cublasSdot(c, 4, x, 1, y, 1, &dot);
        cublasGetVector(4, 4, y, 1, r, 1); printf("%g %g %g %g %g ", r[0], r[1], r[2], r[3], dot); cublasDestroy(c);
        curandGenerator_t g; curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT); curandGenerateUniform(g, x, 4);
        cudaMemcpy(r, x, 16, cudaMemcpyDeviceToHost); printf("%d", r[0] > 0 && r[3] <= 1 && r[0] != r[3]);""", "#include <cublas_v2.h>\n#include <curand.h>"),
                  "14 27 23 45 317 1"),
    "missing_return_on_the_host": (program('helper(); printf("on");', "int helper() {}"), "on"),
    "unused_call": (program('if (argc > 5) cudaDeviceEnablePeerAccess(1, 0); printf("fine");'), "fine"),
}

# Each has this finding, on this line, with these words. They are for the interpreter alone.
FLAWED: dict[str, tuple[str, str, int, str]] = {
    "swapped_copy": (program("cudaMemcpy(h, a, 256, cudaMemcpyHostToDevice);"), "bad-copy", 6, "direction"),
    "small_host_buffer": (program("cudaMemset(a, 0, 256); cudaMemcpy(malloc(64), a, 256, cudaMemcpyDeviceToHost);"), "bad-copy", 6, "room for 64 bytes"),
    "address_of_symbol": (program("cudaMemcpyToSymbol(&table, h, 4);", "__constant__ int table[4];"), "bad-copy", 6, "without &"),
    "double_free": (program("cudaFree(a);"), "use-after-free", 7, "`a`, has been freed (line 6)"),
    "host_after_free": (program(PINNED + "cudaFreeHost(p);\np[0] = 1;"), "use-after-free", 7, "`p`"),
    "copied_short": (program("cudaMemcpy(a, h, 64, cudaMemcpyHostToDevice);\nturn<<<1, 64>>>(a, b);",
                             "__global__ void turn(int* a, int* b) { b[63 - threadIdx.x] = a[threadIdx.x]; }"), "uninitialised", 4, "(line 6) sets only 64"),
    "host_reads_early": (program(PINNED + 'cudaMemcpyAsync(p, a, 256, cudaMemcpyDeviceToHost);\nprintf("%d", p[1]); cudaFreeHost(p);'), "race", 7, "not waited"),
    "managed_early": (program('int* m; cudaMallocManaged(&m, 256); fill<<<1, 64>>>(m, 64);\nprintf("%d", m[1]); cudaFree(m);'), "race", 7, "the kernel fill"),
    "streams": (program(STREAMS + "fill<<<1, 64, 0, s>>>(a, 64);\ncudaMemcpyAsync(b, a, 4, cudaMemcpyDeviceToDevice, t);"), "race", 7, "nothing orders"),
    "unwatched_block": (program(LARGE + "far<<<n / 256, 256>>>(big); cudaFree(big);",
                                "__global__ void far(int* p) { int i = blockIdx.x * 256 + threadIdx.x; p[i == 16000001 ? 2 * i : i] = i * i / 7 % 3; }"),
                        "out-of-bounds", 4, "block 62500"),
    "sticky": (program('fill<<<1, 1>>>(nullptr, 1); printf("%d ", cudaGetLastError()); printf("%d ", cudaDeviceSynchronize()); printf("%d", cudaMemset(a, 0, 4));'),
               "crash", 2, "not there"),
    "host_crash": (program("*(volatile int*)8 = 1;"), "crash", 6, "on the host"),
    "exception": (program('throw std::runtime_error("own words");', "#include <stdexcept>"), "crash", 6, "own words"),
    "typo": (program("cudaMemcopy(a, h);"), "compile-error", 6, "cudaMemcopy"),
}
