#pragma once

#include "core/analysis/arithmetic.hpp"
#include "cuda/recorder/workspace.hpp"

namespace warpglass::emulator {

// The accesses that tie a launch's blocks to places on the picture.
struct Target {
  Space space = Space::input;
  unsigned buffer = 0;
  int pixel_bytes = 4;
  Size size;

  [[nodiscard]] bool matches(const Place& place, Use use) const {
    return place.buffer == buffer && (use == Use::read) == (space == Space::input);
  }
};

// Lists a block's accesses to a target, in the order that they are made.
class PixelLog final : public Watcher {
 public:
  PixelLog(Workspace& workspace, const Target& target) : Watcher(workspace), target_(target) {}

  const std::vector<PixelAccess>& record(OpenLaunch open, std::size_t block);
  // Of the last block recorded, by thread.
  [[nodiscard]] const std::vector<bool>& touched_global_memory() const { return busy_; }

 private:
  void touch(const Place& place, int bytes, Use use) override;

  Target target_;
  std::vector<PixelAccess> accesses_;
  std::vector<bool> busy_;
};

// Writes to the output if the blocks make any, else to a buffer shaped like the picture, else reads of the
// input.
std::optional<Target> find_target(Workspace& workspace, OpenLaunch open,
                                  const std::vector<std::size_t>& blocks);
Target output_target(const Plan& plan);

}  // namespace warpglass::emulator
