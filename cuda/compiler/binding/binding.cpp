#include "cuda/compiler/binding/binding.hpp"

#include <algorithm>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"
#include "cuda/compiler/binding/array_binding.hpp"
#include "cuda/compiler/binding/comments.hpp"
#include "cuda/compiler/binding/exercise_binding.hpp"

namespace warpglass::user {
namespace {

using Places = std::vector<std::size_t>;

constexpr std::string_view input_words = "in input src source pin din orig original rgb rgba color colour";
constexpr std::string_view output_words =
    "out output dst dest destination pout dout result res target gray grey grayscale greyscale";
constexpr std::string_view width_words = "w width cols col columns ncols numcols nx wid x";
constexpr std::string_view height_words = "h height rows row nrows numrows ny hgt y";
constexpr std::string_view count_words = "n count size len length total pixels npixels numpixels elements";
constexpr std::string_view channel_words = "channels channel nchannels numchannels ch chan bpp";
// These add nothing to a name's meaning.
constexpr std::string_view filler_words =
    "num number of n img image im pic picture frame size dim in input src total d";

constexpr std::string_view byte_types = "char uchar uint8_t int8_t void";
constexpr std::string_view word_types = "uchar4 char4 int uint uint32_t uint2 uint4 int4 float float4";

bool mentions(const Declared& parameter, std::string_view words) {
  return std::ranges::any_of(parameter.name_words(),
                             [&](const std::string& word) { return is_listed(words, word); });
}

// So imageWidth means the width, and tile_width does not.
bool means(const Declared& parameter, std::string_view words) {
  return mentions(parameter, words) &&
         std::ranges::all_of(parameter.name_words(), [&](const std::string& word) {
           return is_listed(words, word) || is_listed(filler_words, word);
         });
}

std::string label_of(const Signature& signature, std::size_t place) {
  const std::string& name = signature.parameters[place].name;
  return name.empty() ? fmt::format("parameter {}", place + 1) : name;
}

class Binder {
 public:
  Binder(const Signature& signature, const Operation& operation, std::string_view text)
      : signature_(&signature), operation_(&operation), text_(text), binding_{{signature.name}} {
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
      binding_.kernel.arguments.push_back({label_of(signature, i)});
      (signature.parameters[i].is_pointer() ? pointers_ : numbers_).push_back(i);
    }
  }

  Binding run() {
    bind_buffers();
    for (const std::size_t place : numbers_) note_number_type(place);
    if (operation_->takes_picture()) {
      bind_picture_size();
    } else {
      bind_count();
    }
    if (operation_->is_filter()) {
      bind_filter_parameters();
    } else {
      bind_settings();
    }
    return std::move(binding_);
  }

 private:
  [[nodiscard]] const Declared& at(std::size_t place) const { return signature_->parameters[place]; }
  LoneKernel::Argument& argument(std::size_t place) { return binding_.kernel.arguments[place]; }
  [[nodiscard]] std::string label(std::size_t place) const { return label_of(*signature_, place); }

  void take(std::size_t place, LoneKernel::Role role, const std::string& setting = {}) {
    argument(place).role = role;
    argument(place).setting = setting;
    std::erase(numbers_, place);
  }

  // Positive if the first is the input, negative if the second is.
  [[nodiscard]] int order_of(const Declared& first, const Declared& second) const {
    if (first.points_to_const() != second.points_to_const()) return first.points_to_const() ? 1 : -1;
    if (operation_->yields_totals() && first.has_type("long uint64_t") != second.has_type("long uint64_t"))
      return second.has_type("long uint64_t") ? 1 : -1;
    // In gray_in, the direction counts and the colour does not.
    const auto score = [](const Declared& pointer) {
      const auto side = [&](std::string_view in, std::string_view out) {
        return static_cast<int>(mentions(pointer, in)) - static_cast<int>(mentions(pointer, out));
      };
      return 2 * side("in input src", "out output dst") + side(input_words, output_words);
    };
    return score(first) - score(second);
  }

