#pragma once

#include <map>

#include "core/model/capture.hpp"
#include "cuda/ptx/memory.hpp"

namespace warpglass::capture {

// Keeps the memory before and after launches, within a limit. What has not changed is kept once.
class LaunchSaver {
 public:
  struct Source {
    const ptx::Segment* segment;
    std::size_t buffer;
    bool is_argument;
  };

  explicit LaunchSaver(bool keeps_any_repeat) : keeps_any_repeat_(keeps_any_repeat) {}

  // Returns whether it will be kept. If so, call end() after the launch.
  bool begin(std::size_t step, SavedLaunch launch, std::vector<Source> sources);
  void end();
  void release(const ptx::Segment& segment) { newest_.erase(segment.id); }
  void add_to(Capture& capture) const;

 private:
  using Bytes = std::shared_ptr<const std::string>;

  struct Kept {
    SavedLaunch launch;
    std::vector<std::pair<Bytes, Bytes>> contents{};
  };

  Bytes copy_of(const ptx::Segment& segment);

  bool keeps_any_repeat_;
  std::size_t bytes_kept_ = 0;  // before the others, whose release changes it
  std::map<unsigned, std::weak_ptr<const std::string>> newest_;  // by segment
  std::map<std::size_t, std::vector<Kept>> kept_;                // by step
  Kept* under_way_ = nullptr;
  std::vector<Source> sources_;
};

}  // namespace warpglass::capture
