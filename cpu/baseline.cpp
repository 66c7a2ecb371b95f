#include "cpu/baseline.hpp"

#include "core/model/variant.hpp"

namespace warpglass {

bool register_simd(const char* path, const char* lesson, HostCode run) noexcept {
  add_variant({.op = folder_name(path), .name = "simd", .order = baseline_order + 1, .path = path}, "cpu",
              {.lesson = lesson, .launch = run, .kind = Kind::baseline});
  return true;
}

}  // namespace warpglass