  void bind_buffers() {
    const std::size_t most = operation_->inputs.size() + 1;
    const std::size_t least = operation_->reads_input && !operation_->is_filter() ? most : 1;
    if (pointers_.size() < least || pointers_.size() > most)
      fail(Cause::bad_request, "It has {}, and {} has {}.",
           counted(static_cast<double>(pointers_.size()), "pointer"), operation_->name,
           most == 1 ? "only an output" : "an input and an output");
    if (pointers_.size() == 2) {
      const int order = order_of(at(pointers_[0]), at(pointers_[1]));
      binding_.buffers_by_order = order == 0;
      if (order < 0) std::swap(pointers_[0], pointers_[1]);
      take(pointers_[0], LoneKernel::Role::input);
      binding_.input_bytes_open =
          !bind_elements(pointers_[0], operation_->inputs[0].element, binding_.kernel.input_pixel_bytes);
    }
    const BufferDeclaration& output = operation_->outputs[0];
    take(pointers_.back(), LoneKernel::Role::output);
    binding_.output_bytes_open =
        !bind_elements(pointers_.back(), output.element, binding_.kernel.output_pixel_bytes);
    if (operation_->yields_totals())
      binding_.kernel.zeroed_bytes =
          operation_->output_layout({1, 1}, complete_settings(*operation_, {})).types()[0].bytes();
  }

  // Returns whether `pixel_bytes` is certain.
  bool bind_elements(std::size_t place, ElementType element, std::size_t& pixel_bytes) const {
    const Declared& pointer = at(place);
    const bool known = pointer.is_floating() || pointer.has_type(word_types) || pointer.has_type(byte_types);
    bool fits = std::ranges::count(pointer.type, '*') + std::ranges::count(pointer.type, '[') == 1;
    if (element != ElementType::rgba8) {
      fits = fits && (!known || pointer.has_type(words_of(element_name(element)).back()) ||
                      (element == ElementType::float32 && pointer.has_type("float2 float4")));
    } else if (pointer.is_floating()) {
      // Floats can carry pixels that are only moved, or whose bits are taken apart.
      fits = fits &&
             (is_listed("copy transpose", operation_->name) || text_.find("_as_") != nowhere ||
              find_word(code_only(text_), "uchar4") != nowhere) &&
             pointer.has_type("float float4") && !operation_->is_filter();
    }
    if (!fits)
      fail(Cause::bad_request, "{} is a {}, and {} works on {}.", label(place), printable(pointer.type),
           operation_->name,
           element == ElementType::rgba8 ? "pixels with a byte for each channel" : element_name(element));
    if (element != ElementType::rgba8) return true;
    const std::optional<std::size_t> stated = stated_channels(text_, pointer.name);
    pixel_bytes = stated.value_or(pointer.has_type("uchar3 char3") ? 3 : 4);
    return stated || pointer.has_type("uchar3 char3") || pointer.has_type(word_types);
  }

  void note_number_type(std::size_t place) {
    const Declared& number = at(place);
    if (number.type.find('&') != nowhere ||
        number.has_type(
            "dim3 half __half float2 float3 float4 int2 int3 int4 uint2 uint3 uint4 uchar3 uchar4 struct"))
      fail(Cause::bad_request,
           "{} is a {}, and the lab can give only single numbers. Use a parameter for each.", label(place),
           printable(number.type));
    if (number.has_type("float")) argument(place).number = LoneKernel::Number::single;
    if (number.has_type("double")) argument(place).number = LoneKernel::Number::real;
  }

  // An integer comes before a float of the same meaning.
  [[nodiscard]] std::optional<std::size_t> number_meaning(std::string_view words) const {
    std::optional<std::size_t> found;
    for (const std::size_t place : numbers_) {
      const Declared& number = at(place);
      const bool is_coordinate = is_listed("x y", number.name);
      if (!means(number, words) || is_coordinate || operation_->find_parameter(number.name) != nullptr)
        continue;
      if (!found || (at(*found).is_floating() && !number.is_floating())) found = place;
    }
    return found;
  }

