constexpr int kTile = 32;

__global__ void transpose(const int* a, int* b, int rows, int cols) {
  // Copy a tile of a to shared memory, and wait for the block.
  // Then write the columns of the tile as rows of b.
}
