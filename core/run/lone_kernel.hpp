#pragma once

#include <string>
#include <vector>

#include "core/model/filter.hpp"

namespace warpglass {

// A kernel that the lab launches, and what each of its parameters gets.
struct LoneKernel {
  enum class Role : std::uint8_t { input, output, width, height, count, channels, setting, zero };
  enum class Number : std::uint8_t { integer, single, real };
  // What a thread's x runs over: the columns, the rows, or all elements in one line.
  enum class Axis : std::uint8_t { columns, rows, elements };

  struct Argument {
    std::string name;
    Role role = Role::setting;
    Number number = Number::integer;
    std::string setting{};
    std::string buffer{};  // of an array operation
    // Numba passes an array with its shape, in several words. Zero for a bare pointer.
    int dimensions = 0;
    std::size_t element_bytes = 0;
    bool is_picture = false;
    bool zeroed = false;  // an exercise's output
  };

  std::string name;
  std::vector<Argument> arguments{};
  Axis x_axis = Axis::columns;
  std::string count_setting{};  // that gives the number of elements, where they are not the input's
  std::size_t input_pixel_bytes = 4;
  std::size_t output_pixel_bytes = 4;
  std::size_t zeroed_bytes = 0;  // of an output that it adds to
  std::vector<FilterParameter> filter_parameters{};
  // Those that give the columns and the rows of threads, where they are not the input's.
  std::vector<std::string> grid_settings{};
  // If set, it is launched that many times, each on the result of the launch before.
  std::string repeats_setting{};
  // Triton fixes the block, the elements that it covers, and its shared memory.
  std::optional<Dim3> fixed_block{};
  Size tile{};
  unsigned shared_bytes = 0;
  bool has_launch_of_exercise = false;

  // Null if it has none.
  [[nodiscard]] const Argument* find(Role role) const;
  // With a thread for each element. `kernel` is what the launcher knows it by.
  [[nodiscard]] Launch launch_for(const Work& work, const void* kernel) const;
  // A word for each argument. A narrower parameter takes the first bytes of its word.
  [[nodiscard]] std::vector<std::uint64_t> argument_words(const Work& work) const;
  void issue(Launcher& launcher, const Launch& launch, const Work& work) const;

 private:
  void issue_once(Launcher& launcher, const Launch& launch, const Work& work) const;
};

}  // namespace warpglass
