// NVRTC is large and may be absent, so it is loaded here by name, and its few calls are declared here too.
#include "cuda/compiler/nvrtc.hpp"

#include <memory>

#include "core/base/dynamic_library.hpp"

namespace warpglass::user {
namespace {

void* nvrtc = nullptr;

// Returns whether it succeeded.
template <class... Arguments>
bool call(const char* function, Arguments... arguments) {
  auto* const address = reinterpret_cast<int (*)(Arguments...)>(find_function(nvrtc, function));
  return address != nullptr && address(arguments...) == 0;
}

std::string fetch(void* program, const char* size_function, const char* function) {
  std::size_t size = 0;
  if (!call(size_function, program, &size)) return {};
  std::string bytes(size, '\0');
  return call(function, program, bytes.data()) ? bytes : "";
}

}  // namespace

bool load_nvrtc(const Toolkit& toolkit) {
  if (nvrtc == nullptr && !toolkit.nvcc.empty())
    nvrtc = toolkit.open_library("libnvrtc.so." + toolkit.version.substr(0, toolkit.version.find('.')));
  return nvrtc != nullptr;
}

Compiled compile_with_nvrtc(const std::string& text, const std::string& kernel,
                            const std::vector<std::string>& options) {
  void* program = nullptr;
  if (!call("nvrtcCreateProgram", &program, text.c_str(), "lab.cu", 0, nullptr, nullptr)) return {};
  const std::unique_ptr<void*, void (*)(void**)> destroys_it(
      &program, [](void** each) { call("nvrtcDestroyProgram", each); });
  if (!kernel.empty()) call("nvrtcAddNameExpression", program, kernel.c_str());
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());

  const bool compiled = call("nvrtcCompileProgram", program, static_cast<int>(words.size()), words.data());
  Compiled result{"", fetch(program, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog")};
  std::erase(result.log, '\0');
  if (!compiled) return result;
  result.ptx = fetch(program, "nvrtcGetPTXSize", "nvrtcGetPTX");
  std::erase(result.ptx, '\0');
  result.binary = fetch(program, "nvrtcGetCUBINSize", "nvrtcGetCUBIN");
  return result;
}

}  // namespace warpglass::user
