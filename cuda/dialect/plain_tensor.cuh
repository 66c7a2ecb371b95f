// What the tensor cores do, in plain code, for the emulator and for GPUs that have none. tensor.cuh includes
// it.
#pragma once

namespace {
namespace plain_tensor {

struct matrix_a {};
struct matrix_b {};
struct accumulator {};
struct row_major {};
enum layout_t : bool { mem_row_major };

[[maybe_unused]] __device__ inline int own_lane() { return thread_in_block() % warpSize; }

// A lane computes half a row of a 16 x 16 tile, and holds all that it needs for that.
template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  float x[8];
};
template <int M, int N, int K, class T>
struct fragment<matrix_a, M, N, K, T, row_major> {
  float x[16];
};
template <int M, int N, int K, class T>
struct fragment<matrix_b, M, N, K, T, row_major> {
  float x[16][8];
};

using TileOfA = fragment<matrix_a, 16, 16, 16, half, row_major>;
using TileOfB = fragment<matrix_b, 16, 16, 16, half, row_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

[[maybe_unused]] __device__ inline void fill_fragment(Sums& sums, float value) {
  for (float& sum : sums.x) sum = value;
}

[[maybe_unused]] __device__ inline void load_matrix_sync(TileOfA& tile, const half* from, int pitch) {
  for (int i = 0; i < 16; ++i) tile.x[i] = __half2float(from[own_lane() / 2 * pitch + i]);
}

[[maybe_unused]] __device__ inline void load_matrix_sync(TileOfB& tile, const half* from, int pitch) {
  const int left = own_lane() % 2 * 8;
  for (int i = 0; i < 16 * 8; ++i) tile.x[i / 8][i % 8] = __half2float(from[i / 8 * pitch + left + i % 8]);
}

[[maybe_unused]] __device__ inline void mma_sync(Sums& result, const TileOfA& a, const TileOfB& b,
                                                 const Sums& before) {
  result = before;
  for (int i = 0; i < 16; ++i) {
    for (int column = 0; column < 8; ++column) result.x[column] += a.x[i] * b.x[i][column];
  }
}

[[maybe_unused]] __device__ inline void store_matrix_sync(float* to, const Sums& sums, int pitch,
                                                          layout_t /*layout*/) {
  for (int i = 0; i < 8; ++i) to[own_lane() / 2 * pitch + own_lane() % 2 * 8 + i] = sums.x[i];
}

[[maybe_unused]] __device__ inline void load_matrices(unsigned (&to)[4], const half* row, bool transposed) {
  const auto number = [&](int in_row, int column) -> unsigned {
    const auto address = __shfl_sync(~0U, reinterpret_cast<unsigned long long>(row), in_row);
    return __half_as_ushort(__builtin_bit_cast(const half*, address)[column]);
  };
  const int group = own_lane() / 4;
  const int pair = own_lane() % 4 * 2;
  for (int i = 0; i < 4; ++i) {
    const unsigned low = transposed ? number(8 * i + pair, group) : number(8 * i + group, pair);
    to[i] = low | (transposed ? number(8 * i + pair + 1, group) : number(8 * i + group, pair + 1)) << 16U;
  }
}

// The PTX manual gives each lane's share of the three matrices.
[[maybe_unused]] __device__ inline void multiply_add(float (&sums)[4], const unsigned (&a)[4],
                                                     const unsigned* b) {
  using Four = unsigned long long;
  const auto from_lane = [](int lane, unsigned low, unsigned high) {
    return __shfl_sync(~0U, Four{high} << 32U | low, lane);
  };
  const auto number = [](Four four, int i) {
    return __half2float(__ushort_as_half(static_cast<unsigned short>(four >> 16 * i)));
  };
  for (int part = 0; part < 4; ++part) {
    const int of_row = own_lane() / 4 * 4 + part;
    const int of_column = own_lane() % 4 * 8 + part;
    const Four rows[2] = {from_lane(of_row, a[0], a[2]), from_lane(of_row, a[1], a[3])};
    const Four columns[2] = {from_lane(of_column, b[0], b[1]), from_lane(of_column + 4, b[0], b[1])};
    for (int i = 0; i < 4; ++i) {
      for (int cell = 0; cell < 4; ++cell)
        sums[cell] += number(rows[cell / 2], i) * number(columns[cell % 2], i);
    }
  }
}

}  // namespace plain_tensor
}  // namespace
