#include "core/model/backends.hpp"

#include <algorithm>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {

void Backends::add(std::unique_ptr<Backend> backend) {
  Entry& entry = entries_.emplace_back(Entry{backend->info()});
  entry.by_device[-1] = std::move(backend);
}

void Backends::add_unavailable(BackendInfo info) { entries_.push_back({std::move(info)}); }

void Backends::add_on_demand(const std::string& name, Starter start) {
  entries_.push_back({{.name = name, .started = false}, start});
}

void Backends::start_all() const {
  for (const BackendInfo& info : infos()) attempt([&] { static_cast<void>(get(info.name)); });
}

std::vector<BackendInfo> Backends::infos() const {
  const std::scoped_lock lock(*mutex_);
  std::vector<BackendInfo> all;
  all.reserve(entries_.size());
  for (const Entry& entry : entries_) all.push_back(entry.info);
  return all;
}

bool Backends::has(std::string_view name) const {
  return !attempt([&] { static_cast<void>(get(name)); });
}

int Backends::gpu_architecture() const {
  return has("cuda") ? get("cuda").info().model.value_or(GpuModel{}).architecture : 0;
}

Backend& Backends::get(std::string_view name, int device) const {
  const std::scoped_lock lock(*mutex_);
  const auto entry =
      std::ranges::find(entries_, name, [](const Entry& each) { return std::string_view(each.info.name); });
  if (entry == entries_.end()) {
    std::vector<std::string> names{"auto"};
    for (const Entry& each : entries_) names.push_back(each.info.name);
    fail(Cause::bad_request, "There is no back end \"{}\". Choose from {}.", printable(name), joined(names));
  }
  BackendInfo& info = entry->info;
  if (!std::exchange(info.started, true)) {
    const auto failure =
        attempt([&] { info = entry->by_device.emplace(-1, entry->start(-1)).first->second->info(); });
    if (failure) info.reason = failure->message();
  }
  if (!info.available()) fail(Cause::unavailable, "The {} back end is unavailable. {}", name, info.reason);
  if (device >= 0 && info.devices.empty())
    fail(Cause::bad_request, "The {} back end has no choice of device.", name);
  if (!entry->by_device.contains(device)) entry->by_device.emplace(device, entry->start(device));
  return *entry->by_device.at(device);
}

}  // namespace warpglass
