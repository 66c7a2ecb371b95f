constexpr int kBlock = 256;

__global__ void scan_blocks(const int* x, int* y, int* totals, int n) {
  // Scan the block's part of x into y, and store the block's total.
}

__global__ void add_totals(const int* totals, int* y, int n) {
  // Add the sum of all earlier blocks to the block's part of y.
}

// The pointers point to device memory.
void solve(const int* x, int* y, int n) {
  // Allocate the totals. Scan the blocks, scan their totals, and add.
}
