#include "cuda/compiler/toolchain.hpp"

#include <future>

#include "core/base/embedded.hpp"
#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/model/user_program.hpp"
#include "cuda/compiler/binding/exercise_binding.hpp"
#include "cuda/compiler/binding/trial.hpp"
#include "cuda/compiler/compilers.hpp"
#include "cuda/compiler/languages/languages.hpp"
#include "cuda/compiler/messages.hpp"
#include "cuda/compiler/pasted_characters.hpp"
#include "cuda/compiler/program/program_build.hpp"
#include "cuda/compiler/ptx_reading.hpp"

namespace warpglass::user {
namespace {

using Product = Compilers::Product;

// With no GPU, a file is compiled for a recent one, so that no feature is refused for being too new.
constexpr int architecture_without_gpu = 90;

// NVRTC is much faster than nvcc, but has no standard library and takes no host code. So nvcc has the last
// word.
std::vector<Compiler> compilers_to_try(const Build& build) {
  if (build.toolkit.nvcc.empty()) return {Compiler::clang};
  if (build.form == Form::kernel && !build.source.for_stepping && load_nvrtc(build.toolkit))
    return {Compiler::nvrtc, Compiler::nvcc};
  return {Compiler::nvcc};
}

class Builder {
 public:
  Builder(const std::string& folder, Build& build, int gpu)
      : folder_(&folder), build_(&build), compilers_(folder, build.toolkit, build.source), gpu_(gpu) {}

  void run() {
    Build& build = *build_;
    const Reading& reading = compilers_.reading;
    build.form = reading.form;
    if (build.form == Form::program) {
      build_program(*folder_, build, gpu_);
      return;
    }
    build.source.op = reading.op;
    for (const Compiler each : compilers_to_try(build)) {
      compiler_ = each;
      auto debugging = std::async(std::launch::async,
                                  [&] { return compilers_.compile(each, Product::debug, architecture()); });
      optimised_ = compilers_.compile(each, Product::optimised, architecture());
      debug_ = debugging.get();
      if (optimised_.ok() && debug_.ok()) break;
    }
    if (!optimised_.ok() || !debug_.ok()) {
      explain_errors(optimised_.ok() ? debug_.log : optimised_.log);
      return;
    }
    const ptx::Module module = ptx::parse(optimised_.ptx, file_alias);
    const auto refusal =
        compiler_ == Compiler::clang ? assembler_error(module, build.source.text) : std::nullopt;
    if (refusal || reading.misfit) {
      build.findings = {refusal ? *refusal : *reading.misfit};
      return;
    }
    build.source_flaws = source_flaws_in(debug_.log);
    build.lacks_shared_types = compiler_ == Compiler::nvrtc && debug_.ptx.find(".shared ") != nowhere;
    if (build.form == Form::kernel) {
      if (!bind_lone_kernel(module)) return;
      if (gpu_ != 0) build.gpu = {optimised_.binary, build.entry};
    } else if (!link()) {
      return;
    }
    build.modules = {{std::move(optimised_.ptx), std::move(debug_.ptx)}};
  }

 private:
  [[nodiscard]] int architecture() const { return gpu_ != 0 ? gpu_ : architecture_without_gpu; }

  // Returns whether it fits.
  bool bind_lone_kernel(const ptx::Module& module) {
    Build& build = *build_;
    const Operation& operation = operation_in(build.source);
    Signature signature;
    std::tie(build.entry, signature) = find_lone_kernel(module, compilers_.reading);
    Binding binding;
    const auto failure = attempt([&] {
      binding = bind_parameters(signature, operation, build.source.text);
      settle_by_trial(binding, operation, optimised_.ptx, build.entry);
    });
    if (failure) {
      signature.name = compilers_.reading.signature.name;
      build.findings = {misfit_of(signature, operation, build.source.text, *failure)};
      return false;
    }
    build.lone = std::move(binding.kernel);
    build.binding = describe(build.lone, operation);
    build.notes = std::move(binding.notes);
    if (const std::size_t fitting = compilers_.reading.fitting_kernels; fitting > 1 && operation.exercise)
      build.notes.push_back(choice_note(compilers_.reading.signature.name, fitting));
    if (!is_usual(build.lone) && !operation.exercise) build.notes.insert(build.notes.begin(), build.binding);
    return true;
  }

