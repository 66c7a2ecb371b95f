#include "cuda/compiler/binding/trial.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "cuda/compiler/sources.hpp"
#include "cuda/ptx/grid.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::user {
namespace {

using Axis = LoneKernel::Axis;

// Not square, and whole blocks, so that a missing bounds check does not mislead.
constexpr Size trial_size{64, 96};

struct Touched {
  bool read = false;
  bool written = false;
  bool fourth_bytes = false;  // where alpha would be
  std::int64_t end = 0;
  double bytes_written = 0;
  std::optional<std::int64_t> lane_step{};  // between the first writes of two neighbours in x

  // Zero if the accesses do not tell.
  [[nodiscard]] std::size_t pixel_bytes() const {
    const double each = static_cast<double>(end) / static_cast<double>(trial_size.pixels());
    if (each > 2 && !fourth_bytes) return 4;
    for (const std::size_t bytes : {1U, 3U, 4U}) {
      if (std::abs(each / static_cast<double>(bytes) - 1) < 0.12) return bytes;
    }
    return 0;
  }
};

class Trial final : private Observer {
 public:
  Trial(const LoneKernel& kernel, const Operation& operation, const std::string& ptx,
        const std::string& entry) {
    std::vector<Setting> settings;
    Settings values = complete_settings(operation, {});
    if (!kernel.grid_settings.empty())
      values = {{"n", trial_size.width}, {"m", trial_size.height}, {"k", 16}};
    const auto cells_of = [&](const BufferDeclaration& buffer) {
      return as_grid({.name = "", .shape = buffer.shape(trial_size, values)});
    };
    std::vector<BufferPlace> places;
    places.reserve(operation.inputs.size() + 1);
    for (const BufferDeclaration& each : operation.inputs)
      places.push_back({each.name.c_str(), false, 0, cells_of(each)});
    places.push_back({operation.outputs[0].name.c_str(), true, 0, cells_of(operation.outputs[0])});
    for (const auto& [name, value] : values) settings.push_back({name.c_str(), value});
    ptx::Memory memory;
    ptx::Program program(ptx, file_alias, memory);
    const auto buffer = [&](Space space) {
      const ptx::Segment& segment = *memory.allocate(space, "", 4 * trial_size.bytes());
      for (std::size_t i = 0; i < segment.bytes; ++i)
        segment.data[i] = static_cast<std::byte>(i * 2'654'435'761U >> 13U);
      return std::bit_cast<void*>(segment.address);
    };
    const Work work{.input = buffer(Space::input),
                    .output = buffer(Space::output),
                    .width = trial_size.width,
                    .height = trial_size.height,
                    .block = kernel.x_axis == Axis::elements ? Dim3{256} : Dim3{16, 16},
                    .grid = {},
                    .shared_bytes = 32U << 10U,
                    .settings = settings.data(),
                    .setting_count = settings.size(),
                    .buffers = places.data(),
                    .buffer_count = places.size()};
    std::vector<std::uint64_t> words = kernel.argument_words(work);
    std::vector<void*> arguments;
    arguments.reserve(words.size());
    for (std::uint64_t& word : words) arguments.push_back(&word);
    // The checkers will report whatever goes wrong here.
    attempt([&] {
      ptx::Grid grid(program.kernel(*program.find_kernel(entry)), memory, kernel.launch_for(work, nullptr),
                     arguments.data());
      grid.most_steps_in_block = 3e6;
      grid.print = [](std::string_view /*text*/) {};
      const std::array<Observer*, 1> observers{this};
      std::size_t next = 0;
      ptx::run_blocks([&](bool /*needed*/) {
        return next < grid.blocks() ? std::optional(ptx::BlockTask{&grid, next++, observers}) : std::nullopt;
      });
    });
  }

  Touched input;
  Touched output;

 private:
  void access(const WarpState& /*warp*/, const Instruction& /*by*/, const Access& access) override {
    if (access.outside || access.region->space > Space::output) return;
    Touched& buffer = access.region->space == Space::input ? input : output;
    (access.use == Use::read ? buffer.read : buffer.written) = true;
    for_lanes(access.lanes, [&](unsigned lane) {
      buffer.end = std::max<std::int64_t>(buffer.end, access.offset(lane) + access.bytes);
      buffer.fourth_bytes = buffer.fourth_bytes || access.offset(lane) % 4 + access.bytes >= 4;
      if (access.use != Use::read) buffer.bytes_written += access.bytes;
    });
    if (access.use != Use::read && !buffer.lane_step && (access.lanes & 3U) == 3)
      buffer.lane_step = access.offset(1) - access.offset(0);
  }
};

void swap_roles(LoneKernel& kernel, LoneKernel::Role one, LoneKernel::Role other) {
  for (LoneKernel::Argument& argument : kernel.arguments) {
    if (argument.role == one || argument.role == other) argument.role = argument.role == one ? other : one;
  }
}

class Settler {
 public:
  Settler(Binding& binding, const Operation& operation, const std::string& ptx, const std::string& entry)
      : binding_(&binding), kernel_(&binding.kernel), operation_(&operation), ptx_(&ptx), entry_(&entry) {}

