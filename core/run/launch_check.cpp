#include "core/run/launch_check.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "core/run/guard_bands.hpp"

namespace warpglass {
namespace {

constexpr std::array<unsigned Dim3::*, 3> axes{&Dim3::x, &Dim3::y, &Dim3::z};
constexpr std::string_view axis_names = "xyz";
constexpr unsigned unlimited = ~0U;

// Keeps four times any thread's index within an int, and a launch of idle blocks well under a second.
constexpr double most_threads = 1U << 29U;
constexpr double most_blocks = 1U << 26U;

Dim3 halved_until(Dim3 block, unsigned threads) {
  while (block.count() > threads) {
    unsigned& wider = block.x > block.y ? block.x : block.y;
    unsigned& longest = block.z > wider ? block.z : wider;
    longest -= longest / 2;
  }
  return block;
}

void check_axes(std::string_view what, Dim3 shape, Dim3 limit, std::string_view device) {
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (shape.*axes[axis] <= limit.*axes[axis]) continue;
    fail(Cause::invalid_launch, "The {} is {} in {}, and {} allows {}.", what, grouped(shape.*axes[axis]),
         axis_names[axis], device, grouped(limit.*axes[axis]));
  }
}

void check_block(Dim3 block, const Limits& limits, std::string_view device) {
  if (block.count() > limits.block_threads) {
    fail(Cause::invalid_launch, Detail::block_too_large,
         "A {}block has {} threads, and {} allows {}. Try {}.",
         block.count() == block.x ? "" : shape_text(block) + " ", grouped(block.count()), device,
         grouped(limits.block_threads), shape_text(halved_until(block, limits.block_threads)));
  }
  check_axes("block", block, limits.block, device);
}

std::string_view name_of(const BackendInfo& backend) {
  return std::array{"this GPU", "the emulated GPU",
                    "this device"}[static_cast<std::size_t>(backend.processor)];
}

void check_limits(const Launch& launch, const Limits& limits, std::string_view device) {
  check_cuda_limits(launch, limits, device);
  if (launch.threads() > most_threads || launch.grid.count() > most_blocks) {
    fail(
        Cause::too_slow,
        "A launch of {} in {} could freeze the display; the most is {} in {}. Try a smaller grid or larger blocks.",
        counted(launch.threads(), "thread"), counted(launch.grid.count(), "block"), grouped(most_threads),
        grouped(most_blocks));
  }
}

bool within(Dim3 shape, Dim3 min, Dim3 max) {
  return std::ranges::all_of(axes,
                             [&](auto axis) { return shape.*axis >= min.*axis && shape.*axis <= max.*axis; });
}

void check_rules(const Plan& plan) {
  const VariantSpec& spec = plan.variant->spec;
  if (within(plan.block(), spec.rules.min_block, spec.rules.max_block) &&
      plan.block().x % spec.rules.block_x_multiple == 0 &&
      within(plan.job.launch.grid.value_or(Dim3{}), Dim3{}, spec.rules.max_grid)) {
    return;
  }
  fail(Cause::invalid_launch, "{} is written for {}. Try a block of {} and the automatic grid.",
       plan.variant->name, rules_text(spec.rules), shape_text(spec.block));
}

// Nothing is known of a user's kernel, but where an operation needs doubles it costs as much as the
// textbook's.
const VariantSpec& cost_model_of(const Plan& plan) {
  if (plan.variant->text.empty() || !plan.on_gpu() || !plan.operation->has_baselines())
    return plan.variant->spec;
  const VariantSpec& textbook = find_variant(plan.job.op, "textbook", "cuda").spec;
  return textbook.doubles ? textbook : plan.variant->spec;
}

void check_duration(const Plan& plan, const Limits& limits) {
  const VariantSpec& spec = cost_model_of(plan);
  const Launch* launch = plan.main_launch();
  double steps = (spec.steps != nullptr ? spec.steps(plan.work(nullptr, nullptr)) : 1) *
                 std::max<double>(1, plan.launches.size());
  // Tiles and tensor cores save an emulator nothing.
  if (!plan.on_gpu())
    steps = std::max(steps, plan.arithmetic() / 2 / static_cast<double>(plan.size.pixels()));
  // On a GPU, a block smaller than a warp wastes the other lanes.
  const double lanes_used =
      launch != nullptr && plan.on_gpu() ? std::min(1.0, launch->block.count() / warp_size) : 1;
  // A step of `gray` mostly waits for memory, which hides a slowdown of about four.
  const double slowdown = spec.doubles ? std::max(1.0, limits.double_slowdown / 4.0) : 1;
  double most_pixels = limits.steps_in_job * lanes_used / steps / slowdown;
  const bool strides = plan.variant->strides_on(plan.job.backend) && launch != nullptr;
  if (strides) most_pixels = std::min(most_pixels, limits.steps_in_thread * launch->threads() / steps);
  const Size size = plan.size;
  if (static_cast<double>(size.pixels()) <= most_pixels) return;
  if (!plan.operation->takes_picture() && size.pixels() == 1)
    fail(Cause::too_slow, "{} is too slow with these settings{}.", plan.variant->name,
         slowdown > 1 ? " on a GPU that is slow at doubles. Try a smaller problem"
                      : " and so few threads. Try a larger grid");
  const char* why = plan.job.backend == "emulator" ? " on the emulator" : " in software";
  if (plan.on_gpu()) why = ": it could freeze the display";
  if (slowdown > 1) why = ": this GPU is slow at doubles, so it could freeze the display";
  if (plan.operation->takes_arrays() && (!plan.operation->seeded_by_picture || !plan.job.arrays.empty()))
    fail(Cause::too_slow, "{}{} is too slow for arrays of this size{}. Try smaller ones.", plan.variant->name,
         strides ? " with " + counted(launch->threads(), "thread") : "", why);
  const auto pixels_that_fit = static_cast<std::size_t>(most_pixels);
  throw Failure(Cause::too_slow,
                fmt::format("{}{} is too slow for {}{}. The largest it takes is {}.", plan.variant->name,
                            strides ? " with " + counted(launch->threads(), "thread") : "", size_text(size),
                            why, size_text(shrink_to_fit(size, pixels_that_fit))),
                pixels_that_fit);
}

void check_architecture(const Plan& plan) {
  const int needed = plan.variant->spec.least_architecture;
  const std::optional<GpuModel>& gpu = plan.backend->info().model;
  if (plan.on_cuda() && gpu && gpu->architecture < needed)
    fail(
        Cause::unavailable,
        "{} needs a GPU of compute capability {:.1f} or newer, and this one has {:.1f}. It runs on the emulator back end.",
        plan.variant->name, needed / 10.0, gpu->architecture / 10.0);
}

// Past the guard band, a GPU's stray writes could hit the driver's own data.
void check_reach(const Plan& plan, const Launch& launch) {
  const Size size = plan.output_size;
  const double reach =
      (1.0 * launch.grid.y * launch.block.y - 1) * size.width + 1.0 * launch.grid.x * launch.block.x;
  const double beyond = reach - static_cast<double>(size.pixels());
  const auto room = static_cast<double>(guard_words(plan));
  if (beyond > room)
    fail(Cause::invalid_launch,
         "This trap would write up to {} past the output, and there is room for {}. Try a smaller launch.",
         counted(beyond, "pixel"), grouped(room));
}

// "block y = 1", "block x from 32 to 256"; nothing for a free axis.
void describe_axes(std::string_view what, Dim3 min, Dim3 max, std::vector<std::string>& parts) {
  if (min == max) {
    parts.push_back(fmt::format("a {} of {}", what, shape_text(min)));
    return;
  }
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const unsigned low = min.*axes[axis];
    const unsigned high = max.*axes[axis];
    const std::string name = fmt::format("{} {}", what, axis_names[axis]);
    if (low == high) {
      parts.push_back(fmt::format("{} = {}", name, low));
    } else if (high != unlimited) {
      parts.push_back(fmt::format("{} from {} to {}", name, low, high));
    } else if (low > 1) {
      parts.push_back(fmt::format("{} from {}", name, low));
    }
  }
}

