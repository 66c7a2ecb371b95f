__global__ void heat_step(const float* a, float* b, int rows, int cols,
                          float rate) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  // Copy an element on the border, or update an inner element.
}
