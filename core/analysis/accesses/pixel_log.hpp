#pragma once

#include "core/analysis/arithmetic.hpp"
#include "core/model/workspace.hpp"

namespace warpglass {

// The accesses that tie a launch's blocks to places on the picture.
struct Target {
  Space space = Space::input;
  unsigned region = 0;  // for a scratch buffer
  int pixel_bytes = 4;
  Size size;

  [[nodiscard]] bool matches(Space in, unsigned id, Use use) const {
    return in == space && (space != Space::scratch || id == region) &&
           (use == Use::read) == (space == Space::input);
  }
};

// Lists a block's accesses to a target. Those of each thread are in the order that it makes them.
class PixelLog final : public Observer {
 public:
  explicit PixelLog(const Target& target) : target_(target) {}

  const std::vector<PixelAccess>& record(OpenLaunch& open, std::size_t block);
  // Of the last block recorded, by thread.
  [[nodiscard]] std::vector<bool> touched_global_memory() const;

 private:
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;

  Target target_;
  std::vector<PixelAccess> accesses_;
  std::vector<std::uint32_t> last_pixels_;  // by thread
  std::array<LaneMask, warp_size> busy_{};  // by warp
};

// Writes to the output if the blocks make any, else to a buffer shaped like the picture, else reads of the
// input.
std::optional<Target> find_target(const Plan& plan, OpenLaunch& open, const std::vector<std::size_t>& blocks);

}  // namespace warpglass
