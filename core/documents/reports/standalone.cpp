#include "core/base/embedded.hpp"
#include "core/base/text.hpp"
#include "core/documents/reports/export.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass {
namespace {

// The text, less its includes of the project's files; those in core/operations are added to `helpers`
// instead.
std::string unlinked(std::string_view text, std::vector<std::string>& helpers) {
  constexpr std::string_view include = "#include \"";
  std::string kept;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with("#include \"core/operations/"))
      helpers.emplace_back(line.substr(include.size(), line.rfind('.') - include.size()));
    if (line == "#include \"cuda/dialect/tensor.cuh\"") helpers.emplace_back("cuda/dialect/tensor");
    if (line == "#include \"cuda/dialect/hopper.cuh\"") helpers.emplace_back("cuda/dialect/hopper");
    if (!line.starts_with(include) && line != "#pragma once") kept += std::string(line) + "\n";
  }
  return kept;
}

std::string unlinked_file(const std::string& path) {
  std::vector<std::string> ignored;
  const std::string_view header = embedded_file("headers/" + path);
  return unlinked(header.empty() ? embedded_file(path) : header, ignored);
}

void fill_in(std::string& text, std::string_view blank, std::string_view value) {
  text.replace(text.find(blank), blank.size(), value);
}

std::string shape_code(Dim3 shape) { return fmt::format("{{{}, {}, {}}}", shape.x, shape.y, shape.z); }

// For an operation that takes or yields no picture: an expression for element `i` of its input, and
// statements that print `output`.
struct NumbersCode {
  std::string_view op;
  const char* input;
  const char* print;
};

constexpr std::array<NumbersCode, 3> numbers_code{{
    {"square", "i",
     R"(for (int i = 0; i < pixels; ++i) printf("%.0f\n", static_cast<const float*>(output)[i]);)"},
    {"stats", "0", R"(const auto* totals = static_cast<const warpglass::Totals*>(output);
  double mean = 1. * totals->sum / pixels;
  printf("mean %f\nstddev %f\n", mean, sqrt(fmax(0, 1. * totals->squares / pixels - mean * mean)));)"},
    {"pi", "0", R"(printf("pi %.9f\n", *static_cast<const double*>(output));)"},
}};

NumbersCode numbers_code_for(const Operation& operation) {
  const auto* const found = std::ranges::find(numbers_code, operation.name, &NumbersCode::op);
  if (found != numbers_code.end()) return *found;
  if (!operation.takes_picture() || !operation.yields_picture())
    fail(Cause::bad_request, "{} cannot become a program.", operation.name);
  return {"", "0", ""};
}

std::string job_code(const Plan& plan) {
  std::string settings;
  for (const Setting& setting : plan.all_settings)
    settings += fmt::format("{{\"{}\", {}}}, ", setting.name, setting.value);
  const Operation& operation = *plan.operation;
  std::string offsets;
  for (const Buffer& input : plan.inputs.buffers())
    offsets += fmt::format("{{\"{}\", {}}}, ", input.type().name, input.type().offset);
  return fmt::format("const std::map<std::string, size_t> input_offsets = {{{}}};\n", offsets) +
         fmt::format(
             "const int default_width = {}, default_height = {};\nconst dim3 chosen_block = {};\n"
             "const dim3 chosen_grid = {};  // zeros for the kernel's own choice\nconst size_t chosen_shared_bytes = {};\n"
             "const std::map<std::string, double> settings = {{{}}};\n"
             "const bool reads_picture = {}, writes_picture = {}, turns_picture = {};\n",
             plan.size.width, plan.size.height, shape_code(plan.block()),
             shape_code(plan.job.launch.grid.value_or(Dim3{0, 0, 0})), plan.job.launch.shared_bytes, settings,
             operation.takes_picture(), operation.yields_picture(), operation.transposes);
}

std::string picture_main(const Operation& operation) {
  std::string main = unlinked_file("assets/standalone/main.cuh");
  fill_in(main, "INPUT_NUMBER", numbers_code_for(operation).input);
  fill_in(main, "PRINT_OUTPUT;", numbers_code_for(operation).print);
  return main;
}

