#include "core/documents/lessons/job_words.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/model/variant.hpp"
#include "core/run/chains/chain_words.hpp"

namespace warpglass {
namespace {

constexpr std::array<std::string_view, 3> launch_keys{"block", "grid", "shmem"};
constexpr std::array<std::string_view, 4> lasting_keys{"backend", "size", "pattern", "transfer"};

bool is_setting(std::string_view key) {
  return key != "op" && key != "variant" && std::ranges::count(launch_keys, key) == 0 &&
         std::ranges::count(lasting_keys, key) == 0;
}

double number_for(std::string_view key, std::string_view value) {
  const auto number = parse_number(value);
  if (!number) fail(Cause::bad_request, "{} takes a number; not \"{}\".", printable(key), printable(value));
  return *number;
}

}  // namespace

JobWords JobWords::with(std::string_view words) const {
  decltype(words_) given;
  for (const std::string_view each : words_of(words)) {
    const std::size_t equals = each.find('=');
    if (equals == std::string_view::npos || equals + 1 == each.size())
      fail(Cause::bad_request, "Expected KEY=VALUE, such as variant=wide; not \"{}\".", printable(each));
    given[std::string(each.substr(0, equals))] = each.substr(equals + 1);
  }
  const auto changes = [&](const std::string& key) { return given.contains(key) && given[key] != word(key); };
  JobWords result = *this;
  if (changes("op")) {
    std::erase_if(result.words_, [](const auto& entry) { return is_setting(entry.first); });
    result.words_["variant"] = "textbook";
  }
  if (changes("op") || changes("variant")) {
    for (const std::string_view key : launch_keys) result.words_.erase(std::string(key));
  }
  if (given.contains("pattern")) result.picture_file_.clear();
  for (const auto& [key, value] : given) result.words_[key] = value;

  for (const RunRequest& checked : result.chain()) {
    if (find_operation(checked.op).is_filter())
      fail(
          Cause::bad_request,
          R"(A job runs only built-in variants, and filter has none. In version 2 of the format, "filter: FILE" shows your own.)");
    complete_settings(find_operation(checked.op), checked.settings);
    const std::string backend = checked.backend == "auto" ? "cuda" : checked.backend;
    if (checked.backend != "auto" && variants_on(checked.op, backend).empty() && backend != "cuda")
      fail(Cause::bad_request, "{} has no variant for a back end \"{}\".", checked.op, printable(backend));
    find_variant(checked.op, checked.variant,
                 backend == "cuda" && checked.variant == "best" ? "emulator" : backend);
  }
  static_cast<void>(result.pattern());
  if (const auto wanted = result.size()) check_picture_size(wanted->width, wanted->height);
  return result;
}

std::string JobWords::word(std::string_view key, std::string_view otherwise) const {
  const auto found = words_.find(key);
  return found != words_.end() ? found->second : std::string(otherwise);
}

Pattern JobWords::pattern() const {
  return parse_choice(word("pattern", "sample"), "pattern", all_patterns, pattern_name);
}

std::optional<Size> JobWords::size() const {
  return words_.contains("size") ? std::optional(parse_size(word("size"), "size")) : std::nullopt;
}

Chain JobWords::chain() const {
  ChainWords words{word("op"), word("variant"), word("block"), word("grid"), word("shmem")};
  for (const auto& [key, value] : words_) {
    if (is_setting(key)) words.settings[key] = number_for(key, value);
  }
  Chain chain = parse_chain(words, "");
  for (RunRequest& stage : chain) {
    stage.backend = word("backend", "auto");
    stage.transfer = parse_choice(word("transfer", "pinned"), "transfer", all_transfers, transfer_name);
  }
  return chain;
}

RunRequest JobWords::job() const { return chain().back(); }

const Variant& JobWords::variant() const {
  const RunRequest wanted = job();
  return find_variant(wanted.op, wanted.variant, wanted.backend == "auto" ? "emulator" : wanted.backend);
}

Picture JobWords::open_picture(const Progress& progress) const {
  return picture_file_.empty() ? warpglass::open_picture(pattern(), size(), progress)
                               : warpglass::open_picture(picture_file_, size(), progress);
}

bool JobWords::is_its_picture(const Picture& picture) const {
  return picture.image && !picture.is_camera() && picture.path == picture_file_ &&
         (!picture.is_sample() || picture.pattern == pattern()) &&
         picture.image.size() == size().value_or(picture.natural_size());
}

std::string JobWords::text() const {
  std::vector<std::string> all;
  all.reserve(words_.size());
  for (const auto& [key, value] : words_) all.push_back(fmt::format("{}={}", key, value));
  if (!picture_file_.empty()) all.push_back("picture=" + display_name(picture_file_));
  return joined(all, " ");
}

}  // namespace warpglass
