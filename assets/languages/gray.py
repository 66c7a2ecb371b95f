# Numba compiles a Python function into a kernel.
from numba import cuda, float32

# A bare 0.299 would be a double, which most GPUs are slow at.
RED, GREEN, BLUE = float32(0.299), float32(0.587), float32(0.114)


@cuda.jit
def gray(src, dst):
    x, y = cuda.grid(2)
    if y < src.shape[0] and x < src.shape[1]:
        r, g, b, alpha = src[y, x]
        level = RED * r + GREEN * g + BLUE * b
        dst[y, x, 0] = dst[y, x, 1] = dst[y, x, 2] = level
        dst[y, x, 3] = alpha
