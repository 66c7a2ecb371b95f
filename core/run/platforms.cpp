#include "core/run/platforms.hpp"

#include <algorithm>

#include "core/base/embedded.hpp"
#include "core/base/syntax.hpp"

namespace warpglass {

std::vector<Platform> platforms_of(std::string_view op, const std::vector<BackendInfo>& services) {
  const auto first = [&](std::string_view backend, Kind kind) -> const Variant* {
    for (const Variant* variant : variants_on(op, backend)) {
      if (variant->spec.kind == kind && (kind != Kind::rung || variant->name == "textbook")) return variant;
    }
    return nullptr;
  };
  const bool has_cuda = std::ranges::any_of(
      services, [](const BackendInfo& info) { return info.name == "cuda" && info.available(); });
  std::vector<Platform> all{
      {"CUDA", "grid, block, thread", has_cuda ? "cuda" : "emulator", first("emulator", Kind::rung)},
      {"Library", "one call", "cuda", first("cuda", Kind::library)},
      {"OpenACC", "gang, worker, vector", "openacc", first("openacc", Kind::baseline)},
      {"OpenCL", "work-group, work-item", "opencl", first("opencl", Kind::rung)},
      {"GLSL", "work group, invocation", "gl", first("gl", Kind::rung)}};
  if (const std::string_view python = embedded_file(fmt::format("assets/languages/{}.py", op));
      !python.empty()) {
    all.push_back({"Python", "Numba", all[0].backend, nullptr, python});
    all.push_back({"Fortran", "OpenACC", "openacc", nullptr,
                   embedded_file(fmt::format("assets/languages/{}.f90", op))});
  }
  return all;
}

int lines_of_code(std::string_view source) {
  return static_cast<int>(std::ranges::count_if(highlight(source), [](const SourceLine& line) {
    return std::ranges::any_of(line, [](const Token& token) {
      return token.kind != TokenKind::comment && token.text.find_first_not_of(' ') != std::string_view::npos;
    });
  }));
}

}  // namespace warpglass
