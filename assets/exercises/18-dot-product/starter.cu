constexpr int kBlock = 256;

__global__ void dot(const float* a, const float* b, float* result, int n) {
  // Add the block's products, and add that sum to result[0].
}

// The pointers point to device memory.
void solve(const float* a, const float* b, float* result, int n) {
  // Clear the result, and launch dot.
}
