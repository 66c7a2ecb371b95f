#include "core/run/chains/chain_words.hpp"

#include <ranges>

#include "core/base/text.hpp"
#include "core/model/filter.hpp"

namespace warpglass {
namespace {

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, ','))
    parts.emplace_back(trimmed({part.begin(), part.end()}));
  return parts;
}

void take_chain_setting(Chain& chain, const std::string& key, double value) {
  const std::size_t dot = key.find('.');
  const std::string owner = dot == std::string::npos ? "" : key.substr(0, dot);
  const std::string name = key.substr(dot + 1);
  const auto has_it = [&](const RunRequest& stage) {
    return find_operation(stage.op).find_parameter(name) != nullptr;
  };
  // A filter's parameters are not known until it is built.
  const bool built_in = std::ranges::any_of(chain, has_it);
  bool taken = false;
  for (int number = 1; RunRequest& stage : chain) {
    const bool by_number = owner == std::to_string(number++);
    const bool by_name = owner.empty()
                             ? chain.size() == 1 || (built_in ? has_it(stage) : stage.op == filter_name)
                             : owner == stage.op;
    if (by_number) stage.settings[name] = value;
    if (by_name && (!owner.empty() || !stage.settings.contains(name))) stage.settings[name] = value;
    taken = taken || by_number || by_name;
  }
  if (!taken)
    fail(Cause::bad_request,
         "No stage takes the setting \"{}\". Name its stage, as in blur.radius or 2.radius.", printable(key));
}

std::string launch_shape_word(const std::optional<Dim3>& shape) {
  if (!shape) return "auto";
  const std::string text =
      shape->y == 1 && shape->z == 1 ? fmt::format("{}", shape->x) : fmt::format("{}x{}", shape->x, shape->y);
  return shape->z == 1 ? text : fmt::format("{}x{}", text, shape->z);
}

}  // namespace

Chain parse_chain(const ChainWords& words, std::string_view prefix) {
  Chain chain;
  for (const std::string& op : split_at_commas(words.op)) chain.push_back({.op = op});
  if (chain.empty()) chain.push_back({.op = ""});
  check_chain(chain);
  const auto for_each_stage = [&](const std::string& text, std::string_view field, const auto& take) {
    const std::string name = fmt::format("{}{}", prefix, field);
    const std::vector<std::string> values = chain.size() == 1 ? std::vector{text} : split_at_commas(text);
    if (text.empty()) return;
    if (values.size() != 1 && values.size() != chain.size())
      fail(Cause::bad_request,
           "{} has {} values, and the chain has {} stages. Give one for all, or one for each.", name,
           values.size(), chain.size());
    for (std::size_t i = 0; i < chain.size(); ++i) take(chain[i], values[i % values.size()], name);
  };
  using Text = const std::string&;
  for_each_stage(words.variant, "variant",
                 [](RunRequest& stage, Text value, Text) { stage.variant = value; });
  for_each_stage(words.block, "block", [](RunRequest& stage, Text value, Text name) {
    if (value != "auto") stage.launch.block = parse_shape(value, name);
  });
  for_each_stage(words.grid, "grid", [](RunRequest& stage, Text value, Text name) {
    if (value != "auto") stage.launch.grid = parse_shape(value, name);
  });
  for_each_stage(words.shmem, "shmem", [](RunRequest& stage, Text value, Text name) {
    stage.launch.shared_bytes = static_cast<unsigned>(parse_whole(value, name, 0, 1 << 30));
  });
  // The more exact name wins, and numbers sort before letters.
  for (const auto& [key, value] : std::views::reverse(words.settings)) take_chain_setting(chain, key, value);
  return chain;
}

ChainWords words_for(const Chain& chain) {
  const auto listed = [&](const auto& word_of, std::string_view usual) {
    std::vector<std::string> words;
    for (const RunRequest& stage : chain) words.push_back(word_of(stage));
    return std::ranges::count(words, usual) == std::ssize(words) ? "" : joined(words, ",");
  };
  using Stage = const RunRequest&;
  ChainWords words{listed([](Stage stage) { return stage.op; }, ""),
                   listed([](Stage stage) { return stage.variant; }, ""),
                   listed([](Stage stage) { return launch_shape_word(stage.launch.block); }, "auto"),
                   listed([](Stage stage) { return launch_shape_word(stage.launch.grid); }, "auto"),
                   listed([](Stage stage) { return std::to_string(stage.launch.shared_bytes); }, "0")};
  for (int number = 1; Stage stage : chain) {
    const std::string owner =
        std::ranges::count(chain, stage.op, &RunRequest::op) > 1 ? std::to_string(number) : stage.op;
    for (const auto& [name, value] : stage.settings)
      words.settings[chain.size() == 1 ? name : fmt::format("{}.{}", owner, name)] = value;
    ++number;
  }
  return words;
}

}  // namespace warpglass
