// Blurring a row is a product with a matrix that has the weights in a band around its
// diagonal. Most of that product is wasted on zeros, but tensor cores are so fast that
// it wins. A warp walks down 16 columns. It blurs each 16 x 16 tile across, and the
// results are already in the registers where the product that blurs down needs them.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"
#include "cuda/dialect/tensor.cuh"

namespace {

constexpr int stages = 3;
constexpr int across = 64;  // pixels of a block

// A tile of the output needs Span tiles of the input, each way.
template <int Span>
struct Band {
  alignas(16) unsigned of_lane[32][Span][4];
};

// A lane holds four neighbouring pixels, in each of two rows that are two apart.
__host__ __device__ int first_row(int lane) { return lane / 8 * 4 + lane / 4 % 2; }

// Taken as a half, a byte is worth 2^-24 of its value. Each product gives back 2^12.
template <int Span>
Band<Span> make_band(const warpglass::Gaussian& gaussian) {
  auto weight = [&](int tap) {
    return tap >= 0 && tap < gaussian.taps() ? 4096 * gaussian.weights[tap] : 0;
  };
  Band<Span> band;
  for (int lane = 0; lane < 32; ++lane) {
    for (int i = 0; i < 4 * Span; ++i) {
      int tap = i / 4 * 16 + lane % 4 * 4 + i / 2 % 2 * 2 - first_row(lane) - i % 2 * 2;
      band.of_lane[lane][i / 4][i % 4] = pack_halves(weight(tap), weight(tap + 1));
    }
  }
  return band;
}

// One channel of two pixels, as two halves.
__device__ unsigned channel(unsigned p, unsigned q, int c) {
  return __byte_perm(__byte_perm(p, q, c < 2 ? 0x5410 : 0x7632), 0,
                     c % 2 == 0 ? 0x4240 : 0x4341);
}

// A tile after the first product: [channel][half of the columns][half of the rows].
struct Blurred {
  unsigned at[4][2][2];
};

template <int Span>
__device__ Blurred blur_across(const unsigned* pixels, int pitch,
                               const unsigned (&band)[Span][4]) {
  Blurred blurred;
#pragma unroll
  for (int row = 0; row < 2; ++row) {
    float sums[4][4] = {};
#pragma unroll
    for (int i = 0; i < Span; ++i) {
      uint4 p = *reinterpret_cast<const uint4*>(pixels + 2 * row * pitch + 16 * i);
#pragma unroll
      for (int c = 0; c < 4; ++c) {
        unsigned halves[] = {channel(p.x, p.y, c), channel(p.z, p.w, c)};
        multiply_add(sums[c], band[i], halves);
      }
    }
#pragma unroll
    for (int i = 0; i < 8; ++i)
      blurred.at[i / 2][i % 2][row] =
          pack_halves(sums[i / 2][i % 2 * 2], sums[i / 2][i % 2 * 2 + 1]);
  }
  return blurred;
}

// Between 32768 and 33024, a float's second byte is its whole part.
template <int Span>
__device__ void blur_down(const Blurred (&blurred)[Span],
                          const unsigned (&band)[Span][4], unsigned* to, int pitch) {
  unsigned pixels[2][4];
#pragma unroll
  for (int part = 0; part < 2; ++part) {
    float sums[4][4];
#pragma unroll
    for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] = 32768.5f;
#pragma unroll
    for (int i = 0; i < 4 * Span; ++i)
      multiply_add(sums[i % 4], band[i / 4], blurred[i / 4].at[i % 4][part]);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      auto two = [&](int c) {
        return __byte_perm(__float_as_uint(sums[c][i]), __float_as_uint(sums[c + 1][i]),
                           0x51);
      };
      pixels[i / 2][2 * part + i % 2] = __byte_perm(two(0), two(2), 0x5410);
    }
  }
#pragma unroll
  for (int row = 0; row < 2; ++row)
    *reinterpret_cast<uint4*>(to + 2 * row * pitch) = {pixels[row][0], pixels[row][1],
                                                       pixels[row][2], pixels[row][3]};
}

// Starts to copy 16 rows. Aligned rows inside the picture go 16 bytes at a time.
template <int Columns>
__device__ void fetch_rows(unsigned (*to)[Columns + 4], const unsigned* in, int left,
                           int top, int width, int height) {
  if (width % 4 == 0 && left >= 0 && left + Columns <= width) {
#pragma unroll
    for (int i = 0; i < pieces(4 * Columns, 2 * across); ++i) {
      int at = i * 2 * across + threadIdx.x;
      int x = at % (Columns / 4) * 4;
      int y = at / (Columns / 4);
      if (at < 4 * Columns)
        start_copy(&to[y][x], in + clamp(top + y, height) * width + left + x);
    }
    return;
  }
  constexpr int warps = across / 16;
#pragma unroll
  for (int i = 0; i < 16 / warps * pieces(Columns, 32); ++i) {
    int y = i % (16 / warps) * warps + threadIdx.x / 32;
    int x = i / (16 / warps) * 32 + threadIdx.x % 32;
    if (x < Columns)
      start_copy<4>(&to[y][x],
                    in + clamp(top + y, height) * width + clamp(left + x, width));
  }
}

