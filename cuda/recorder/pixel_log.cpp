#include "cuda/recorder/pixel_log.hpp"

#include "cuda/dialect/emulator_hooks.hpp"

namespace warpglass::emulator {
namespace {

class TargetFinder final : public Watcher {
 public:
  // Ends the search in the middle of a block.
  struct Found : std::exception {};

  explicit TargetFinder(Workspace& workspace) : Watcher(workspace), plan_(&workspace.plan()) {}

  std::optional<Target> target;

 private:
  void touch(const Place& place, int /*bytes*/, Use use) override {
    const Size in = plan_->size;
    if (place.space == Space::output && use != Use::read && !plan_->operation->yields_totals()) {
      target = output_target(*plan_);
      throw Found{};
    }
    const std::size_t each = place.size / in.pixels();
    if (place.space == Space::scratch && use == Use::write && each <= 16 && each * in.pixels() == place.size)
      target = Target{Space::scratch, place.buffer, static_cast<int>(each), in};
    if (place.space == Space::input && use == Use::read && !target) target = Target{.size = in};
  }

  const Plan* plan_;
};

}  // namespace

Target output_target(const Plan& plan) {
  const std::size_t element_bytes =
      bytes_of(plan.outputs.types()[0].element) / sizeof(Pixel) * plan.variant->output_pixel_bytes;
  return {Space::output, 1, static_cast<int>(element_bytes), plan.output_size};
}

const std::vector<PixelAccess>& PixelLog::record(OpenLaunch open, std::size_t block) {
  accesses_.clear();
  busy_.assign(static_cast<std::size_t>(open.launch->block.count()), false);
  open.run_block(block, *this);
  return accesses_;
}

void PixelLog::touch(const Place& place, int bytes, Use use) {
  if (place.space == Space::shared) return;
  const auto thread = static_cast<std::uint16_t>(thread_number());
  busy_[thread] = true;
  if (!target_.matches(place, use) || place.offset < 0 ||
      place.offset + bytes > static_cast<std::int64_t>(place.size))
    return;
  const auto first = static_cast<std::uint32_t>(place.offset / target_.pixel_bytes);
  const auto last = static_cast<std::uint32_t>((place.offset + bytes - 1) / target_.pixel_bytes);
  if (last >= target_.size.pixels()) return;  // in a later buffer
  // Channel by channel is still one access to the pixel.
  if (!accesses_.empty() && accesses_.back().thread == thread && accesses_.back().pixel == first) return;
  accesses_.push_back({first, static_cast<std::uint16_t>(last - first + 1), thread});
}

std::optional<Target> find_target(Workspace& workspace, OpenLaunch open,
                                  const std::vector<std::size_t>& blocks) {
  TargetFinder finder(workspace);
  try {
    for (const std::size_t block : blocks) open.run_block(block, finder);
  } catch (const TargetFinder::Found&) {
    return finder.target;
  }
  return finder.target;
}

}  // namespace warpglass::emulator
