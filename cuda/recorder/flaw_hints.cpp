#include "cuda/recorder/flaw_hints.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "cuda/instrument/source_text.hpp"

namespace warpglass::emulator {
namespace {

struct Condition {
  int line;
  std::string text;  // without white space
  bool leaves;       // its statement is a return
};

// Those of the `if` statements from the last __global__ up to the end of `last_line`.
std::vector<Condition> conditions_before(std::string_view code, int last_line) {
  std::vector<Condition> conditions;
  int line = 1;
  std::size_t counted_to = 0;
  for (std::size_t at = find_word(code, "if"); at != nowhere; at = find_word(code, "if", at + 1)) {
    const std::string_view passed = code.substr(counted_to, at - counted_to);
    line += static_cast<int>(std::ranges::count(passed, '\n'));
    counted_to = at;
    if (line > last_line) break;
    if (find_word(passed, "__global__") != nowhere) conditions.clear();
    const std::size_t open = code.find_first_not_of(" \t\n", at + 2);
    const std::size_t close = open != nowhere && code[open] == '(' ? closing_bracket(code, open) : nowhere;
    if (close == nowhere) continue;
    Condition condition{line, std::string(code.substr(open + 1, close - open - 1)), false};
    std::erase_if(condition.text, [](unsigned char c) { return std::isspace(c) != 0; });
    const std::size_t statement = code.find_first_not_of(" \t\n{", close + 1);
    condition.leaves = statement != nowhere && code.substr(statement).starts_with("return");
    conditions.push_back(std::move(condition));
  }
  return conditions;
}

// Whether it lets an index through that equals the count it is compared with.
bool admits_one_too_many(const Condition& condition) {
  const std::string_view text = condition.text;
  const std::string_view sign = condition.leaves ? ">" : "<=";
  for (std::size_t at = text.find(sign, 1); at != nowhere; at = text.find(sign, at + 1)) {
    const std::size_t begin = at + sign.size();
    const std::string_view limit = text.substr(begin, text.find_first_of("&|", begin) - begin);
    const std::string_view before = text.substr(0, at);
    const bool is_a_count = !limit.empty() &&
                            (std::isalpha(static_cast<unsigned char>(limit[0])) != 0 || limit[0] == '(') &&
                            limit.find('-') == nowhere;
    // Not a shift, an arrow, or a lower bound such as 0 <= x.
    if (is_a_count && std::string_view("<>-0").find(before.back()) == nowhere) return true;
  }
  return false;
}

std::string off_by_one_hint(const std::vector<Condition>& conditions) {
  const auto found = std::ranges::find_if(conditions, admits_one_too_many);
  if (found == conditions.end()) return {};
  return fmt::format("The bounds check{} is off by one: indices end at the size minus 1, so write {}.",
                     on_line(found->line), found->leaves ? ">= in place of >" : "< in place of <=");
}

}  // namespace

std::string bounds_hint(const Tally& tally, Size size, std::string_view code) {
  if (tally.place.space == Space::shared) {
    return tally.place.name == shared_regions().front().name()
               ? "Does the launch ask for enough? The Shared slider, or --shmem, sets it."
               : "Is the array large enough for this block?";
  }
  if (tally.flaw == Flaw::before_start) return "Can the index be negative at the picture's edge?";
  const std::vector<Condition> conditions = conditions_before(code, tally.line);
  const std::size_t row_bytes =
      tally.place.size / static_cast<std::size_t>(std::min(size.width, size.height));
  if (std::cmp_less_equal(tally.overshoot, row_bytes + sizeof(Pixel))) {
    if (std::string hint = off_by_one_hint(conditions); !hint.empty()) return hint;
  }
  const auto check = std::ranges::find_if(
      conditions, [](const Condition& each) { return each.text.find_first_of("<>") != nowhere; });
  if (check == conditions.end())
    return tally.use == Use::read ? "Is the bounds check missing, or after the read?"
                                  : "Is the bounds check missing?";
  return fmt::format(
      "The check{} lets this index through. Does it test both x and y, each against its own size? {}",
      on_line(check->line),
      tally.use == Use::read ? "Are the neighbours' places clamped?" : "Is the row multiplied by the width?");
}

std::string overlap_hint(const Tally& tally, std::string_view code) {
  std::string packed(code);
  std::erase_if(packed, [](unsigned char c) { return std::isspace(c) != 0; });
  const auto uses = [&](std::string_view variable, char axis) {
    return packed.find(fmt::format("{}.{}", variable, axis)) != nowhere;
  };
  const Pass& pass = tally.pass;
  for (const auto& [name, axis] : {std::pair{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}}) {
    for (const auto& [variable, shape] : {std::pair{"threadIdx", pass.block}, {"blockIdx", pass.grid}}) {
      if (shape.*axis > 1 && !uses(variable, name))
        return fmt::format("The launch has {} values of {}.{}, but the kernel never uses it.",
                           grouped(shape.*axis), variable, name);
    }
  }
  if (std::string hint = off_by_one_hint(conditions_before(code, tally.line)); !hint.empty()) return hint;
  return "The threads' indices overlap. Is blockIdx multiplied by blockDim, and the row by the width?";
}

}  // namespace warpglass::emulator
