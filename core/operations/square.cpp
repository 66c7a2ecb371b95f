#include <numeric>

#include "core/model/operation.hpp"

namespace warpglass {
namespace {

void square(Launcher& /*host*/, const Work& work) {
  const auto* in = static_cast<const float*>(work.input);
  auto* out = static_cast<float*>(work.output);
  for (int i = 0; i < work.width; ++i) out[i] = in[i] * in[i];
}

Shape n_numbers(Size /*picture*/, const Settings& settings) {
  return {static_cast<std::size_t>(settings.at("n"))};
}

void count_up(void* elements, const BufferType& type, const Image& /*picture*/) {
  std::iota(static_cast<float*>(elements), static_cast<float*>(elements) + type.count(), 0.0f);
}

const bool has_square = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{.name = "square",
                   .summary = "The numbers 0 to n - 1, each times itself.",
                   .definition = "out[i] is in[i] times itself, for n floats.",
                   .order = 0,
                   .parameters = {{"n", "How many numbers", 1, max_picture_side, true,
                                   [](const Settings&) { return 64.0; }}},
                   .inputs = {{"in", ElementType::float32, n_numbers, count_up}},
                   .outputs = {{"out", ElementType::float32, n_numbers}},
                   .reference = square};
});

}  // namespace
}  // namespace warpglass
