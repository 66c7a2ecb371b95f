#include "core/run/grading/starters.hpp"

#include <algorithm>

#include "core/base/embedded.hpp"
#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"
#include "core/model/exercise.hpp"

namespace warpglass {
namespace {

constexpr std::string_view filter_starter =
    R"(// Ctrl+Enter runs it. A pixel's x, y, z and w are red,
// green, blue and alpha. Each further parameter becomes a
// slider, and one called `time` gets the seconds.

// amount: 0 to 1, default 0.8
__global__ void my_filter(const uchar4* in, uchar4* out,
                          int width, int height, float amount) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  uchar4 p = in[y * width + x];
  // Red and blue change places.
  float red = p.x + amount * (p.z - p.x);
  float blue = p.z + amount * (p.x - p.z);
  out[y * width + x] = make_uchar4(red, p.y, blue, p.w);
}
)";

std::string as_comment(std::string_view text, const std::string& mark = "//") {
  std::string comment;
  for (std::size_t line_start = 0; const std::string_view word : words_of(text)) {
    if (comment.empty() || comment.size() - line_start + word.size() > 62) {
      line_start = comment.size();
      comment += comment.empty() ? mark : "\n" + mark;
    }
    comment.append(" ").append(word);
  }
  return comment;
}

std::string body_for_arrays(const Operation& operation) {
  const std::vector<std::string>& axes = operation.outputs[0].axes;
  if (operation.seeded_by_picture || operation.find_parameter("k") != nullptr)
    return fmt::format(
        "  int column = blockIdx.x * blockDim.x + threadIdx.x;\n  int row = blockIdx.y * blockDim.y + threadIdx.y;\n"
        "  if (row >= {0} || column >= {1}) return;\n\n  out[row * {1} + column] = 0;  // change this line\n",
        axes[0], axes[1]);
  const std::string count = kernel_lengths(operation)[0];
  const char* index = count == "rows" ? "row" : "i";
  std::string line = fmt::format("out[{}] = 0;", index);
  if (axes.size() == 2) line = "for (int i = 0; i < n; ++i) out[row * n + i] = 0;";
  if (operation.accumulates) line = "atomicAdd(&out[0], 1);";
  return fmt::format(
      "  int {0} = blockIdx.x * blockDim.x + threadIdx.x;\n  if ({0} >= {1}) return;\n\n  {2}  // change this line\n",
      index, count, line);
}

std::string body_for(const Operation& operation) {
  if (operation.takes_arrays()) return body_for_arrays(operation);
  if (!operation.takes_picture()) {
    return operation.yields_array()
               ? "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i >= n) return;\n\n  out[i] = in[i];  // change this line\n"
               : "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i >= n) return;\n\n  atomicAdd(&out[0], 1.0 / n);  // change this line\n";
  }
  return operation.yields_picture() ? "  out[y * width + x] = p;  // change this line\n"
                                    : "  atomicAdd(&out[0], p.y);  // change this line\n";
}

std::vector<Example> examples_in(const std::string& folder) {
  std::vector<Example> all;
  for (const std::string& file : embedded_names(folder)) {
    const std::string_view text = embedded_file(folder + file);
    // The first line is a comment that says what it does.
    all.push_back({file.substr(0, file.find('.')), std::string(text.substr(3, text.find('\n') - 3)), text});
  }
  return all;
}

}  // namespace

const char* element_name(ElementType element) {
  return std::array{"uchar4", "int", "unsigned long long", "float", "double", "unsigned char", "half"}
      [static_cast<std::size_t>(element)];
}

std::vector<const BufferDeclaration*> inputs_in_kernel_order(const Operation& operation) {
  std::vector<const BufferDeclaration*> inputs;
  for (const std::string& name : input_names(operation))
    std::ranges::copy(buffers_given_as(operation, name), std::back_inserter(inputs));
  return inputs;
}

std::vector<std::string> kernel_lengths(const Operation& operation) {
  if (operation.seeded_by_picture) return {"width", "height"};
  std::vector<std::string> lengths =
      operation.accumulates ? operation.inputs[0].axes : operation.outputs[0].axes;
  if (operation.find_parameter("k") != nullptr) lengths.emplace_back("k");
  return lengths;
}

