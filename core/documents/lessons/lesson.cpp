#include "core/documents/lessons/lesson.hpp"

#include "core/analysis/performance_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {

std::vector<Quantity> Step::quantities() const {
  std::vector<Quantity> all;
  for (const auto& paragraphs : {text, std::vector<Paragraph>{question}, answer}) {
    for (const Paragraph& paragraph : paragraphs) {
      for (const Phrase& phrase : paragraph) {
        if (phrase.quantity) all.push_back(*phrase.quantity);
      }
    }
  }
  for (const Bar& bar : bars) all.push_back(bar.quantity);
  return all;
}

std::vector<Figure> Step::figures() const {
  std::vector<Figure> all;
  for (const Quantity& quantity : quantities()) {
    all.push_back(quantity.figure);
    if (quantity.over) all.push_back(*quantity.over);
  }
  return all;
}

void Lesson::check_has_step(std::size_t index) const {
  if (index >= steps.size())
    fail(Cause::bad_request, "The lesson has no step {}; its last is {}.", index + 1, steps.size());
}

std::optional<double> value_of(const Quantity& quantity, const Measured& measured) {
  const auto value = measured.value(quantity.figure);
  if (!quantity.over) return value;
  const auto divisor = measured.value(*quantity.over);
  return value && divisor && *divisor > 0 ? std::optional(*value / *divisor) : std::nullopt;
}

std::string text_of(const Quantity& quantity, const Measured& measured) {
  const auto value = value_of(quantity, measured);
  if (!value) return "(not measured)";
  if (quantity.over)
    return (measured.estimated && quantity.figure.timed() ? "≈ " : "") + ratio_text(*value) + "×";
  const FigureKind& kind = *quantity.figure.kind;
  return measured.estimated && kind.estimate != nullptr && kind.format == duration_text
             ? estimate_text(*value)
             : kind.format(*value);
}

std::string plain_text(const Paragraph& paragraph, const Measured& measured) {
  std::string text;
  for (const Phrase& phrase : paragraph) {
    if (phrase.quantity) text += text_of(*phrase.quantity, measured);
    text += phrase.is_code ? "`" + phrase.text + "`" : phrase.text + (phrase.is_list_mark ? " " : "");
  }
  return text;
}

}  // namespace warpglass