  // Fails unless the errors are about the user's file.
  void explain_errors(const std::string& log) {
    const std::string& text = build_->source.text;
    const char* tool = compiler_ == Compiler::clang ? "clang" : "The CUDA compiler";
    if (const std::string_view sign = sign_of_broken_toolchain(log); !sign.empty())
      fail_as_broken(tool, sign);
    Findings errors = compile_errors(log, text);
    if (errors.front().line == 0 && (log.empty() || !builds_a_sound_file())) fail_as_broken(tool, log);
    if (compiler_ != Compiler::clang && lacks_cuda_header(errors.front()))
      fail(Cause::unavailable, "The CUDA Toolkit here lacks a header: {}.", summary_of_log(log));
    if (Findings pasted = pasted_characters(text); !pasted.empty()) {
      build_->findings = std::move(pasted);
      return;
    }
    errors.front().message += pasted_character_in_log(compilers_.preprocessor_log);
    build_->findings = compiler_ == Compiler::clang ? certain_errors(errors) : errors;
    if (build_->findings.empty()) build_->findings = {missing_without_toolkit(errors.front())};
  }

  // Of the same form, which takes the same steps.
  [[nodiscard]] bool builds_a_sound_file() const {
    const KernelSource sound{build_->form == Form::kernel ? "" : "void your_rgba_to_greyscale(...) {}",
                             build_->source.exercise ? "gray" : build_->source.op};
    return Compilers(*folder_, build_->toolkit, sound)
        .compile(compiler_, Product::optimised, architecture())
        .ok();
  }

  // Returns whether the interpreter can run it.
  bool link() {
    auto for_gpu = std::async(gpu_ != 0 ? std::launch::async : std::launch::deferred,
                              [&] { return compilers_.link_for_gpu(optimised_, gpu_); });
    Compiled host = compilers_.link_with_stand_in(optimised_);
    if (!host.ok()) fail_as_broken("The linker", host.log);
    std::optional<Finding> missing = missing_function(host.log);
    if (missing && missing->kind == FindingKind::unchecked) missing->message += what_a_gap_leaves(gpu_ != 0);
    if (missing) build_->findings = {*missing};
    if (missing && missing->fails()) return false;
    if (gpu_ != 0) {
      Compiled library = for_gpu.get();
      if (!library.ok()) fail_as_broken("The linker", library.log);
      build_->gpu = {std::move(library.binary)};
    }
    if (!missing) build_->host_code = std::move(host.binary);
    return !missing;
  }

