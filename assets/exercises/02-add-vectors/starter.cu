__global__ void add_vectors(const int* a, const int* b, int* c, int n) {
  // Find this thread's index in the whole grid, and add one pair.
}
