#include <algorithm>

#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/syntax.hpp"
#include "core/base/text.hpp"
#include "core/base/text_file.hpp"
#include "core/documents/lessons/prose.hpp"
#include "core/model/user_program.hpp"
#include "core/model/variant.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass {
namespace {

constexpr std::string_view fence = "```";
constexpr std::array keys{"job",  "picture",   "show",   "then", "view",  "colour",
                          "zoom", "highlight", "source", "bar",  "expect"};
constexpr std::array keys_of_version_2{"kernel", "filter", "program", "exercise"};
constexpr std::size_t most_exercises = 4;
constexpr std::size_t most_bars = 10;
constexpr std::size_t most_listings = 3;
constexpr std::string_view trap_prefix = "The trap: ";

StepLayout parse_layout(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, bool StepLayout::*>, 11> parts{
      {{"picture", &StepLayout::picture},
       {"race", &StepLayout::race},
       {"editor", &StepLayout::editor},
       {"findings", &StepLayout::findings},
       {"program", &StepLayout::program},
       {"source", &StepLayout::source},
       {"code", &StepLayout::code},
       {"bars", &StepLayout::bars},
       {"launch", &StepLayout::launch},
       {"verdict", &StepLayout::verdict},
       {"times", &StepLayout::times}}};
  constexpr std::array tabs{Tab::replay,  Tab::inspect,   Tab::why,       Tab::ladder, Tab::sweep,
                            Tab::scaling, Tab::transfers, Tab::platforms, Tab::step,   Tab::ptx};
  StepLayout layout;
  int large = 0;
  for (const std::string_view word : words_of(text)) {
    const auto* part = std::ranges::find(parts, word, [](const auto& each) { return each.first; });
    const auto* tab =
        std::ranges::find(tabs, word, [](Tab each) { return std::string_view(tab_name(each)); });
    if (part == parts.end() && tab == tabs.end()) {
      std::vector<std::string> names;
      names.reserve(std::size(parts));
      for (const auto& each : parts) names.emplace_back(each.first);
      for (const Tab each : tabs) names.emplace_back(tab_name(each));
      fail(Cause::bad_file, "\"{}\" cannot be shown. Choose from {}.", word, joined(names));
    }
    if (tab != tabs.end() && layout.tab) fail(Cause::bad_file, "A step can show only one of the lab's tabs.");
    if (tab != tabs.end()) layout.tab = *tab;
    if (part != parts.end()) layout.*part->second = true;
    if (word != "launch" && word != "verdict" && word != "times") ++large;
  }
  if (large < 1 || large > 2)
    fail(Cause::bad_file, "Show one or two things, besides launch, verdict and times.");
  return layout;
}

// The comment on top of a file would answer the step's question.
Listing source_of(const JobWords& words, bool after_trap) {
  const RunRequest job = words.job();
  const Variant& variant = words.variant();
  std::string title = fmt::format("{} {}", job.op, variant.name);
  if (variant.spec.kind == Kind::trap)
    title = std::string(trap_prefix) + title;
  else if (after_trap)
    title = "The fix: " + title;
  if (job.backend != "auto" && job.backend != "emulator") title += " for " + job.backend;
  return {title, essence_of(variant.source(job.backend)), after_trap && variant.spec.kind != Kind::trap};
}

const char* outcome_name(Outcome outcome) {
  return std::array{"right", "wrong", "refused"}[static_cast<std::size_t>(outcome)];
}

void highlight(Step& step, std::string_view text) {
  const auto [what, rest] = first_word(text);
  if (what == "blocks" && rest.empty()) {
    step.block_grid = true;
  } else if (what == "pixel") {
    step.pixel = parse_pixel(rest, "pixel");
  } else if (what == "platform" && is_listed("CUDA Library OpenACC OpenCL GLSL Python Fortran", rest)) {
    step.platforms.emplace_back(rest);
  } else if (what == "line" && !rest.empty()) {
    step.marks.emplace_back(rest);
  } else {
    fail(Cause::bad_file,
         R"(highlight takes "blocks", "pixel X,Y", "line TEXT" or "platform NAME"; not "{}".)", text);
  }
}

struct Labelled {
  std::string label;  // in lower case
  std::string_view value;
};

// "Reveal: text", however it is typed: in any case, in bold, spaced out, or with a full-width colon.
Labelled split_plain_label(std::string_view line) {
  constexpr std::string_view wide_colon = "\uFF1A";
  const std::size_t colon = std::min(line.find(':'), line.find(wide_colon));
  if (colon == std::string_view::npos) return {};
  std::string label = lower_case(std::string(line.substr(0, colon)));
  std::string_view value = line.substr(colon + (line[colon] == ':' ? 1 : wide_colon.size()));
  const std::size_t opening = std::min(label.find_first_not_of("*_"), label.size());
  if (value.starts_with(line.substr(0, opening)) && !label.ends_with(line.substr(0, opening)))
    value.remove_prefix(opening);
  std::erase_if(label, [](char c) { return c == '*' || c == '_'; });
  return {std::string(trimmed(label)), trimmed(value)};
}

Labelled split_label(std::string_view line) {
  // A bullet, a number, or Markdown's mark for a quotation or a heading.
  if (const auto [mark, rest] = first_word(line);
      mark.find_first_not_of("-*+>#.0123456789") == std::string_view::npos) {
    const Labelled inner = split_plain_label(rest);
    return inner.label == "predict" || inner.label == "reveal" ? inner : Labelled{};
  }
  return split_plain_label(line);
}

bool is_known_key(std::string_view label) { return std::ranges::count(keys, label) != 0 || label == "color"; }

bool is_misspelt_key(std::string_view label) {
  return label.size() < 12 &&
         std::ranges::any_of(keys, [&](const char* key) { return edit_distance(label, key) == 1; });
}

// "Source: a book" and "Then: we add them." are sentences; "Job: block=8x8" and "Show: pictur" are not.
bool reads_as_sentence(const Labelled& line) {
  const std::vector<std::string_view> words = words_of(line.value);
  if (words.empty()) return true;
  const std::string_view first = words[0].substr(0, words[0].find_last_not_of(".,") + 1);
  if (first.find('=') != std::string_view::npos) return false;
  if (edit_distance(line.label, "show") <= 1 && !attempt([&] { parse_layout(first); })) return false;
  if (line.label == "picture") return words.size() > 1;
  return line.label == "source" || words.size() > 3 ||
         std::string_view(".?!,").find(line.value.back()) != std::string_view::npos;
}

class Parser {
 public:
  Parser(std::string folder, int version) : folder_(std::move(folder)), version_(version) {}

