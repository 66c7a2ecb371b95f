__global__ void square(const int* x, int* y, int n) {
  // Find this thread's element, and write its square.
}
