from numba import cuda, int32

BLOCK = 256


@cuda.jit
def tree_sum(x, total, n):
    partial = cuda.shared.array(BLOCK, int32)
    t = cuda.threadIdx.x
    i = cuda.grid(1)

    partial[t] = x[i] if i < n else 0
    cuda.syncthreads()
    step = BLOCK // 2
    while step > 0:
        if t < step:
            partial[t] += partial[t + step]
        cuda.syncthreads()
        step //= 2
    if t == 0:
        cuda.atomic.add(total, 0, partial[0])
