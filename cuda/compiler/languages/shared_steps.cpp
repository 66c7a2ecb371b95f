#include "cuda/compiler/languages/shared_steps.hpp"

#include "core/base/file_system.hpp"
#include "core/base/process.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "cuda/compiler/binding/exercise_binding.hpp"
#include "cuda/compiler/binding/trial.hpp"
#include "cuda/compiler/messages.hpp"

namespace warpglass::user {
namespace {

// The comments alone, as C++ writes them, on their own lines.
std::string comments_of(const Build& build) {
  const std::string_view mark = comment_mark(build.language);
  std::string comments;
  for (const std::string_view line : lines_of(build.source.text)) {
    if (const std::size_t at = line.find(mark); at != nowhere)
      comments.append("//").append(line.substr(at + mark.size()));
    comments += '\n';
  }
  return comments;
}

std::string with_own_comment_mark(std::string text, Language language) {
  if (const std::size_t at = text.find(": // "); at != nowhere)
    text.replace(at + 2, 2, comment_mark(language));
  return text;
}

}  // namespace

std::optional<Chosen> choose_kernel(Build& build, const std::vector<Candidate>& candidates,
                                    const std::function<std::string(const Operation&)>& way_out) {
  const Operation& asked = operation_in(build.source);
  std::vector<const Operation*> operations{&asked};
  if (build.source.may_be_filter) operations.push_back(&find_operation(filter_name));
  build.findings = {{FindingKind::compile_error, "There is no kernel here. " + way_out(asked)}};
  const std::string comments = comments_of(build);
  for (const Operation* operation : operations) {
    for (std::size_t i = candidates.size(); i-- > 0;) {
      Chosen chosen{i, {}};
      const auto failure = attempt([&] {
        chosen.binding = bind_parameters(candidates[i].signature_for(*operation), *operation, comments);
      });
      if (!failure) {
        build.source.op = operation->name;
        build.findings.clear();
        const auto fitting = std::ranges::count_if(candidates, [&](const Candidate& each) {
          return !attempt([&] { bind_parameters(each.signature_for(*operation), *operation, comments); });
        });
        if (fitting > 1)
          build.notes.push_back(choice_note(candidates[i].name, static_cast<std::size_t>(fitting)));
        return chosen;
      }
      if (failure->cause() == Cause::bad_file) {
        build.findings = {{FindingKind::compile_error,
                           with_own_comment_mark(failure->message(), build.language), failure->line()}};
        return std::nullopt;
      }
      if (operation == &asked && i + 1 == candidates.size())
        build.findings = {
            {FindingKind::compile_error,
             fmt::format("The parameters of {} do not fit {}. {} {}", printable(candidates[i].name),
                         asked.name, failure->message(), way_out(asked)),
             candidates[i].line}};
    }
  }
  return std::nullopt;
}

void take_binding(Build& build, Binding binding) {
  build.lone = std::move(binding.kernel);
  build.binding = describe(build.lone, operation_in(build.source));
  if (!build.source.exercise) build.notes.push_back(build.binding);
  for (const std::string& note : binding.notes)
    build.notes.push_back(with_own_comment_mark(note, build.language));
}

Assembled assemble_cubin(const Toolkit& toolkit, std::string& ptx, int architecture) {
  const auto run = [&] {
    const Descriptor input = file_in_memory(ptx);
    const Descriptor cubin = file_in_memory();
    const ProgramOutput log =
        run_program({find_program({path_in(parent_folder(real_path(toolkit.nvcc)), "ptxas"), "ptxas"}),
                     fmt::format("-arch=sm_{}", architecture), channel_path(0), "-o", channel_path(1)},
                    true, {input.number(), cubin.number()});
    return Assembled{log.succeeded ? file_contents(fmt::format("/proc/self/fd/{}", cubin.number())) : "",
                     log.text};
  };
  Assembled first = run();
  constexpr std::string_view hint = "current version is '";
  const std::size_t known = first.log.find(hint);
  if (known == nowhere) return first;
  const std::size_t version = ptx.find_first_of("0123456789", ptx.find(".version"));
  const std::size_t from = known + hint.size();
  ptx.replace(version, ptx.find_first_not_of("0123456789.", version) - version, first.log, from,
              first.log.find('\'', from) - from);
  return run();
}

void take_ptx(Build& build, Binding binding, PtxBuilds ptx, int gpu) {
  if (const auto failure = attempt(
          [&] { settle_by_trial(binding, operation_in(build.source), ptx.optimised, build.entry); })) {
    build.findings = {{FindingKind::compile_error, failure->message(), failure->line()}};
    return;
  }
  take_binding(build, std::move(binding));
  if (gpu != 0) {
    const Assembled made = assemble_cubin(build.toolkit, ptx.optimised, gpu);
    if (made.cubin.empty())
      fail(Cause::unavailable, "ptxas cannot assemble it for this GPU: {}.", summary_of_log(made.log));
    build.gpu = {made.cubin, build.entry};
  }
  build.modules = {std::move(ptx)};
}

}  // namespace warpglass::user
