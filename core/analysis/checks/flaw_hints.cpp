#include "core/analysis/checks/flaw_hints.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

bool is_size_name(std::string_view expression) {
  const std::string name = lower_case(std::string(expression));
  return name == "w" || name == "h" || name == "n" || name == "w*h" ||
         std::ranges::any_of(words_of("width height cols rows size total pixels count len"),
                             [&](std::string_view part) { return name.find(part) != nowhere; });
}

// The sign, if the line compares an index with a size so that the size itself gets through.
std::string_view sign_off_by_one(std::string line) {
  std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
  const bool branches = line.find("if(") != nowhere || line.find('?') != nowhere;
  for (const std::string_view sign : {"<=", ">"}) {
    for (std::size_t at = line.find(sign, 1); at != nowhere && (sign == "<=" || branches);
         at = line.find(sign, at + 1)) {
      const std::size_t begin = at + sign.size();
      const std::string_view limit =
          std::string_view(line).substr(begin, line.find_first_of("&|;,?){", begin) - begin);
      if (std::string_view("<>-").find(line[at - 1]) == nowhere && limit.find_first_of("-=>/") == nowhere &&
          is_size_name(limit))
        return sign;
    }
  }
  return {};
}

struct Checks {
  bool any = false;  // of the lines up to the access compares anything
  std::string off_by_one{};
};

// From the access upwards. Other kernels do not count, but macros and helpers do.
Checks checks_before(std::string_view code, int last_line) {
  Checks checks;
  Checks outside_kernels;
  bool in_kernel = false;
  int number = 0;
  for (const auto part : std::views::split(code, '\n') | std::views::take(last_line)) {
    const std::string line(part.begin(), part.end());
    ++number;
    if (find_word(line, "__global__") != nowhere) {
      if (!std::exchange(in_kernel, true)) outside_kernels = checks;
      checks = outside_kernels;
    }
    checks.any = checks.any || (find_word(line, "if") != nowhere && line.find_first_of("<>!") != nowhere);
    if (const std::string_view sign = sign_off_by_one(line); !sign.empty())
      checks.off_by_one =
          fmt::format("The bounds check{} is off by one: indices end at the size minus 1, so write {}.",
                      on_line(number), sign == ">" ? ">= in place of >" : "< in place of <=");
  }
  return checks;
}

std::string hint_for_buffer(const Tally& tally, std::string_view code) {
  if (tally.flaw == Flaw::before_start) return "Can the index be negative?";
  const Checks checks = checks_before(code, tally.line);
  const std::string size =
      fmt::format("It has {}. ", counted(static_cast<double>(tally.region.bytes), "byte"));
  if (!checks.off_by_one.empty() && tally.overshoot < 16) return size + checks.off_by_one;
  return size + (checks.any ? "Is it large enough, and does the bounds check cover this index?"
                            : "Is it too small, or is the bounds check missing or too late?");
}

}  // namespace

std::string bounds_hint(const Tally& tally, Size size, std::string_view code) {
  if (!tally.hint.empty()) return tally.hint;
  if (size.pixels() == 0 && tally.region.space == Space::scratch) return hint_for_buffer(tally, code);
  if (size.pixels() == 0 && tally.region.space == Space::shared && tally.region.name.empty())
    return fmt::format("The launch asks for {}, as the third value in <<<>>>. Is that enough?",
                       counted(static_cast<double>(tally.region.bytes), "byte"));
  if (tally.region.space == Space::shared) {
    return tally.region.name.empty()
               ? "Does the launch ask for enough? The Shared slider, or --shmem, sets it."
               : "Is the array large enough for this block?";
  }
  if (tally.region.space > Space::scratch)
    return fmt::format("It has {}. Indices go from 0 to the number of its elements minus 1.",
                       counted(static_cast<double>(tally.region.bytes), "byte"));
  if (tally.flaw == Flaw::before_start) return "Can the index be negative at an edge?";
  const Checks checks = checks_before(code, tally.line);
  const std::size_t row_bytes =
      tally.region.bytes / static_cast<std::size_t>(std::min(size.width, size.height));
  if (!checks.off_by_one.empty() && std::cmp_less_equal(tally.overshoot, 2 * row_bytes))
    return checks.off_by_one;
  if (!checks.any)
    return tally.use == Use::read ? "Is the bounds check missing, or after the read?"
                                  : "Is the bounds check missing?";
  return fmt::format(
      "Are both x and y checked, each against its own size? Is the row multiplied by the width?{}",
      tally.use == Use::read ? " If it reads a neighbour, is that place clamped to the size minus 1?" : "");
}

std::string overlap_hint(const Tally& tally, std::string_view code) {
  std::string packed(code);
  std::erase_if(packed, [](unsigned char c) { return std::isspace(c) != 0; });
  const auto uses = [&](std::string_view variable, char axis) {
    return packed.find(fmt::format("{}.{}", variable, axis)) != nowhere;
  };
  const Launch& launch = tally.launch;
  for (const auto& [name, axis] : {std::pair{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}}) {
    for (const auto& [variable, shape] : {std::pair{"threadIdx", launch.block}, {"blockIdx", launch.grid}}) {
      if (shape.*axis > 1 && !uses(variable, name))
        return fmt::format("The launch has {} values of {}.{}, but the kernel never uses it.",
                           grouped(shape.*axis), variable, name);
    }
  }
  if (std::string hint = checks_before(code, tally.line).off_by_one; !hint.empty()) return hint;
  return "The threads' indices overlap. Is blockIdx multiplied by blockDim, and the row by the width? If the index comes from the data, can two threads get the same one?";
}

}  // namespace warpglass