// Stores 16 rows, in pieces of one pixel or of four.
template <class Piece>
__device__ void store_rows(unsigned (*from)[across + 16], unsigned* out, int left,
                           int top, int width, int height) {
  constexpr int pixels = sizeof(Piece) / 4;
#pragma unroll
  for (int i = 0; i < 8 / pixels; ++i) {
    int x = threadIdx.x % (across / pixels) * pixels;
    int y = 2 * pixels * i + threadIdx.x / (across / pixels);
    if (top + y < height && left + x < width)
      *reinterpret_cast<Piece*>(&out[(top + y) * width + left + x]) =
          *reinterpret_cast<Piece*>(&from[y][x]);
  }
}

// Rows pass through shared memory both ways, so that any width is coalesced.
template <int Span>
__global__ void __launch_bounds__(2 * across)
    blur(const unsigned* __restrict__ in, unsigned* __restrict__ out, int width,
         int height, int tiles, const Band<Span>* weights) {
  constexpr int halo = 8 * (Span - 1);
  constexpr int columns = across + 2 * halo;
  alignas(16) __shared__ unsigned source[stages][16][columns + 4];
  alignas(16) __shared__ unsigned result[2][16][across + 16];
  int lane = threadIdx.x % 32;
  int left = blockIdx.x * across;
  int top = blockIdx.y * 16 * tiles;
  if (left >= width || top >= height) return;
  int steps = min(tiles, pieces(height - top, 16)) + Span - 1;
  auto fetch = [&](int step) {
    if (step < steps)
      fetch_rows<columns>(source[step % stages], in, left - halo,
                          top + 16 * step - halo, width, height);
    end_copy_group();
  };
  auto store = [&](int tile) {
    if (width % 4 == 0) {
      store_rows<uint4>(result[tile % 2], out, left, top + 16 * tile, width, height);
    } else {
      store_rows<unsigned>(result[tile % 2], out, left, top + 16 * tile, width, height);
    }
  };

  for (int step = 0; step < stages - 1; ++step) fetch(step);
  unsigned band[Span][4];
#pragma unroll
  for (int i = 0; i < 4 * Span; ++i)
    band[i / 4][i % 4] = weights->of_lane[lane][i / 4][i % 4];
  int x = threadIdx.x / 32 * 16 + lane % 4 * 4;
  int y = first_row(lane);
  Blurred blurred[Span] = {};
#pragma unroll 1
  for (int step = 0;; ++step) {
    wait_for_copies<stages - 2>();
    __syncthreads();
    fetch(step + stages - 1);
    int tile = step + 1 - Span;
    if (tile > 0) store(tile - 1);
    if (step == steps) return;
#pragma unroll
    for (int i = 0; i < Span - 1; ++i) blurred[i] = blurred[i + 1];
    blurred[Span - 1] = blur_across(&source[step % stages][y][x], columns + 4, band);
    if (tile >= 0) blur_down(blurred, band, &result[tile % 2][y][x], across + 16);
  }
}

template <int Span>
void launch_with(const Job& job) {
  Band<Span> band = make_band<Span>(warpglass::Gaussian(job.work(), 8 * (Span - 1)));
  // A longer walk repeats less of the halo, but a small picture needs more blocks.
  unsigned all = pieces(job.width, across) * pieces(job.height, 16);
  unsigned wanted = pieces(all, 4 * job.multiprocessors);
  unsigned tiles = wanted < 8 ? wanted : 8;
  dim3 tile = {across, 16 * tiles};
  dim3 grid = job.grid_or(pieces(job.width, tile.x), pieces(job.height, tile.y));
  job.launch<blur<Span>>("blur", {grid, job.block, 0, tile}, job.in_words,
                         job.out_words, job.width, job.height, tiles,
                         job.upload(&band, 1));
}

void launch(const Job& job) {
  int radius = job.setting("radius");
  if (radius <= 8) {
    launch_with<2>(job);
  } else {
    (radius <= 16 ? launch_with<3> : launch_with<5>)(job);
  }
}

WARPGLASS_VARIANT(
    launch, .lesson = "Tensor cores: a blur is two products with a band of weights.",
    .block = {2 * across},
    .rules = {.min_block = {2 * across}, .max_block = {2 * across}},
    .footprint = {Footprint::Shape::tile}, .least_architecture = 75);

}  // namespace