  const std::string* folder_;
  Build* build_;
  Compilers compilers_;
  int gpu_;
  Compiler compiler_ = Compiler::nvcc;
  Compiled optimised_;
  Compiled debug_;
};

// Mistakes gather at the ends of a range, and at counts that are no multiple of a block.
Values trial_settings_of(const LoneKernel& kernel) {
  Values values;
  for (const FilterParameter& parameter : kernel.filter_parameters) {
    if (parameter.range_is_stated)
      values.insert(values.end(), {{parameter.name, parameter.min}, {parameter.name, parameter.max}});
    if (parameter.name == time_setting)
      values.insert(values.end(), {{parameter.name, 1.7}, {parameter.name, 44.4}});
  }
  if (!kernel.count_setting.empty() && kernel.find(LoneKernel::Role::setting) != nullptr)
    values = {{kernel.count_setting, 1001}, {kernel.count_setting, 1}};
  return values;
}

void describe_launch(Variant& variant, const ChosenLaunch& chosen) {
  variant.op = filter_name;
  variant.filter = std::make_shared<Operation>(filter_with({}));
  variant.output_pixel_bytes = bytes_of(chosen.view.type);
  variant.spec.block = chosen.launch.block;
  variant.program_bytes = 1;
  for (const SavedBuffer& buffer : chosen.launch.buffers)
    variant.program_bytes += buffer.is_argument ? chosen.buffers[buffer.buffer].bytes : 0;
}

}  // namespace

void describe_build(Variant& variant, const Build& build) {
  variant.op = build.source.op;
  variant.name = users_variant;
  variant.text = build.source.text;
  variant.isolated = true;
  variant.own_launch = build.form == Form::course || build.source.exercise;
  if (build.source.exercise)
    variant.filter = std::make_shared<Operation>(operation_of(build.source.exercise));
  const LoneKernel& lone = build.lone;
  variant.input_pixel_bytes = lone.input_pixel_bytes;
  variant.output_pixel_bytes = build.form == Form::course ? 1 : lone.output_pixel_bytes;
  variant.trial_settings = trial_settings_of(lone);
  variant.takes_only_squares =
      std::ranges::count(lone.arguments, LoneKernel::Role::setting, &LoneKernel::Argument::role) == 1;
  if (variant.op == filter_name)
    variant.filter = std::make_shared<Operation>(filter_with(lone.filter_parameters));
  // Without a count it cannot guard, so one block has to be the whole of a small array.
  if (lone.x_axis == LoneKernel::Axis::elements) variant.spec.block = {variant.op == "square" ? 64U : 256U};
  if (lone.fixed_block)
    variant.spec.block = variant.spec.rules.min_block = variant.spec.rules.max_block = *lone.fixed_block;
  variant.spec.kind = build.language == Language::fortran ? Kind::baseline : Kind::rung;
  if (build.launch) describe_launch(variant, *build.launch);
  variant.spec.best_emulated = false;
  variant.spec.nested = false;
  if (build.form != Form::rung) variant.spec.lesson = "Your kernel, as last run.";
  if (lone.fixed_block) variant.spec.lesson = "Your Triton kernel. Triton fixes its own block.";
}

BuildFolder::BuildFolder(std::string folder) : folder_(std::move(folder)) {
  if (const auto failure = attempt([&] { make_private_folder(folder_); }))
    fail(Cause::unavailable, "Cannot make the folder {}: {} Set TMPDIR to another place.", folder_,
         failure->message());
  const auto failure = attempt([&] {
    for (const std::string& name : embedded_names("headers/"))
      put_build_file(folder_ + "/" + name, embedded_file("headers/" + name));
    // Copies of earlier releases' rungs include these from here.
    for (const char* name : {"gaussian", "merge_network", "plane", "totals"})
      put_build_file(fmt::format("{}/core/ops/{}.hpp", folder_, name),
                     fmt::format("#include \"core/operations/{}.hpp\"\n", name));
  });
  if (!failure) return;
  remove_all(folder_);
  throw Failure(*failure);
}

BuildFolder::~BuildFolder() { remove_all(folder_); }

Build BuildFolder::build(Build build, int gpu) const {
  build.language = language_of(build.source.text, build.source.name);
  if (build.language != Language::cuda && build.source.op == program_name) {
    build.findings = {{FindingKind::compile_error,
                       "Only CUDA C++ runs as a whole program. Choose an operation, or filter."}};
    return build;
  }
  if (const auto& exercise = build.source.exercise;
      exercise && build.language != Language::cuda &&
      (build.language != Language::python || !exercise->has_launch)) {
    build.findings = {{FindingKind::compile_error,
                       exercise->has_launch
                           ? "A submission is in CUDA C++ or Numba."
                           : "This exercise asks for a host function, so write it in CUDA C++."}};
    return build;
  }
  switch (build.language) {
    case Language::cuda: Builder(folder_, build, gpu).run(); break;
    case Language::python: build_python(folder_, build, gpu); break;
    case Language::fortran: build_fortran(folder_, build, gpu != 0); break;
    case Language::ptx: build_ptx(build, gpu); break;
  }
  return build;
}

GpuCode BuildFolder::build_probed(const Build& build, int architecture) const {
  if (build.language != Language::cuda) return build_probed_ptx(build, architecture);
  const Compilers compilers(folder_, build.toolkit, build.source);
  Compiled probed;
  for (const Compiler compiler : compilers_to_try(build)) {
    if (!probed.ok()) probed = compilers.compile(compiler, Product::probed, architecture);
  }
  if (probed.ok() && build.form != Form::kernel) probed = compilers.link_for_gpu(probed, architecture);
  if (!probed.ok())
    fail(Cause::failed, "The kernel cannot be built with probes. {}",
         compile_errors(probed.log, build.source.text).front().message);
  if (build.form != Form::kernel) return {probed.binary};
  return {probed.binary, find_lone_kernel(ptx::parse(probed.ptx, file_alias), compilers.reading).first};
}

}  // namespace warpglass::user