  void take(const TextLine& line) {
    const std::string_view text = trimmed(line.text);
    if (in_code_) {
      in_code_ = text != fence;
      std::string& code = step().code.back().text;
      if (in_code_) code += (code.empty() ? "" : "\n") + line.text;
    } else if (text.starts_with("//")) {
      return;
    } else if (text.starts_with("##") && !text.starts_with("###")) {
      start_step(line.number, trimmed(text.substr(2)));
    } else if (text.starts_with("# ") || (text.starts_with('#') && lesson_.title.empty())) {
      if (!lesson_.title.empty())
        fail(Cause::bad_file, "The lesson has a title already. A step starts with \"## \".");
      lesson_.title = trimmed(text.substr(1));
      in_keys_ = true;
    } else if (text.empty()) {
      paragraph_ = nullptr;
      // An editor's blank line may come between a heading and its keys.
      in_keys_ = in_keys_ && (!has_keys_ || lesson_.steps.empty());
    } else if (take_if_key(text)) {
      has_keys_ = true;
    } else {
      in_keys_ = false;
      take_prose(text);
    }
  }

  Lesson finish(int last_line) {
    if (in_code_)
      throw Failure(Cause::bad_file, "A block of code is not closed with ```.").on_line(last_line);
    if (lesson_.steps.empty())
      throw Failure(Cause::bad_file, "The lesson has no step. One starts with \"## \" and its title.")
          .on_line(last_line);
    finish_step();
    return std::move(lesson_);
  }

 private:
  bool take_if_key(std::string_view text) {
    const Labelled line = split_label(text);
    const bool exact = first_word(text).first == line.label + ":" &&
                       line.label.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    if (line.label == "predict" || line.label == "reveal") return false;
    const bool sentence = !exact && reads_as_sentence(line);
    const bool meant_as_key = in_keys_ && (exact || (!sentence && is_misspelt_key(line.label)));
    const bool is_new_key =
        version_ >= 2 && std::ranges::count(keys_of_version_2, line.label) != 0 && (exact || !sentence);
    if (!is_known_key(line.label) && !is_new_key && !meant_as_key) return false;
    // The text above would have been worked out for another job.
    if (!in_keys_ && (exact || line.label == "job" || line.label == "picture")) {
      if (sentence) return false;
      fail(Cause::bad_file, "Keys go right under the step's title, with no blank line or text among them.");
    }
    const auto failure = attempt([&] { take_key(line.label, line.value); });
    if (failure && !sentence && (in_keys_ || line.value.find('=') != std::string_view::npos))
      throw Failure(*failure);
    return !failure;
  }