  void run() {
    if (binding_->buffers_by_order) settle_buffers();
    if (kernel_->fixed_block) return;
    if (kernel_->find(LoneKernel::Role::output)->dimensions != 0) {
      settle_shaped_arrays();
      return;
    }
    if (!kernel_->grid_settings.empty()) settle_axis_of_product();
    if (!operation_->takes_picture()) return;
    if (kernel_->find(LoneKernel::Role::input) == nullptr && trial().output.read)
      fail(Cause::bad_request, "It reads and writes {}, and the lab keeps the input and the output apart.",
           name(LoneKernel::Role::output));
    if (kernel_->find(LoneKernel::Role::channels) != nullptr && binding_->input_bytes_open)
      kernel_->input_pixel_bytes = 3;
    if (kernel_->x_axis == Axis::columns &&
        kernel_->find(LoneKernel::Role::height) < kernel_->find(LoneKernel::Role::width))
      settle_axes();
    if (binding_->input_bytes_open || binding_->output_bytes_open) settle_channels();
    if (binding_->sizes_by_order) {
      binding_->notes.push_back(fmt::format(
          "Nothing says which of {0} and {1} is the width, so it is the first, {0}. To settle it, call them width and height.",
          name(LoneKernel::Role::width), name(LoneKernel::Role::height)));
    }
  }

 private:
  [[nodiscard]] Trial trial() const { return {*kernel_, *operation_, *ptx_, *entry_}; }
  [[nodiscard]] const std::string& name(LoneKernel::Role role) const { return kernel_->find(role)->name; }

  void settle_buffers() {
    const Trial seen = trial();
    if (seen.input.written && !seen.input.read && seen.output.read && !seen.output.written) {
      swap_roles(*kernel_, LoneKernel::Role::input, LoneKernel::Role::output);
      std::swap(kernel_->input_pixel_bytes, kernel_->output_pixel_bytes);
      std::swap(binding_->input_bytes_open, binding_->output_bytes_open);
      binding_->notes.push_back(fmt::format(
          "Nothing says which pointer is the input, so it is {0}, which the kernel reads. To settle it, make {0} const.",
          name(LoneKernel::Role::input)));
    } else {
      binding_->notes.push_back(fmt::format(
          "Nothing says which pointer is the input, so it is the first, {}. To settle it, make the input const.",
          name(LoneKernel::Role::input)));
    }
  }

  // The rows come first. Many such kernels let x run over them, and some use the two names the other way
  // round.
  void settle_axes() {
    const double written = trial().output.bytes_written;
    kernel_->x_axis = Axis::rows;
    const Trial turned = trial();
    if (turned.output.bytes_written > written && turned.output.lane_step >= trial_size.width &&
        !operation_->transposes)
      return;
    kernel_->x_axis = Axis::columns;
    if (turned.output.bytes_written <= written) return;
    swap_roles(*kernel_, LoneKernel::Role::width, LoneKernel::Role::height);
    binding_->notes.push_back(fmt::format(
        "The kernel uses {0} as the length of a row, so {0} is the width. To settle it, swap the two names.",
        name(LoneKernel::Role::width)));
  }

  // Numba's arrays know their shapes. What is left open is which way x runs, and whether there is an alpha.
  void settle_shaped_arrays() {
    const LoneKernel::Argument& output = *kernel_->find(LoneKernel::Role::output);
    const bool is_grid = kernel_->x_axis == Axis::columns;
    const bool may_lack_alpha = output.is_picture && output.dimensions == 3 && binding_->output_bytes_open;
    if ((!is_grid && !may_lack_alpha) || !(operation_->takes_picture() || operation_->takes_arrays())) return;
    const Touched written = trial().output;
    if (may_lack_alpha && written.written && !written.fourth_bytes) kernel_->output_pixel_bytes = 3;
    if (!is_grid) return;
    kernel_->x_axis = Axis::rows;
    if (trial().output.bytes_written <= written.bytes_written) kernel_->x_axis = Axis::columns;
  }

  void settle_axis_of_product() {
    if (trial().output.lane_step >= trial_size.width * std::int64_t{sizeof(float)})
      kernel_->x_axis = Axis::rows;
  }

  void settle_channels() {
    const Trial seen = trial();
    const auto settle = [&](LoneKernel::Role role, std::size_t found, std::size_t& pixel_bytes) {
      if (found != 0) {
        pixel_bytes = found;
        return;
      }
      binding_->notes.push_back(fmt::format(
          "Nothing says how many bytes a pixel of {0} has, so it has {1}. To settle it, add a comment such as: // {0}: 3 channels",
          name(role), pixel_bytes));
    };
    if (binding_->output_bytes_open)
      settle(LoneKernel::Role::output, seen.output.pixel_bytes(), kernel_->output_pixel_bytes);
    // A kernel that takes a byte for a whole pixel has a bug, unless all that it handles is gray.
    const bool may_be_gray = kernel_->output_pixel_bytes == 1 && operation_->name != "gray";
    const std::size_t found = seen.input.pixel_bytes();
    if (binding_->input_bytes_open && seen.input.read)
      settle(LoneKernel::Role::input, found == 1 && !may_be_gray ? 0 : found, kernel_->input_pixel_bytes);
  }

  Binding* binding_;
  LoneKernel* kernel_;
  const Operation* operation_;
  const std::string* ptx_;
  const std::string* entry_;
};

}  // namespace

void settle_by_trial(Binding& binding, const Operation& operation, const std::string& ptx,
                     const std::string& entry) {
  if (operation.exercise) return;
  const Operation filter = filter_with(binding.kernel.filter_parameters);
  Settler(binding, operation.is_filter() ? filter : operation, ptx, entry).run();
}

}  // namespace warpglass::user
