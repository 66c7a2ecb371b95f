__global__ void add_matrices(const int* a, const int* b, int* c, int rows,
                             int cols) {
  // Find this thread's row and column, and add one pair.
}