  Step& step() { return lesson_.steps.empty() ? defaults_ : lesson_.steps.back(); }

  void start_step(int line, std::string_view title) {
    if (lesson_.title.empty()) fail(Cause::bad_file, "The lesson's title comes first, as \"# Title\".");
    if (title.empty()) fail(Cause::bad_file, "This step has no title. Write it after the \"##\".");
    if (!lesson_.steps.empty()) finish_step();
    Step& fresh = lesson_.steps.emplace_back(defaults_);
    fresh.line = line;
    fresh.title = title;
    in_keys_ = true;
    has_keys_ = false;
    paragraph_ = nullptr;
  }

  void finish_step() {
    Step& done = step();
    const auto require = [&](bool holds, const std::string& cause) {
      if (!holds) throw Failure(Cause::bad_file, cause).on_line(done.line);
    };
    if (done.sources.empty())
      done.sources.push_back(done.file ? Listing{done.file->name, done.file->text}
                                       : source_of(done.job, false));
    require(!done.text.empty() || !done.question.empty(), "This step has no text.");
    require(done.question.empty() == done.answer.empty(), R"("Predict:" and "Reveal:" go together.)");
    require(!done.revealed_layout || !done.question.empty(), R"("then:" needs a "Predict:".)");
    require(done.zoom == 0 || done.pixel, R"("zoom:" needs a "highlight: pixel X,Y" to zoom in on.)");
    if (done.file && done.file->op.empty()) done.file->op = done.job.job().op;
    for (const bool revealed : {false, true}) {
      const StepLayout& layout = done.layout_when(revealed);
      require(done.file || !(layout.editor || layout.findings),
              R"(This step shows the editor or its findings, and has no "kernel:" or "program:".)");
      require(!layout.program || (done.file && done.file->op == program_name),
              R"(This step shows a program, and has no "program:".)");
      require(!done.layout_when(revealed).bars || !done.bars.empty(),
              "This step shows bars, and has no \"bar:\".");
      require(!done.layout_when(revealed).code || !done.code.empty(),
              "This step shows code, and has no block between lines of ```.");
    }
    for (const std::string& mark : done.marks) {
      const auto holds = [&](const Listing& listing) { return listing.text.find(mark) != std::string::npos; };
      require((done.file && holds({"", done.file->text})) || std::ranges::any_of(done.sources, holds) ||
                  std::ranges::any_of(done.code, holds),
              fmt::format("No line of this step's source or code holds \"{}\".", mark));
    }
  }

  void take_job_key(std::string_view key, std::string_view value) {
    Step& now = step();
    if (!now.bars.empty() || !now.sources.empty())
      fail(Cause::bad_file, R"("{}:" comes before any "bar:" or "source:".)", key);
    if (key == "job") {
      now.job = now.job.with(value);
      return;
    }
    const std::string path = path_in(folder_, value);
    if (const auto failure = attempt([&] { const InputFile file(path); }))
      fail(Cause::bad_file, "Cannot open \"{}\": {}", value, failure->message());
    now.job.set_picture_file(path);
  }

  void take_file(bool is_program, const std::string& name) {
    const std::vector<Example>& examples = is_program ? program_examples() : filter_examples();
    const auto example = std::ranges::find(examples, name, &Example::name);
    if (example != examples.end()) {
      step().file = {name, std::string(example->text), std::string(is_program ? program_name : "filter"),
                     true};
    } else {
      step().file = {display_name(name), read_kernel_file(path_in(folder_, name)).text,
                     std::string(is_program ? program_name : "")};
    }
  }

  void take_bar(std::string_view value) {
    const std::size_t brace = value.find('{');
    if (brace == std::string_view::npos || !value.ends_with('}') || step().bars.size() == most_bars)
      fail(Cause::bad_file,
           "A bar is a label and then a figure, such as \"bar: The kernel {{kernel}}\"; a step has up to {}.",
           most_bars);
    step().bars.push_back({std::string(trimmed(value.substr(0, brace))),
                           parse_quantity(value.substr(brace + 1, value.size() - brace - 2), step().job)});
  }