std::string dim3_text(Dim3 shape) {
  if (shape.z != 1) return fmt::format("dim3({}, {}, {})", shape.x, shape.y, shape.z);
  if (shape.y != 1) return fmt::format("dim3({}, {})", shape.x, shape.y);
  return fmt::format("{}", shape.x);
}

}  // namespace

void check_cuda_limits(const Launch& launch, const Limits& limits, std::string_view device) {
  for (const auto& [what, shape] : {std::pair{"grid", launch.grid}, {"block", launch.block}}) {
    if (shape.count() == 0)
      fail(Cause::invalid_launch, "The {} is {}, and none of its sides may be 0. Does a division round down?",
           what, shape_text(shape));
  }
  check_block(launch.block, limits, device);
  check_axes("grid", launch.grid, limits.grid, device);
  if (launch.shared_bytes > limits.shared_bytes) {
    fail(Cause::invalid_launch, "The launch asks for {} bytes of shared memory a block, and {} allows {}.",
         grouped(launch.shared_bytes), device, grouped(limits.shared_bytes));
  }
}

void check_launch(const Launch& launch, const BackendInfo& backend) {
  check_limits(launch, backend.limits, name_of(backend));
}

void check_plan(const Plan& plan) {
  if (!plan.allows(plan.job.transfer)) {
    fail(Cause::invalid_launch, "The copies cannot overlap. {} Try pinned transfers.", plan.why_no_overlap());
  }
  const Limits& limits = plan.backend->info().limits;
  const std::string_view device = name_of(plan.backend->info());
  check_architecture(plan);
  if (plan.variant->takes_launch() && !plan.variant->own_launch) {
    check_block(plan.block(), limits, device);
    check_rules(plan);
  }
  for (const Launch& launch : plan.launches) check_limits(launch, limits, device);
  if (plan.variant->spec.strays && !plan.launches.empty()) check_reach(plan, plan.launches.front());
  check_duration(plan, limits);
}

