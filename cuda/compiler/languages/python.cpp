// assets/python/ reads the file's kernels and compiles one. What their parameters get is decided here.
#include <nlohmann/json.hpp>

#include "core/base/embedded.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"
#include "cuda/compiler/binding/exercise_binding.hpp"
#include "cuda/compiler/compilers.hpp"
#include "cuda/compiler/languages/languages.hpp"
#include "cuda/compiler/languages/shared_steps.hpp"
#include "cuda/compiler/sources.hpp"

namespace warpglass::user {
namespace {

using Json = nlohmann::json;
using Axis = LoneKernel::Axis;

// A child process builds one file, so one Python is enough.
std::unique_ptr<Conversation>& running_python() {
  static std::unique_ptr<Conversation> python;
  return python;
}

Json ask_python(const std::string& folder, const Build& build, Json request) {
  std::unique_ptr<Conversation>& python = running_python();
  if (!python) {
    const std::string program = find_program({"python3"});
    if (program.empty())
      fail(Cause::unavailable,
           "That needs Python, and none was found. Install it: sudo apt install python3 python3-pip");
    for (const std::string& name : embedded_names("assets/python/"))
      put_build_file(fmt::format("{}/{}", folder, name), embedded_file("assets/python/" + name));
    python = std::make_unique<Conversation>(
        Words{program, "-B", folder + "/warpglass_compile.py", build.toolkit.cache});
  }
  request["text"] = build.source.text;
  request["path"] = fmt::format("{}/{}", folder, file_alias);
  request["folder"] = build.source.folder;
  Json answer;
  const auto failure = attempt([&] {
    answer = Json::parse(python->ask(request.dump(-1, ' ', true, Json::error_handler_t::replace)));
  });
  if (failure) fail(Cause::unavailable, "Python could not compile it. {}", failure->message());
  if (answer.contains("unavailable"))
    fail(Cause::unavailable, "{}", printable(answer["unavailable"].get<std::string>()));
  return answer;
}

// Returns whether there was one.
bool take_python_error(Build& build, const Json& answer) {
  if (!answer.contains("error")) return false;
  const int line = answer["line"];
  build.findings = {
      {FindingKind::compile_error,
       fmt::format("It does not compile{}: {}", on_line(line), printable(answer["error"].get<std::string>())),
       line}};
  return true;
}

bool is_whole_in(const Exercise& exercise, const std::string& name, std::size_t place) {
  const std::vector<ExerciseArgument>& all = exercise.arguments;
  const auto named = std::ranges::find(all, name, &ExerciseArgument::name);
  const ElementType type = named != all.end() ? named->element : all[std::min(place, all.size() - 1)].element;
  return type != ElementType::float32 && type != ElementType::float64;
}

// As C++ would declare it. Numba's arrays know their own sizes, so a picture's are added for the binder's
// sake.
Signature python_signature(const Json& kernel, const Operation& operation) {
  Signature signature{kernel["name"]};
  for (const Json& parameter : kernel["parameters"]) {
    const std::string name = parameter["name"];
    const Parameter* setting = operation.find_parameter(name);
    bool whole =
        setting != nullptr ? setting->whole : !operation.is_filter() || parameter["whole"].get<bool>();
    if (operation.exercise) whole = is_whole_in(*operation.exercise, name, signature.parameters.size());
    std::string type = parameter["written"].get<bool>() ? "element*" : "const element*";
    if (!parameter["array"].get<bool>()) type = whole ? "int" : "float";
    signature.parameters.push_back({name, type, parameter["default"]});
  }
  const auto has = [&](std::string_view names) {
    return std::ranges::any_of(signature.parameters,
                               [&](const Declared& each) { return is_listed(names, lower_case(each.name)); });
  };
  if (kernel["package"] == "numba" && operation.takes_picture()) {
    if (!has("width w cols columns")) signature.parameters.push_back({"width", "int"});
    if (!has("height h rows")) signature.parameters.push_back({"height", "int"});
  }
  return signature;
}

const BufferDeclaration& buffer_for(const LoneKernel::Argument& argument, const Operation& operation) {
  const std::vector<BufferDeclaration>& buffers =
      argument.role == LoneKernel::Role::output ? operation.outputs : operation.inputs;
  return argument.buffer.empty() ? buffers[0]
                                 : *std::ranges::find(buffers, argument.buffer, &BufferDeclaration::name);
}

void shape_array(Binding& binding, LoneKernel::Argument& argument, const Json& use,
                 const BufferDeclaration& buffer) {
  argument.is_picture = buffer.element == ElementType::rgba8;
  argument.element_bytes =
      argument.is_picture ? 1 : BufferType{.name = "", .element = buffer.element, .shape = {1}}.bytes();
  const int own = argument.is_picture ? 3 : std::max(1, static_cast<int>(buffer.axes.size()));
  argument.dimensions = use["dimensions"] == 0 ? own : use["dimensions"].get<int>();
  if (argument.dimensions > own)
    fail(Cause::bad_request, "{} has {} here, and the kernel uses it with {}.", printable(argument.name),
         counted(own, "dimension"), argument.dimensions);
  if (argument.is_picture && binding.kernel.has_launch_of_exercise && argument.dimensions == 2)
    fail(Cause::bad_request, "{} has four channels. Index it as [row, column, channel].",
         printable(argument.name));
  // Numba would end each such thread in silence.
  if (const int names = use["unpacked"]; argument.is_picture && argument.dimensions == 3 && names != 0 &&
                                         names != 4 && (names != 3 || binding.kernel.has_launch_of_exercise))
    fail(Cause::bad_request, "A pixel of {} has four channels, and the kernel unpacks it into {}.",
         printable(argument.name), counted(names, "name"));
  if (!argument.is_picture || binding.kernel.has_launch_of_exercise) return;
  const bool is_output = argument.role == LoneKernel::Role::output;
  std::size_t& pixel_bytes = is_output ? binding.kernel.output_pixel_bytes : binding.kernel.input_pixel_bytes;
  if (argument.dimensions == 2) pixel_bytes = 1;
  if (argument.dimensions == 3 && use["unpacked"] == 3) pixel_bytes = 3;
}

// For each parameter, the type that Python is to compile it with.
Json types_for(Binding& binding, const Json& kernel, const Operation& operation) {
  std::vector<LoneKernel::Argument>& arguments = binding.kernel.arguments;
  arguments.resize(kernel["parameters"].size());
  Json types;
  for (std::size_t i = 0; LoneKernel::Argument& argument : arguments) {
    const Json& use = kernel["parameters"][i++];
    std::string type = argument.number == LoneKernel::Number::integer ? "int32" : "float32";
    if (use["array"].get<bool>()) {
      const BufferDeclaration& buffer = buffer_for(argument, operation);
      type =
          std::array{
              "uint8", "int32", "uint64", "float32", "float64", "uint8", "float16"}[static_cast<std::size_t>(
              buffer.element)];
      if (kernel["package"] == "numba") shape_array(binding, argument, use, buffer);
    }
    types.push_back({{"element", type}, {"array", use["array"]}, {"dimensions", argument.dimensions}});
  }
  return types;
}

void take_triton_launch(Binding& binding, const Json& kernel, const Json& compiled,
                        const Operation& operation) {
  LoneKernel& lone = binding.kernel;
  lone.fixed_block = Dim3{compiled["threads"].get<unsigned>()};
  lone.shared_bytes = compiled["shared_bytes"];
  lone.tile = {kernel["tile"][0].get<int>(), kernel["tile"][1].get<int>()};
  lone.arguments.resize(compiled["parameters"].get<std::size_t>(),
                        {.name = "", .role = LoneKernel::Role::zero});
  if (kernel["axes"] == 2) {
    lone.x_axis = kernel["rows_first"].get<bool>() ? Axis::rows : Axis::columns;
  } else if (lone.x_axis != Axis::elements && lone.grid_settings.empty()) {
    // One axis of programs takes either a run of pixels or a whole row each.
    lone.x_axis = lone.tile.width > 1 ? Axis::elements : Axis::rows;
    lone.tile.height = max_picture_side;
  }
  binding.notes.push_back(
      fmt::format("Triton fixes its own block: {} threads for {}.{}", lone.fixed_block->x,
                  counted(kernel["tile"][0].get<double>() * kernel["tile"][1].get<double>(),
                          operation.takes_picture() ? "pixel" : "element"),
                  kernel["constants_note"].get<std::string>()));
}

}  // namespace

void build_python(const std::string& folder, Build& build, int gpu) {
  const Json read = ask_python(folder, build, {{"action", "read"}});
  if (take_python_error(build, read)) return;
  std::vector<Candidate> candidates;
  for (const Json& kernel : read["kernels"])
    candidates.push_back({kernel["name"], kernel["line"],
                          [&](const Operation& operation) { return python_signature(kernel, operation); }});
  auto chosen = choose_kernel(build, candidates, [](const Operation& operation) {
    return fmt::format("Write a @cuda.jit or @triton.jit function. With Numba: {}.",
                       numba_heading(operation));
  });
  if (!chosen) return;
  const Json& kernel = read["kernels"][chosen->candidate];
  const Operation& operation = operation_in(build.source);
  Binding& binding = chosen->binding;
  if (operation.exercise && kernel["package"] == "triton") {
    build.findings = {{FindingKind::compile_error,
                       "Triton makes its own launch, so a submission is in CUDA C++ or Numba.",
                       kernel["line"]}};
    return;
  }
  Json types;
  if (const auto failure = attempt([&] { types = types_for(binding, kernel, operation); })) {
    build.findings = {{FindingKind::compile_error, failure->message(), kernel["line"]}};
    return;
  }
  // For newer GPUs, Triton uses instructions that the interpreter lacks. Their assembler takes this PTX too.
  const Json compiled = ask_python(folder, build,
                                   {{"action", "compile"},
                                    {"kernel", kernel["name"]},
                                    {"types", types},
                                    {"architecture", gpu != 0 ? std::min(gpu, 80) : 80}});
  running_python().reset();
  if (take_python_error(build, compiled)) return;
  if (kernel["package"] == "triton") {
    take_triton_launch(binding, kernel, compiled, operation);
  } else if (kernel["axes"] == 1 && binding.kernel.grid_settings.empty()) {
    binding.kernel.x_axis = Axis::elements;
  }
  build.entry = compiled["entry"];
  take_ptx(build, std::move(binding), {compiled["ptx"], compiled["debug_ptx"]}, gpu);
}

void warm_up_python(const std::string& folder, const Build& build) {
  ask_python(folder, build, {{"action", "warm_up"}});
}

}  // namespace warpglass::user
