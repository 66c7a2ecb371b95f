"""Kernels in Python, Fortran and PTX, as learners write them."""

NUMBA = "import math\nimport numpy as np\nfrom numba import cuda, float32\n\n"
TRITON = "import torch\nimport triton\nimport triton.language as tl\n\n"


def numba_gray(guard: str = "y < src.shape[0] and x < src.shape[1]", red: str = "float32(0.299)", names: str = "x, y") -> str:
    """Its assignment to `level` is on line 9."""
    return NUMBA + f"""@cuda.jit
def gray(src, dst):
    {names} = cuda.grid(2)
    if {guard}:
        level = {red} * src[y, x, 0] + float32(0.587) * src[y, x, 1] + float32(0.114) * src[y, x, 2]
        for channel in range(3):
            dst[y, x, channel] = level
        dst[y, x, 3] = src[y, x, 3]
"""


def numba_sum(barrier: str = "cuda.syncthreads()") -> str:
    return NUMBA + f"""THREADS = 256

@cuda.jit
def total(values, result):
    part = cuda.shared.array(THREADS, float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    part[t] = values[i] if i < values.size else 0
    step = THREADS // 2
    while step > 0:
        {barrier}
        if t < step:
            part[t] += part[t + step]
        step //= 2
    if t == 0:
        cuda.atomic.add(result, 0, part[0])
"""


NUMBA_SCRIPT = NUMBA + """import matplotlib.pyplot as plt

@cuda.jit(device=True)
def luma(picture, i, j):
    r, g, b = picture[i, j]
    return .299 * r + .587 * g + .114 * b

@cuda.jit("void(uint8[:, :, :], uint8[:, :])")
def gray(rgb, out):
    i, j = cuda.grid(2)
    if i < out.shape[0] and j < out.shape[1]:
        out[i][j] = luma(rgb, i, j)

rgb = cuda.to_device(plt.imread("cat.png"))
gray[(32, 32), (16, 16)](rgb, out)
"""

NUMBA_PRODUCT = NUMBA + """@cuda.jit
def matmul(A, B, C):
    i, j = cuda.grid(2)
    if i < C.shape[0] and j < C.shape[1]:
        total = float32(0)
        for k in range(A.shape[1]):
            total += A[i, k] * B[k, j]
        C[i, j] = total
"""

NUMBA_FILTER = NUMBA + """# gain: 0 to 2, default 0.5
@cuda.jit
def dim(src, dst, gain):
    x, y = cuda.grid(2)
    height, width, channels = src.shape
    if x < width and y < height:
        for c in range(channels):
            dst[y, x, c] = min(255, math.floor(gain * src[y, x, c])) if c < 3 else 255
"""


def triton_add(mask: str = "offsets < n_elements", operand: str = "y") -> str:
    """Its store is on line 12."""
    return TRITON + f"""@triton.jit
def add_kernel(x_ptr, y_ptr, output_ptr, n_elements, BLOCK_SIZE: tl.constexpr):
    pid = tl.program_id(axis=0)
    offsets = pid * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = {mask}
    x = tl.load(x_ptr + offsets, mask=mask)
    y = tl.load(y_ptr + offsets, mask=mask)
    tl.store(output_ptr + offsets, x + {operand}, mask=mask)

add_kernel[(4,)](torch.rand(9), torch.rand(9), torch.rand(9), 9, BLOCK_SIZE=512)
"""


TRITON_SOFTMAX = TRITON + """@triton.jit
def softmax(x, out, rows, n, BLOCK: tl.constexpr = 4096):
    columns = tl.arange(0, BLOCK)
    start = tl.program_id(0) * n
    row = tl.load(x + start + columns, mask=columns < n, other=-float("inf"))
    power = tl.exp(row - tl.max(row, axis=0))
    tl.store(out + start + columns, power / tl.sum(power, axis=0), mask=columns < n)
"""

TRITON_PRODUCT = TRITON + """@triton.jit
def product(a, b, c, m, n, k, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr):
    rows = tl.program_id(0) * BLOCK_M + tl.arange(0, BLOCK_M)[:, None]
    columns = tl.program_id(1) * BLOCK_N + tl.arange(0, BLOCK_N)[None, :]
    total = tl.zeros((BLOCK_M, BLOCK_N), tl.float32)
    for start in range(0, k, BLOCK_K):
        depth = start + tl.arange(0, BLOCK_K)
        left = tl.load(a + rows * k + depth[None, :], (rows < m) & (depth[None, :] < k), 0)
        right = tl.load(b + depth[:, None] * n + columns, (depth[:, None] < k) & (columns < n), 0)
        total += tl.dot(left, right, input_precision="ieee")
    tl.store(c + rows * n + columns, total, (rows < m) & (columns < n))
"""


def fortran_add(last: str = "n", operator: str = "+") -> str:
    """It has no bind(c), so its count is passed by reference. The sum is on line 9."""
    return f"""subroutine add(a, b, c, n)
  implicit none
  integer, intent(in) :: n
  real, dimension(n), intent(in) :: a, b
  real, intent(out) :: c(n)
  integer :: i
  !$acc parallel loop copyin(a, b) copyout(c)
  do i = 1, {last}
    c(i) = a(i) {operator} b(i)
  end do
end subroutine
"""


def ptx_add(guard: str = "@%p bra DONE;") -> str:
    """Its first load is on line 19."""
    return f""".version 7.0
.target sm_75
.address_size 64
.visible .entry add(.param .u64 a, .param .u64 b, .param .u64 out, .param .u32 n)
{{
  .reg .pred %p;
  .reg .b32 %r<4>;
  .reg .b64 %d<4>;
  .reg .f32 %f<2>;
  mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;
  mad.lo.u32 %r0, %r0, %r1, %r2;
  ld.param.u32 %r3, [n];
  setp.ge.u32 %p, %r0, %r3;
  {guard}
  ld.param.u64 %d0, [a]; ld.param.u64 %d1, [b]; ld.param.u64 %d2, [out];
  mad.wide.u32 %d0, %r0, 4, %d0;
  mad.wide.u32 %d1, %r0, 4, %d1;
  mad.wide.u32 %d2, %r0, 4, %d2;
  ld.global.f32 %f0, [%d0];
  ld.global.f32 %f1, [%d1];
  add.f32 %f0, %f0, %f1;
  st.global.f32 [%d2], %f0;
DONE:
  ret;
}}
"""
