#include "core/base/text.hpp"
#include "core/base/text_file.hpp"
#include "core/documents/lessons/figures.hpp"

namespace warpglass {

RecordedFigures parse_recorded_figures(std::string_view text) {
  RecordedFigures recorded;
  for (const TextLine& line : lines_after_version(text, "figures", 1)) {
    const auto [first, rest] = first_word(line.text);
    const auto value = parse_number(first);
    if (first == "device") {
      recorded.device = rest;
    } else if (first == "date") {
      recorded.date = rest;
    } else if (value && *value >= 0 && !recorded.device.empty()) {
      recorded.values[std::string(rest)] = *value;
    } else if (!first.empty()) {
      throw Failure(Cause::bad_file,
                    "Expected the device, the date, and then a number and its figure on each line.")
          .on_line(line.number);
    }
  }
  return recorded;
}

std::string recorded_figures_text(const RecordedFigures& recorded) {
  std::string text = fmt::format("warpglass figures 1\ndevice {}\ndate {}\n", recorded.device, recorded.date);
  for (const auto& [key, value] : recorded.values) text += fmt::format("{:.6g} {}\n", value, key);
  return text;
}

}  // namespace warpglass
