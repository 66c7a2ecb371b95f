#include "core/analysis/accesses/pixel_log.hpp"

namespace warpglass {
namespace {

class TargetFinder final : public Observer {
 public:
  // Ends the search in the middle of a block.
  struct Found : std::exception {};

  explicit TargetFinder(const Plan& plan) : plan_(&plan) {}

  std::optional<Target> target;

 private:
  void access(const WarpState& /*warp*/, const Instruction& /*by*/, const Access& access) override {
    const Region& region = *access.region;
    const Size in = plan_->size;
    if (region.space == Space::output && access.use != Use::read &&
        !plan_->operation->is_traced_by_reading()) {
      const std::size_t element_bytes =
          bytes_of(plan_->outputs.types()[0].element) / sizeof(Pixel) * plan_->variant->output_pixel_bytes;
      target = {Space::output, 0, static_cast<int>(element_bytes), plan_->output_size};
      throw Found{};
    }
    const std::size_t each = region.bytes / in.pixels();
    if (region.space == Space::scratch && access.use == Use::write && !plan_->operation->accumulates &&
        each != 0 && each <= 16 && each * in.pixels() == region.bytes)
      target = Target{Space::scratch, region.id, static_cast<int>(each), in};
    if (region.space == Space::input && access.use == Use::read && !target)
      target = Target{.pixel_bytes = static_cast<int>(input_element_bytes()), .size = in};
  }

  [[nodiscard]] std::size_t input_element_bytes() const {
    return plan_->operation->takes_arrays() ? bytes_of(plan_->inputs.first().type().element)
                                            : plan_->variant->input_pixel_bytes;
  }

  const Plan* plan_;
};

}  // namespace

const std::vector<PixelAccess>& PixelLog::record(OpenLaunch& open, std::size_t block) {
  accesses_.clear();
  last_pixels_.assign(static_cast<std::size_t>(open.launch.block.count()), ~0U);
  busy_ = {};
  open.run_block(block, *this);
  return accesses_;
}

std::vector<bool> PixelLog::touched_global_memory() const {
  std::vector<bool> touched(last_pixels_.size());
  for (unsigned thread = 0; thread < touched.size(); ++thread)
    touched[thread] = has_lane(busy_[thread / warp_size], thread % warp_size);
  return touched;
}

void PixelLog::access(const WarpState& warp, const Instruction& /*by*/, const Access& access) {
  if (!is_global(access.region->space)) return;
  busy_[warp.index] |= access.lanes;
  if (access.outside || !target_.matches(access.region->space, access.region->id, access.use)) return;
  for_lanes(access.lanes, [&](unsigned lane) {
    const auto thread = static_cast<std::uint16_t>(warp.index * warp_size + lane);
    const auto first = static_cast<std::uint32_t>(access.offset(lane) / target_.pixel_bytes);
    const auto last =
        static_cast<std::uint32_t>((access.offset(lane) + access.bytes - 1) / target_.pixel_bytes);
    // The output may go on with other buffers. Channel by channel is still one access to the pixel.
    if (last < target_.size.pixels() && std::exchange(last_pixels_[thread], first) != first)
      accesses_.push_back({first, static_cast<std::uint16_t>(last - first + 1), thread});
  });
}

std::optional<Target> find_target(const Plan& plan, OpenLaunch& open,
                                  const std::vector<std::size_t>& blocks) {
  TargetFinder finder(plan);
  try {
    for (const std::size_t block : blocks) open.run_block(block, finder);
  } catch (const TargetFinder::Found&) {
    return finder.target;
  }
  return finder.target;
}

}  // namespace warpglass