  void take_key(std::string_view key, std::string_view value) {
    Step& now = step();
    if (key == "job" || key == "picture") {
      take_job_key(key, value);
    } else if (version_ >= 2 && (key == "kernel" || key == "filter" || key == "program")) {
      take_file(key == "program", std::string(value));
      if (key == "filter") now.file->op = key;
    } else if (version_ >= 2 && key == "exercise") {
      if (now.exercises.size() == most_exercises)
        fail(Cause::bad_file, "A step has up to {} exercises.", most_exercises);
      const std::string path = path_in(folder_, value);
      now.exercises.push_back(
          find_exercise(!folder_.empty() && file_status(path).is_folder ? path : std::string(value)));
    } else if (key == "show") {
      now.layout = parse_layout(value);
    } else if (key == "then") {
      now.revealed_layout = parse_layout(value);
    } else if (key == "view") {
      now.mode = parse_choice(value, "view", all_modes, mode_name);
    } else if (key == "colour" || key == "color") {
      now.colouring = parse_choice(value, key, all_colourings, colouring_name);
    } else if (key == "expect") {
      now.outcome = parse_choice(value, "expect",
                                 std::array{Outcome::right, Outcome::wrong, Outcome::refused}, outcome_name);
    } else if (key == "zoom") {
      now.zoom = parse_whole(value, "zoom", 1, 256);
    } else if (key == "highlight") {
      highlight(now, value);
    } else if (key == "bar") {
      take_bar(value);
    } else if (key == "source") {
      if (now.sources.size() == most_listings)
        fail(Cause::bad_file, "A step has up to {} sources.", most_listings);
      const bool after_trap = !now.sources.empty() && now.sources.back().title.starts_with(trap_prefix);
      now.sources.push_back(source_of(now.job.with(value), after_trap));
    } else {
      fail(Cause::bad_file, "There is no key \"{}\". Choose from {}.", key,
           joined({keys.begin(), keys.end()}) +
               (version_ >= 2 ? ", " : "; and in version 2 of the format, ") +
               joined({keys_of_version_2.begin(), keys_of_version_2.end()}));
    }
  }

  void take_prose(std::string_view text) {
    if (lesson_.steps.empty())
      fail(Cause::bad_file, "Text belongs to a step. One starts with \"## \" and its title.");
    Step& now = step();
    if (text.starts_with(fence)) {
      if (now.code.size() == most_listings)
        fail(Cause::bad_file, "A step has up to {} blocks of code.", most_listings);
      now.code.push_back({std::string(trimmed(text.substr(fence.size()))), ""});
      in_code_ = true;
      paragraph_ = nullptr;
      return;
    }
    const auto [label, rest] = split_label(text);
    const bool is_labelled = label == "predict" || label == "reveal";
    const auto [mark, item] = first_word(text);
    const bool is_numbered = mark.size() > 1 && mark.size() <= 3 && mark.ends_with('.') &&
                             mark.find_first_not_of("0123456789") == mark.size() - 1;
    // A question stays one paragraph.
    const bool is_item = version_ >= 2 && !is_labelled && paragraph_ != &now.question &&
                         (mark == "-" || mark == "*" || is_numbered);
    if (label == "predict") {
      if (!now.question.empty()) fail(Cause::bad_file, "A step has one \"Predict:\".");
      paragraph_ = &now.question;
    } else if (label == "reveal" || paragraph_ == nullptr || is_item) {
      paragraph_ = &(label == "reveal" || !now.answer.empty() ? now.answer : now.text).emplace_back();
    }
    if (is_item)
      paragraph_->push_back({.text = mark.ends_with('.') ? std::string(mark) : "•", .is_list_mark = true});
    const std::string_view unlabelled = is_item ? item : text;
    append_prose(*paragraph_, is_labelled ? rest : unlabelled, now.job, version_ >= 2);
  }

  std::string folder_;
  int version_;
  Lesson lesson_;
  Step defaults_;
  Paragraph* paragraph_ = nullptr;  // that the next line continues
  bool in_keys_ = false;
  bool has_keys_ = false;
  bool in_code_ = false;
};

}  // namespace

Lesson parse_lesson(std::string_view text, const std::string& folder) {
  int version = 0;
  const std::vector<TextLine> lines = lines_after_version(text, "lesson", 2, &version);
  Parser parser(folder, version);
  for (const TextLine& line : lines) {
    if (const auto failure = attempt([&] { parser.take(line); }))
      throw failure->on_line(failure->line() != 0 ? failure->line() : line.number);
  }
  return parser.finish(lines.empty() ? 1 : lines.back().number);
}

}  // namespace warpglass