// It has the lab's own seeded values. In place of a picture's luma, it has such values too.
std::string array_main(const Plan& plan) {
  if (!plan.job.arrays.empty())
    fail(Cause::bad_request,
         "A program makes its own seeded values, and reads no arrays. Export the job without them.");
  const Operation& operation = *plan.operation;
  std::string code;
  for (std::size_t i = 0; const BufferDeclaration& input : operation.inputs) {
    const BufferType& type = plan.inputs.buffers()[i++].type();
    code += fmt::format("auto* {0} = reinterpret_cast<{1}*>(&host[input_offsets.at(\"{0}\")]);\n  ",
                        type.name, element_name(type.element));
    if (!input.seed && !operation.seeded_by_picture) continue;
    const Seed seed = input.seed.value_or(Seed{1, 0, 255});
    code += fmt::format(
        "warpglass::seed_values({}, {}, {}, [&](size_t i, float share) {{ {}[i] = {} + share * {}; }});\n  ",
        type.count(), wrapped(as_grid(type)).width, seed.number, type.name, seed.low, seed.high - seed.low);
  }
  std::string helpers = unlinked_file("core/operations/seeded.hpp");
  if (!operation.seeded_matrix_setting.empty()) {
    helpers += unlinked_file("core/operations/laplacian.hpp");
    code += R"(int entries = 0;
  warpglass::for_laplacian(settings.at("n"), [&](int row, int column, float value) {
    columns[entries] = column;
    values[entries] = value;
    row_starts[row + 1] = ++entries;
  });
  )";
  }
  std::string main = unlinked_file("assets/standalone/array_main.cuh");
  fill_in(main, "FILL_INPUTS;\n", code.substr(0, code.size() - 2));
  fill_in(main, "OUTPUT_TYPE", element_name(operation.outputs[0].element));
  return fmt::format("{}\nconst size_t input_bytes = {}, output_cells = {};\n\n{}", helpers,
                     plan.inputs.bytes(), plan.output_size.pixels(), main);
}

std::string helper_code(const std::string& helper) {
  if (helper.ends_with("/hopper")) return unlinked_file(helper + ".cuh");
  if (!helper.ends_with("/tensor")) return unlinked_file(helper + ".hpp") + unlinked_file(helper + ".cpp");
  return "#include <cuda_fp16.h>\n" + unlinked_file("cuda/dialect/plain_tensor.cuh") +
         unlinked_file(helper + ".cuh");
}

const char* compiler_flags(const Variant& variant) {
  if (variant.is_gpu_only()) return "-gencode=arch=compute_90a,code=sm_90a ";
  return variant.spec.nested ? "-rdc=true " : "";
}

}  // namespace

std::string standalone_program(const Plan& plan) {
  const Variant& variant = *plan.variant;
  if (!variant.takes_launch() || !variant.text.empty())
    fail(Cause::bad_request,
         "Only a built-in CUDA kernel can become a program, and {} is not one. Choose a rung.", variant.name);
  if (plan.is_port())
    fail(Cause::bad_request,
         "A program is made of the CUDA kernel, not of its {} port. Choose the cuda or emulator back end.",
         plan.job.backend);
  std::vector<std::string> helpers;
  std::string kernel = unlinked(variant.source(), helpers);
  const std::size_t registration = kernel.find("WARPGLASS_VARIANT(");
  kernel.erase(registration, kernel.rfind("}  // namespace") - registration);

  const Operation& operation = *plan.operation;
  const std::string main = operation.takes_arrays() ? array_main(plan) : picture_main(operation);
  std::string support =
      unlinked_file("cuda/dialect/indexing.cuh") + unlinked_file("assets/standalone/job.cuh");
  for (const std::string& helper : helpers) support += helper_code(helper);

  return fmt::format(
      "// {0} {1}, exported from Warpglass (MIT licence). {2}\n//\n"
      "//   nvcc -O2 {3}THIS_FILE.cu -o {0}\n//   ./{0}{4}\n//\n"
      "// It has four parts: the job, support code, THE KERNEL, and main().\n"
      "#include <map>\n#include <string>\n\n{5}\n// ---- Support code ----\n\n{6}\n// ---- THE KERNEL ----\n\n{7}\n// ---- main() ----\n\n{8}",
      plan.job.op, variant.name, variant.spec.lesson, compiler_flags(variant),
      !operation.takes_picture() ? "" : " [INPUT.ppm [OUTPUT.ppm]]", job_code(plan), support, kernel, main);
}

}  // namespace warpglass
