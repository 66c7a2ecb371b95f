#include "cpu/openblas.hpp"

#include <algorithm>

#include "core/base/dynamic_library.hpp"
#include "core/base/failure.hpp"

namespace warpglass {

void multiply_with_openblas(Launcher& host, const Work& work, const float* a, const float* b) {
  using Gemm =
      void(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int);
  static void* const library = open_library("libopenblas.so.0");
  if (library == nullptr)
    fail(Cause::unavailable,
         "The CPU's product needs OpenBLAS, which was not found. Install it: sudo apt install libopenblas0");
  static auto* const gemm = reinterpret_cast<Gemm*>(find_function(library, "cblas_sgemm"));
  constexpr int by_rows = 101;
  constexpr int not_transposed = 111;
  // A call cannot be cancelled, so a large product is cut into a few.
  constexpr int rows_in_call = 2048;
  const auto n = static_cast<int>(work.setting("n"));
  const auto [k, m] = work.size();
  for (int row = 0; row < m; row += rows_in_call) {
    host.stop_if_cancelled();
    gemm(by_rows, not_transposed, not_transposed, std::min(rows_in_call, m - row), n, k, 1,
         a + Size{k, row}.pixels(), k, b, n, 0, static_cast<float*>(work.output) + Size{n, row}.pixels(), n);
  }
}

}  // namespace warpglass