  void bind_picture_size() {
    std::optional<std::size_t> width = number_meaning(width_words);
    std::optional<std::size_t> height = number_meaning(height_words);
    if (width) take(*width, LoneKernel::Role::width);
    if (height && height != width) take(*height, LoneKernel::Role::height);
    if (const auto channels = number_meaning(channel_words); channels && width && height)
      take(*channels, LoneKernel::Role::channels);
    if (width && height) return;
    Places others = numbers_;
    std::erase_if(others,
                  [&](std::size_t place) { return operation_->find_parameter(at(place).name) != nullptr; });
    // For a filter, what follows a count is a slider. Only n and m are usually a pair.
    const bool counts = !width && !height && !others.empty() && means(at(others[0]), count_words) &&
                        (others.size() == 1 || (operation_->is_filter() && at(others[1]).name.size() > 1));
    if (counts) {
      take(others[0], LoneKernel::Role::count);
      binding_.kernel.x_axis = LoneKernel::Axis::elements;
      return;
    }
    if (others.size() < (width || height ? 1U : 2U)) others = numbers_;
    if (others.size() < (width || height ? 1U : 2U) ||
        (operation_->is_filter() && at(others[width || height ? 0 : 1]).is_floating()))
      fail(Cause::bad_request, "It needs the picture's width and height, or the number of its pixels as n.");
    if (!width) take(others[0], LoneKernel::Role::width);
    if (!height) take(others[width ? 0 : 1], LoneKernel::Role::height);
    binding_.sizes_by_order = !width && !height;
  }

  void bind_count() {
    binding_.kernel.x_axis = LoneKernel::Axis::elements;
    binding_.kernel.count_setting = operation_->parameters.at(0).name;
  }

  void bind_settings() {
    const std::vector<Parameter>& settings = operation_->parameters;
    if (numbers_.size() > settings.size()) {
      const auto stranger = std::ranges::find_if(numbers_.rbegin(), numbers_.rend(), [&](std::size_t place) {
        return operation_->find_parameter(at(place).name) == nullptr;
      });
      fail(Cause::bad_request, "{} has nothing to give to {}.", operation_->name,
           label(stranger != numbers_.rend() ? *stranger : numbers_.back()));
    }
    for (std::size_t order = 0; const std::size_t place : Places(numbers_)) {
      const Parameter* named = operation_->find_parameter(at(place).name);
      take(place, LoneKernel::Role::setting, (named != nullptr ? *named : settings[order]).name);
      ++order;
    }
  }

  void bind_filter_parameters() {
    for (const std::size_t place : Places(numbers_)) {
      const Declared& number = at(place);
      if (number.name.empty()) fail(Cause::bad_request, "Its {} needs a name, for its slider.", label(place));
      if (!number.is_floating() && mentions(number, "pitch") && !has_range(text_, number.name))
        fail(Cause::bad_request, "The rows have no gaps between them, so use the width in place of {}.",
             number.name);
      const FilterParameter& parameter =
          binding_.kernel.filter_parameters.emplace_back(filter_parameter(number, text_));
      take(place, LoneKernel::Role::setting, number.name);
      if (parameter.range_is_stated || parameter.name == time_setting) continue;
      binding_.notes.push_back(
          fmt::format("The range of {0} is a guess. A comment sets it: // {0}: {1} to {2}, default {3}",
                      parameter.name, parameter.min, parameter.max, parameter.start));
    }
  }

  const Signature* signature_;
  const Operation* operation_;
  std::string_view text_;
  Binding binding_;
  Places pointers_;
  Places numbers_;  // those that have no role yet
};

// From a launch or an explicit instantiation; empty if there is none.
std::string_view arguments_in_use(std::string_view code, std::string_view name) {
  for (std::size_t at = find_word(code, name); at != nowhere; at = find_word(code, name, at + 1)) {
    const std::size_t open = code.find_first_not_of(" \t", at + name.size());
    const std::size_t close = code.find_first_of(">;", open);
    if (close != nowhere && code[open] == '<' && code[open + 1] != '<' && code[close] == '>')
      return code.substr(open + 1, close - open - 1);
  }
  return {};
}

}  // namespace

Binding bind_parameters(const Signature& signature, const Operation& operation, std::string_view text) {
  if (operation.exercise) return {bind_exercise(signature, *operation.exercise)};
  return operation.takes_arrays() ? Binding{bind_arrays(signature, operation)}
                                  : Binder(signature, operation, text).run();
}

