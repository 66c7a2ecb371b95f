__global__ void outer_sum(const int* a, const int* b, int* c, int rows,
                          int cols) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  // Add a guard, and write one element of c.
}
