#include "cpu/baseline.hpp"
#include "cpu/openblas.hpp"

namespace warpglass {
namespace {

void matmul(Launcher& host, const Work& work) {
  multiply_with_openblas(host, work, static_cast<const float*>(work.buffer("a")),
                         static_cast<const float*>(work.buffer("b")));
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "OpenBLAS: tiles for the caches, vectors, and all cores.", matmul);

}  // namespace
}  // namespace warpglass
