#include "cuda/compiler/binding/array_binding.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass::user {
namespace {

// What people call the buffers and the lengths, besides their own names.
bool is_called(const Declared& parameter, const std::string& name) {
  const std::map<std::string, std::string_view> others{
      {"row_starts", "ptr ptrs rowptr offsets starts indptr"},
      {"columns", "col cols colidx indices"},
      {"values", "val vals value data"},
      {"rows", "nrows numrows"},
      {"width", "w cols columns nx"},
      {"height", "h rows ny"}};
  const auto other = others.find(name);
  return std::ranges::any_of(parameter.name_words(), [&](const std::string& word) {
    return word == name || (other != others.end() && is_listed(other->second, word));
  });
}

// For each parameter, the index of its name: by what it is called, and the rest in order.
std::vector<std::size_t> match_names(const std::vector<const Declared*>& parameters,
                                     const std::vector<std::string>& names) {
  std::vector<std::size_t> open(names.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<std::size_t> matches;
  for (const Declared* parameter : parameters) {
    const auto named =
        std::ranges::find_if(open, [&](std::size_t i) { return is_called(*parameter, names[i]); });
    matches.push_back(named != open.end() ? *named : SIZE_MAX);
    std::erase(open, matches.back());
  }
  for (auto next = open.begin(); std::size_t& match : matches) {
    if (match == SIZE_MAX) match = *next++;
  }
  return matches;
}

void check_element(const Declared& pointer, const BufferDeclaration& buffer, const Operation& operation) {
  constexpr std::array types{"uchar4",           "int unsigned int32_t uint32_t uint int4 uint4",
                             "long uint64_t",    "float float2 float4",
                             "double",           "char uchar uint8_t uchar4",
                             "half __half half2"};
  const bool is_known =
      std::ranges::any_of(types, [&](const char* words) { return pointer.has_type(words); });
  const bool is_narrow = buffer.element == ElementType::int32 && pointer.has_type("char short long");
  if (is_known && (is_narrow || !pointer.has_type(types[static_cast<std::size_t>(buffer.element)])))
    fail(Cause::bad_request, "{} is a {}, and {}'s {} holds {}.", pointer.name, printable(pointer.type),
         operation.name, buffer.name, element_name(buffer.element));
}

// The only one that is not const, or else the one whose name says so, or else the last.
const Declared* output_among(const std::vector<const Declared*>& pointers) {
  std::vector<const Declared*> writable = pointers;
  std::erase_if(writable, [](const Declared* pointer) { return pointer->points_to_const(); });
  if (writable.empty()) fail(Cause::bad_request, "All its pointers are const, so it can write no output.");
  const auto named = std::ranges::find_if(writable, [](const Declared* pointer) {
    return std::ranges::any_of(pointer->name_words(), [](const std::string& word) {
      return is_listed("out output result dst c y sum", word);
    });
  });
  return named != writable.end() ? *named : writable.back();
}

}  // namespace

LoneKernel bind_arrays(const Signature& signature, const Operation& operation) {
  LoneKernel kernel{signature.name};
  std::vector<const Declared*> pointers;
  std::vector<const Declared*> numbers;
  for (const Declared& parameter : signature.parameters) {
    kernel.arguments.push_back({parameter.name});
    (parameter.is_pointer() ? pointers : numbers).push_back(&parameter);
  }
  const auto argument = [&](const Declared* parameter) -> LoneKernel::Argument& {
    return kernel.arguments[static_cast<std::size_t>(parameter - signature.parameters.data())];
  };

  const std::vector<const BufferDeclaration*> inputs = inputs_in_kernel_order(operation);
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &BufferDeclaration::name);
  if (pointers.size() != inputs.size() + 1)
    fail(Cause::bad_request, "It has {}, and {} has {} and out.",
         counted(static_cast<double>(pointers.size()), "pointer"), operation.name, joined(names));
  const Declared* output = output_among(pointers);
  check_element(*output, operation.outputs[0], operation);
  argument(output).role = LoneKernel::Role::output;
  std::erase(pointers, output);
  for (std::size_t i = 0; const std::size_t match : match_names(pointers, names)) {
    check_element(*pointers[i], *inputs[match], operation);
    argument(pointers[i]).role = LoneKernel::Role::input;
    argument(pointers[i++]).buffer = names[match];
  }

  const std::vector<std::string> lengths = kernel_lengths(operation);
  if (numbers.size() > lengths.size())
    fail(Cause::bad_request, "{} has nothing to give to {}.", operation.name, numbers.back()->name);
  // A single length is the side of a square.
  const std::vector<std::string> offered = numbers.size() == 1 && operation.find_parameter("k") != nullptr
                                               ? std::vector<std::string>{"n"}
                                               : lengths;
  for (std::size_t i = 0; const std::size_t match : match_names(numbers, offered)) {
    if (numbers[i]->is_floating())
      fail(Cause::bad_request, "{} is a {}, and a length is an int.", numbers[i]->name,
           printable(numbers[i]->type));
    argument(numbers[i++]).setting = offered[match];
  }

  if (operation.find_parameter("steps") != nullptr) {
    kernel.repeats_setting = "steps";
  } else if (operation.find_parameter("k") != nullptr) {
    kernel.grid_settings = {"n", "m"};
  } else {
    kernel.x_axis = LoneKernel::Axis::elements;
    kernel.count_setting = lengths[0];
  }
  if (operation.accumulates)
    kernel.zeroed_bytes = operation.output_layout({1, 1}, complete_settings(operation, {})).bytes();
  return kernel;
}

}  // namespace warpglass::user