std::string template_arguments(const Signature& signature, const Operation& operation,
                               std::string_view code) {
  if (signature.template_parameters.empty()) return {};
  const std::string_view name = name_before(signature.name, nowhere);
  if (const std::string_view used = arguments_in_use(code, name); !used.empty())
    return fmt::format("<{}>", used);
  std::vector<std::string> arguments;
  for (const Declared& parameter : signature.template_parameters) {
    if (!parameter.default_value.empty()) break;
    if (!parameter.has_type("class typename"))
      fail(Cause::bad_request,
           "Nothing says what its template parameter {0} is. Give it a default, as in `{1} {0} = 16`.",
           parameter.name, parameter.type);
    const auto user = std::ranges::find_if(
        signature.parameters, [&](const Declared& each) { return each.has_type(parameter.name); });
    const bool is_element = user != signature.parameters.end() && user->is_pointer();
    const bool is_size =
        user != signature.parameters.end() &&
        (means(*user, width_words) || means(*user, height_words) || means(*user, count_words));
    const bool is_input = is_element && user->points_to_const() && !operation.inputs.empty();
    arguments.emplace_back(is_size ? "int" : "float");
    if (is_element)
      arguments.back() = element_name((is_input ? operation.inputs : operation.outputs)[0].element);
  }
  return fmt::format("<{}>", joined(arguments));
}

namespace {

std::string meaning_of(const LoneKernel::Argument& argument, const LoneKernel& kernel,
                       const Operation& operation) {
  const auto buffer = [&](const char* which, const std::vector<BufferDeclaration>& buffers,
                          std::size_t pixel_bytes) {
    if (buffers[0].element != ElementType::rgba8)
      return fmt::format("the {}{}", which, kernel.zeroed_bytes != 0 ? ", set to zero first" : "");
    return fmt::format(
        "the {} ({})", which,
        std::array{"", "one gray byte a pixel", "", "three bytes a pixel: RGB", "RGBA"}[pixel_bytes]);
  };
  if (argument.role == LoneKernel::Role::width) return "the width";
  if (argument.role == LoneKernel::Role::height) return "the height";
  if (argument.role == LoneKernel::Role::count) return "the number of pixels";
  if (argument.role == LoneKernel::Role::channels) return std::to_string(kernel.input_pixel_bytes);
  if (argument.role == LoneKernel::Role::output)
    return operation.exercise ? "the output " + argument.buffer
                              : buffer("output", operation.outputs, kernel.output_pixel_bytes);
  if (!argument.buffer.empty()) return "the input " + argument.buffer;
  if (argument.role == LoneKernel::Role::input)
    return buffer("input", operation.inputs, kernel.input_pixel_bytes);
  if (!operation.is_filter()) return "the setting " + argument.setting;
  return argument.setting == time_setting ? "the seconds" : "a slider";
}

}  // namespace

std::string describe(const LoneKernel& kernel, const Operation& operation) {
  std::vector<std::string> parts;
  for (const LoneKernel::Argument& argument : kernel.arguments) {
    if (argument.role != LoneKernel::Role::zero)
      parts.push_back(fmt::format("{} is {}", argument.name, meaning_of(argument, kernel, operation)));
  }
  return fmt::format("In {}, {}.{}", printable(kernel.name), joined(parts, "; "),
                     kernel.x_axis == LoneKernel::Axis::rows ? " The grid's x runs over the rows." : "");
}

bool is_usual(const LoneKernel& kernel) {
  constexpr std::array usual{LoneKernel::Role::input, LoneKernel::Role::output, LoneKernel::Role::width,
                             LoneKernel::Role::height};
  const std::span arguments(kernel.arguments);
  return arguments.size() >= usual.size() &&
         std::ranges::equal(arguments.first(usual.size()), usual, {}, &LoneKernel::Argument::role) &&
         kernel.input_pixel_bytes + kernel.output_pixel_bytes == 8 && !kernel.name.ends_with('>') &&
         kernel.zeroed_bytes == 0;
}

}  // namespace warpglass::user
