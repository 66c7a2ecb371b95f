#include "cuda/toolkit/toolkit.hpp"

#include <cstring>
#include <mutex>
#include <ranges>

#include "core/base/dynamic_library.hpp"
#include "core/base/embedded.hpp"
#include "core/base/process.hpp"
#include "core/base/progress.hpp"
#include "core/base/text.hpp"
#include "toolchain_settings.hpp"

namespace warpglass {
namespace {

std::mutex found_mutex;
std::optional<Toolkit> found;

bool is_12_8_or_newer(const std::string& version) { return strverscmp(version.c_str(), "12.8") >= 0; }

struct Search {
  Toolkit toolkit;
  bool libraries_missing = false;
  std::string python_missing;
};

Search run_script(const std::string& action, const std::function<void(std::string_view)>& say,
                  const std::stop_token& stop) {
  Search search;
  Toolkit& toolkit = search.toolkit;
  const auto take = [&](std::string_view line) {
    constexpr std::string_view message = "warpglass: ";
    const std::string_view name = line.substr(0, line.find('='));
    const std::string value(line.substr(std::min(name.size() + 1, line.size())));
    if (name == "nvcc") toolkit.nvcc = value;
    if (name == "host_cxx") toolkit.nvcc_host_cxx = value;
    if (name == "version") toolkit.version = value;
    if (name == "disassembler") toolkit.disassembler = value;
    if (name == "cache") toolkit.cache = value;
    if (name == "library_root") toolkit.library_roots.push_back(value);
    if (name == "python_missing") search.python_missing = value;
    if (name == "libraries_missing") search.libraries_missing = true;
    if (!line.starts_with(message)) return;
    const std::string text = printable(line.substr(message.size()));
    if (!text.ends_with(" MB") && !text.starts_with("downloading")) toolkit.passed_over.push_back(text);
    if (say) say(text);
  };
  const std::string bash = find_program({"/bin/bash", "bash"});
  if (bash.empty()) fail(Cause::unavailable, "Looking for a compiler takes bash, and it is not installed.");
  follow_program({bash, "-c", std::string(embedded_file("scripts/lib/toolkit.sh")) + "\ntoolkit_main \"$@\"",
                  "warpglass", action, WARPGLASS_NVCC, WARPGLASS_NVCC_HOST_CXX, WARPGLASS_TRIAL_KEY},
                 take, stop);
  throw_if_cancelled(stop);
  // Without root, conda-forge's g++ may be the only one.
  toolkit.cxx = find_program({WARPGLASS_CXX, "g++", toolkit.nvcc_host_cxx});
  std::vector<std::string> clangs{"clang++"};
  for (int version = 30; version >= 14; --version) clangs.push_back(fmt::format("clang++-{}", version));
  toolkit.clang = find_program(clangs);
  for (const auto root : std::views::split(std::string_view(WARPGLASS_LIBRARY_ROOTS), ';')) {
    if (!root.empty()) toolkit.library_roots.emplace_back(root.begin(), root.end());
  }
  return search;
}

}  // namespace

bool Toolkit::builds_for_gpu() const {
  return is_12_8_or_newer(WARPGLASS_CUDA_VERSION) && !nvcc.empty() && is_12_8_or_newer(version);
}

void* Toolkit::open_library(const std::string& file) const {
  for (const std::string& root : library_roots) {
    for (const char* folder : {"lib", "lib64"}) {
      if (void* library = warpglass::open_library(fmt::format("{}/{}/{}", root, folder, file), true))
        return library;
    }
  }
  return warpglass::open_library(file, true);
}

Toolkit find_toolkit() {
  const std::scoped_lock lock(found_mutex);
  if (!found) found = run_script("find", {}, {}).toolkit;
  return *found;
}

void adopt_toolkit(Toolkit toolkit) {
  const std::scoped_lock lock(found_mutex);
  found = std::move(toolkit);
}

Toolkit install_toolkit(ToolkitParts parts, const std::function<void(std::string_view)>& say,
                        const std::stop_token& stop) {
  const Search search =
      run_script(fmt::format("download{}{}{}{}", parts.numba ? "-numba" : "", parts.triton ? "-triton" : "",
                             parts.libraries ? "-libraries" : "", parts.disassembler ? "-disassembler" : ""),
                 say, stop);
  if (search.toolkit.nvcc.empty())
    fail(
        Cause::unavailable,
        "No CUDA compiler could be set up. That takes a network, and either pip and g++, or micromamba, mamba or conda.");
  const std::scoped_lock lock(found_mutex);
  found = search.toolkit;
  if (!search.python_missing.empty())
    fail(Cause::unavailable,
         "The compiler works, but {} could not be installed. That takes python3, pip and a network.",
         search.python_missing);
  if (search.libraries_missing)
    fail(Cause::unavailable, "The compiler works, but NVIDIA's libraries could not be downloaded.");
  if (parts.disassembler && search.toolkit.disassembler.empty())
    fail(Cause::unavailable, "The compiler works, but NVIDIA's disassembler could not be downloaded.");
  return search.toolkit;
}

}  // namespace warpglass
