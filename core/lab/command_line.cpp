#include "core/lab/command_line.hpp"

#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"
#include "core/run/chains/chain_words.hpp"

namespace warpglass {
namespace {

std::string quoted(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_=.,/+").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return text + "'";
}

std::vector<std::string> words_for_lab(const Snapshot& lab, const ViewChoice& view) {
  Chain chain = lab.chain.jobs();
  RunRequest& job = chain.back();
  // So that it also runs on a machine with another first choice.
  if (job.backend == (lab.backends.front().available() ? lab.backends.front().name : "emulator"))
    job.backend = "auto";
  std::vector<std::string> words = job_flags(chain, lab.picture);
  for (const RunRequest& stage : chain) {
    if (stage.variant != users_variant) continue;
    const Draft draft = lab.editor.draft.value_or(Draft{});
    if (draft.path.empty() || draft.unsaved)
      fail(Cause::bad_request, "Save your kernel first, so that a command can name its file.");
    if (lab.chain.is_chain() && stage.kernel->variant().text != draft.file.text)
      fail(Cause::bad_request,
           "A command can name only the kernel that is in the editor. Save a lab instead.");
    std::erase(words, "--variant=" + stage.variant);
    if (std::ranges::count(words, "--kernel=" + draft.path) == 0) words.push_back("--kernel=" + draft.path);
  }
  if (lab.video.races && lab.picture.clip) words.emplace_back("--race");
  if (view.tab != Tab::source) words.push_back(fmt::format("--tab={}", tab_name(view.tab)));
  if (view.mode != CompareMode::wipe) words.push_back(fmt::format("--view={}", mode_name(view.mode)));
  if (view.block_grid) words.emplace_back("--show-blocks");
  return words;
}

}  // namespace

std::vector<std::string> job_flags(const Chain& chain, const Picture& picture) {
  const RunRequest& job = chain.back();
  const ChainWords words = words_for(chain);
  std::vector<std::string> flags;
  const bool has_picture = job.arrays.empty();
  if (has_picture && !picture.path.empty()) flags.push_back(absolute_path(picture.path));
  if (picture.clip && picture.clip->camera)
    flags.push_back(fmt::format("--camera={}", *picture.clip->camera));
  if (picture.choice.raw) flags.emplace_back("--raw-colours");
  if (picture.choice.stretch) flags.emplace_back("--stretch");
  if (!picture.recording.empty()) flags.push_back("--recording=" + picture.recording);
  flags.insert(flags.end(), {"--op=" + words.op, "--variant=" + words.variant});
  if (job.backend != "auto") flags.push_back("--backend=" + job.backend);
  if (job.device >= 0) flags.push_back(fmt::format("--device={}", job.device));
  if (!words.block.empty()) flags.push_back("--block=" + words.block);
  if (!words.grid.empty()) flags.push_back("--grid=" + words.grid);
  if (!words.shmem.empty()) flags.push_back("--shmem=" + words.shmem);
  if (job.transfer != Transfer::pinned)
    flags.push_back(fmt::format("--transfer={}", transfer_name(job.transfer)));
  for (const auto& [name, value] : words.settings) {
    if (!is_fixed_by(job.arrays, find_operation(job.op), name))
      flags.push_back(fmt::format("--set={}={}", name, value));
  }
  for (const auto& [name, array] : job.arrays)
    flags.push_back(fmt::format("--input={}={}", name, array.path));
  if (has_picture && picture.is_sample() && picture.recording.empty() && picture.pattern != Pattern::sample)
    flags.push_back(fmt::format("--pattern={}", pattern_name(picture.pattern)));
  if (const Size size = picture.image.size(); has_picture && size != picture.natural_size())
    flags.push_back(fmt::format("--size={}x{}", size.width, size.height));
  return flags;
}

std::string command_line_of(const Snapshot& lab, const ViewChoice& view, bool as_lesson) {
  const LessonState& lesson_state = lab.lesson_state;
  if (lab.editor.exercise && !as_lesson) return "warpglass exercise " + quoted(lab.editor.exercise->name);
  std::string line = "warpglass";
  for (const std::string& word :
       lesson_state.lesson&& as_lesson
           ? std::vector<std::string>{"lesson", lesson_state.lesson->name,
                                      fmt::format("--step={}", lesson_state.index + 1)}
           : words_for_lab(lab, view))
    line += " " + quoted(word);
  return line;
}

}  // namespace warpglass