void check_kernel_threads(const Launch& launch, unsigned max_threads, int registers) {
  if (launch.block.count() <= max_threads) return;
  // Registers are handed out eight at a time, and to four warps at a time.
  constexpr unsigned registers_in_block = 65'536;
  const unsigned by_registers = registers_in_block / ((std::max(registers, 1) + 7) / 8 * 8) / 128 * 128;
  if (max_threads < std::min(by_registers, Limits{}.block_threads))
    throw over_launch_bounds(launch.block, max_threads);
  fail(Cause::invalid_launch,
       "A {} block has {} threads, and with {} registers a thread this kernel allows {}. Try {}.",
       shape_text(launch.block), grouped(launch.block.count()), registers, grouped(max_threads),
       shape_text(halved_until(launch.block, max_threads)));
}

Failure over_launch_bounds(Dim3 block, unsigned bound) {
  return {
      Cause::invalid_launch,
      fmt::format(
          "The kernel's __launch_bounds__ allows {} in a block, and the launch has {}. Raise the bound, or try a block of {}.",
          counted(bound, "thread"), grouped(block.count()),
          shape_text(halved_until(block, std::max(bound, 1U))))};
}

void check_shared_memory(const Launch& launch, const Limits& limits, std::size_t static_bytes,
                         bool opted_in) {
  constexpr std::size_t by_default = 48U << 10U;
  const std::size_t total = static_bytes + launch.shared_bytes;
  if (total <= std::min<std::size_t>(by_default, limits.shared_bytes)) return;
  const std::string declared = grouped(static_cast<double>(static_bytes));
  if (static_bytes > by_default)
    fail(Cause::invalid_launch,
         "The kernel declares {} bytes of shared memory, and CUDA allows {}. Use smaller arrays.", declared,
         grouped(by_default));
  if (total > limits.shared_bytes) {
    fail(Cause::invalid_launch,
         "The kernel declares {} bytes of shared memory and the launch adds {}; this GPU allows {} together.",
         declared, grouped(launch.shared_bytes), grouped(limits.shared_bytes));
  }
  if (!opted_in) {
    fail(
        Cause::invalid_launch,
        "A block needs {} bytes of shared memory, and CUDA allows {} unless the program opts in to more. Use less, or "
        "first call cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize.",
        grouped(static_cast<double>(total)), grouped(by_default));
  }
}

std::string rules_text(const LaunchRules& rules) {
  std::vector<std::string> parts;
  describe_axes("block", rules.min_block, rules.max_block, parts);
  if (rules.block_x_multiple > 1)
    parts.push_back(fmt::format("block x a multiple of {}", rules.block_x_multiple));
  describe_axes("grid", Dim3{}, rules.max_grid, parts);
  return joined(parts);
}

std::string launch_text(const Launch& launch) {
  return fmt::format("<<<{}, {}, {}>>>", dim3_text(launch.grid), dim3_text(launch.block),
                     launch.shared_bytes);
}

std::string named_launch_text(const Plan& plan, const Launch& launch) {
  if (!plan.is_port()) return launch.name + launch_text(launch);
  return fmt::format("{} work-groups of {}", shape_text(launch.grid), shape_text(launch.block));
}

}  // namespace warpglass