std::string kernel_parameters(const Operation& operation) {
  std::vector<std::string> parameters;
  if (operation.exercise) {
    using Role = ExerciseArgument::Role;
    for (const auto& [name, element, role, zeroed] : operation.exercise->arguments)
      parameters.push_back(fmt::format("{}{}{} {}", role == Role::input ? "const " : "",
                                       element_name(element), role == Role::number ? "" : "*", name));
    return "(" + joined(parameters) + ")";
  }
  if (operation.takes_arrays()) {
    for (const BufferDeclaration* input : inputs_in_kernel_order(operation))
      parameters.push_back(fmt::format("const {}* {}", element_name(input->element), input->name));
    parameters.push_back(fmt::format("{}* out", element_name(operation.outputs[0].element)));
    for (const std::string& length : kernel_lengths(operation)) parameters.push_back("int " + length);
    return "(" + joined(parameters) + ")";
  }
  parameters.reserve(operation.inputs.size());
  for (const BufferDeclaration& input : operation.inputs)
    parameters.push_back(fmt::format("const {}* in", element_name(input.element)));
  parameters.push_back(fmt::format("{}* out", element_name(operation.outputs[0].element)));
  if (operation.takes_picture()) parameters.insert(parameters.end(), {"int width", "int height"});
  for (const Parameter& parameter : operation.parameters)
    parameters.push_back(fmt::format("{} {}{}", parameter.whole ? "int" : "float",
                                     is_listed("x y", parameter.name) ? "centre_" : "", parameter.name));
  return "(" + joined(parameters) + ")";
}

std::string starter_kernel(const Operation& operation) {
  if (operation.is_filter()) return std::string(filter_starter);
  std::string head = "__global__ void my_" + operation.name;
  std::ranges::replace(head, '-', '_');
  std::string parameters = kernel_parameters(operation);
  // The numbers start a second line, where there are several or the line is long.
  if (const std::size_t size = parameters.find(" int ", parameters.rfind('*'));
      size != std::string::npos && parameters.size() > 40)
    parameters.replace(size, 1, "\n" + std::string(head.size() + 1, ' '));
  if (parameters.find("half*") != std::string::npos) head = "#include <cuda_fp16.h>\n\n" + head;
  constexpr std::string_view pixel = R"(  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  uchar4 p = in[y * width + x];
)";
  return fmt::format(
      "{}\n//\n{}\n{}{} {{\n{}{}}}\n", as_comment(operation.name + ": " + operation.definition),
      as_comment(
          std::string("Ctrl+Enter runs it.") +
          (operation.takes_picture() ? " A pixel's x, y, z and w are red, green, blue and alpha." : "")),
      head, parameters, operation.takes_picture() ? pixel : "", body_for(operation));
}

std::string numba_heading(const Operation& operation) {
  std::vector<std::string> names{"src"};
  if (operation.exercise) {
    names.clear();
    for (const ExerciseArgument& argument : operation.exercise->arguments) names.push_back(argument.name);
    return fmt::format("def kernel({})", joined(names));
  }
  if (operation.inputs.empty() || operation.takes_arrays()) names.clear();
  for (const BufferDeclaration* input :
       operation.takes_arrays() ? inputs_in_kernel_order(operation) : std::vector<const BufferDeclaration*>{})
    names.push_back(input->name);
  names.emplace_back(operation.takes_picture() ? "dst" : "out");
  for (const Parameter& parameter : operation.parameters) {
    if (!operation.takes_arrays())
      names.push_back((is_listed("x y", parameter.name) ? "centre_" : "") + parameter.name);
  }
  std::string name = "my_" + operation.name;
  std::ranges::replace(name, '-', '_');
  return fmt::format("def {}({})", name, joined(names));
}

std::string numba_starter(const Operation& operation) {
  std::string body = "    i = cuda.grid(1)\n    if i < out.shape[0]:\n        out[i] = 0";
  if (operation.outputs[0].axes.size() == 2 && operation.name != "softmax")
    body =
        "    column, row = cuda.grid(2)\n    if row < out.shape[0] and column < out.shape[1]:\n        out[row, column] = 0";
  if (operation.takes_picture())
    body = fmt::format("    x, y = cuda.grid(2)\n    if y < src.shape[0] and x < src.shape[1]:\n        {}",
                       operation.yields_picture()
                           ? "for channel in range(4):\n            dst[y, x, channel] = src[y, x, channel]"
                           : "cuda.atomic.add(dst, 0, src[y, x, 1])");
  return fmt::format(
      "{}\nfrom numba import cuda, float32\n\n\n@cuda.jit\n{}:\n{}  # change this line\n",
      as_comment(operation.is_filter() ? "Ctrl+Enter runs it. Each further parameter becomes a slider."
                                       : operation.name + ": " + operation.definition,
                 "#"),
      numba_heading(operation), body);
}

const std::vector<Example>& filter_examples() {
  static const std::vector<Example> examples = examples_in("assets/filters/");
  return examples;
}

const std::vector<Example>& program_examples() {
  static const std::vector<Example> examples = examples_in("assets/programs/");
  return examples;
}

const Example& find_filter_example(std::string_view name) {
  std::vector<std::string> names;
  for (const Example& example : filter_examples()) {
    if (name == names.emplace_back(example.name)) return example;
  }
  fail(Cause::bad_request,
       "filter runs a kernel of your own: add --kernel FILE.cu. Or try an example with --variant: {}.",
       joined(names));
}

}  // namespace warpglass
