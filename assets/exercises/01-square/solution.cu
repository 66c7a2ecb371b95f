__global__ void square(const int* x, int* y, int n) {
  int i = threadIdx.x;
  y[i] = x[i] * x[i];
}
