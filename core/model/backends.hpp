#pragma once

#include <map>
#include <mutex>

#include "core/model/backend.hpp"

namespace warpglass {

// The back ends of this process, working or not, in order of preference.
class Backends {
 public:
  void add(std::unique_ptr<Backend> backend);
  void add_unavailable(BackendInfo info);
  // For one that is slow to start or large, and is started when it is first asked for. That has to be on the
  // main thread.
  using Starter = std::unique_ptr<Backend> (*)(int device);
  void add_on_demand(const std::string& name, Starter start);
  void start_all() const;

  [[nodiscard]] std::vector<BackendInfo> infos() const;
  // Fails on an unknown name, and with the reason on an unavailable back end.
  [[nodiscard]] Backend& get(std::string_view name, int device = -1) const;
  [[nodiscard]] bool has(std::string_view name) const;
  // Such as 90. Zero without a CUDA device.
  [[nodiscard]] int gpu_architecture() const;

 private:
  struct Entry {
    BackendInfo info;
    Starter start = nullptr;
    std::map<int, std::unique_ptr<Backend>> by_device{};
  };

  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
  mutable std::vector<Entry> entries_;
};

}  // namespace warpglass
