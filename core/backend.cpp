#include "core/backend.hpp"

#include <algorithm>

#include "core/failure.hpp"
#include "core/text.hpp"

namespace warpglass {

void Backends::add(std::unique_ptr<Backend> backend) {
  infos_.push_back(backend->info());
  working_.push_back(std::move(backend));
}

void Backends::add_unavailable(BackendInfo info) { infos_.push_back(std::move(info)); }

bool Backends::has(std::string_view name) const {
  return std::ranges::any_of(working_, [&](const auto& backend) { return backend->info().name == name; });
}

BuiltKernel Backends::build_kernel(const KernelSource& source, bool for_gpu,
                                   const std::stop_token& stop) const {
  if (kernel_builder_ == nullptr) fail(Cause::unavailable, "This program cannot build kernels.");
  return kernel_builder_(source, for_gpu && has("cuda") ? get("cuda").info().model->architecture : 0, stop);
}

Backend& Backends::get(std::string_view name) const {
  for (const auto& backend : working_) {
    if (backend->info().name == name) return *backend;
  }
  std::vector<std::string> names{"auto"};
  for (const BackendInfo& info : infos_) {
    if (info.name == name) fail(Cause::unavailable, "The {} back end is unavailable. {}", name, info.reason);
    names.push_back(info.name);
  }
  fail(Cause::bad_request, "There is no back end \"{}\". Choose from {}.", printable(name), joined(names));
}

}  // namespace warpglass
