#include "core/run/lone_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

namespace warpglass {
namespace {

double elements_of(const LoneKernel& kernel, const Work& work) {
  return kernel.count_setting.empty() ? static_cast<double>(work.size().pixels())
                                      : work.setting(kernel.count_setting.c_str());
}

std::uint64_t word_for(const LoneKernel& kernel, const LoneKernel::Argument& argument, const Work& work) {
  using Role = LoneKernel::Role;
  double value = 0;
  switch (argument.role) {
    case Role::input:
      return reinterpret_cast<std::uintptr_t>(argument.buffer.empty() ? work.input
                                                                      : work.buffer(argument.buffer.c_str()));
    case Role::output:
      return reinterpret_cast<std::uintptr_t>(argument.buffer.empty() ? work.output
                                                                      : work.buffer(argument.buffer.c_str()));
    case Role::zero: break;
    case Role::width: value = work.width; break;
    case Role::height: value = work.height; break;
    case Role::count: value = elements_of(kernel, work); break;
    case Role::channels: value = static_cast<double>(kernel.input_pixel_bytes); break;
    case Role::setting: value = work.setting(argument.setting.c_str()); break;
  }
  const std::array<std::uint64_t, 3> forms{static_cast<std::uint64_t>(static_cast<std::int64_t>(value)),
                                           std::bit_cast<std::uint32_t>(static_cast<float>(value)),
                                           std::bit_cast<std::uint64_t>(value)};
  return forms[static_cast<std::size_t>(argument.number)];
}

Size cells_of(const LoneKernel::Argument& array, const Work& work) {
  const std::span places(work.buffers, work.buffer_count);
  return std::ranges::find_if(places,
                              [&](const BufferPlace& place) {
                                return place.is_output == (array.role == LoneKernel::Role::output) &&
                                       (array.buffer.empty() || array.buffer == place.name);
                              })
      ->cells;
}

// Numba's layout: two null pointers, the count, the size of an element, the data, the lengths and the
// strides.
void append_array(const LoneKernel& kernel, const LoneKernel::Argument& array, const Work& work,
                  std::vector<std::uint64_t>& words) {
  const bool is_output = array.role == LoneKernel::Role::output;
  const Size cells = cells_of(array, work);
  // The elements of a picture are its bytes.
  const std::size_t pixel_bytes = is_output ? kernel.output_pixel_bytes : kernel.input_pixel_bytes;
  const std::size_t channels = array.is_picture ? pixel_bytes : 1;
  const std::size_t count = cells.pixels() * channels;
  std::vector<std::uint64_t> lengths{static_cast<std::uint64_t>(cells.height),
                                     static_cast<std::uint64_t>(cells.width), channels};
  lengths.resize(static_cast<std::size_t>(array.dimensions));
  if (array.dimensions == 1) lengths = {count};
  words.insert(words.end(), {0, 0, count, array.element_bytes, word_for(kernel, array, work)});
  words.insert(words.end(), lengths.begin(), lengths.end());
  for (std::uint64_t stride = count * array.element_bytes; const std::uint64_t length : lengths)
    words.push_back(stride /= std::max<std::uint64_t>(length, 1));
}

}  // namespace

const LoneKernel::Argument* LoneKernel::find(Role role) const {
  const auto found = std::ranges::find(arguments, role, &Argument::role);
  return found != arguments.end() ? &*found : nullptr;
}

Launch LoneKernel::launch_for(const Work& work, const void* kernel) const {
  if (has_launch_of_exercise) {
    const auto given = [&](const char* setting) { return static_cast<unsigned>(work.setting(setting)); };
    return {name.c_str(),
            {given("grid.x"), given("grid.y"), given("grid.z")},
            {given("block.x"), given("block.y"), given("block.z")},
            given("block.shared"),
            kernel};
  }
  Work covered = work;
  if (!grid_settings.empty()) {
    covered.width = static_cast<int>(work.setting(grid_settings[0].c_str()));
    covered.height = static_cast<int>(work.setting(grid_settings[1].c_str()));
  }
  if (x_axis == Axis::rows) std::swap(covered.width, covered.height);
  if (x_axis == Axis::elements) {
    covered.width = static_cast<int>(elements_of(*this, work));
    covered.height = 1;
  }
  if (fixed_block) covered.block = {static_cast<unsigned>(tile.width), static_cast<unsigned>(tile.height)};
  return {name.c_str(), covered.grid_over_picture(), fixed_block.value_or(work.block),
          std::max(work.shared_bytes, shared_bytes), kernel};
}

std::vector<std::uint64_t> LoneKernel::argument_words(const Work& work) const {
  std::vector<std::uint64_t> words;
  words.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    if (argument.dimensions == 0) {
      words.push_back(word_for(*this, argument, work));
    } else {
      append_array(*this, argument, work, words);
    }
  }
  return words;
}

void LoneKernel::issue(Launcher& launcher, const Launch& launch, const Work& work) const {
  Work step = work;
  if (!repeats_setting.empty()) {
    const std::array turns{launcher.scratch(work.size().bytes()), launcher.scratch(work.size().bytes())};
    for (auto left = static_cast<std::size_t>(work.setting(repeats_setting.c_str())); left > 1; --left) {
      step.output = turns[left % 2];
      issue_once(launcher, launch, step);
      step.input = std::exchange(step.output, work.output);
    }
  }
  issue_once(launcher, launch, step);
}

void LoneKernel::issue_once(Launcher& launcher, const Launch& launch, const Work& work) const {
  std::vector<std::uint64_t> words = argument_words(work);
  std::vector<void*> addresses;
  addresses.reserve(words.size());
  for (std::uint64_t& word : words) addresses.push_back(&word);
  if (zeroed_bytes != 0) launcher.zero(work.output, zeroed_bytes);
  for (const Argument& output : arguments) {
    if (output.zeroed)
      launcher.zero(work.buffer(output.buffer.c_str()),
                    cells_of(output, work).pixels() * output.element_bytes * (output.is_picture ? 4 : 1));
  }
  launcher.launch(launch, addresses.data());
}

}  // namespace warpglass
