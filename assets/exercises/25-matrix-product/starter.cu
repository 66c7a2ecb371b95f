__global__ void matrix_product(const int* a, const int* b, int* c, int rows,
                               int inner, int cols) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  // Add a guard, and compute one element of c.
}
