#include "core/run/grading/starters.hpp"

#include "core/base/embedded.hpp"
#include "core/base/text.hpp"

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

std::string as_comment(std::string_view text) {
  std::string comment;
  for (std::size_t line_start = 0; const std::string_view word : words_of(text)) {
    if (comment.empty() || comment.size() - line_start + word.size() > 62) {
      line_start = comment.size();
      comment += comment.empty() ? "//" : "\n//";
    }
    comment.append(" ").append(word);
  }
  return comment;
}

const char* body_for(const Operation& operation) {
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
  return std::array{"uchar4", "int", "unsigned long long", "float",
                    "double"}[static_cast<std::size_t>(element)];
}

std::string kernel_parameters(const Operation& operation) {
  std::vector<std::string> parameters;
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
  const std::string head = "__global__ void my_" + operation.name;
  std::string parameters = kernel_parameters(operation);
  if (const std::size_t size = parameters.find(" int width"); size != std::string::npos)
    parameters.replace(size, 1, "\n" + std::string(head.size() + 1, ' '));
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
