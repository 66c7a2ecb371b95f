// A lesson, as its file gives it. docs/lesson-files.md has the format.
#pragma once

#include "core/analysis/replay/replay.hpp"
#include "core/documents/exercises/exercise_catalogue.hpp"
#include "core/documents/lessons/figures.hpp"
#include "core/documents/views.hpp"

namespace warpglass {

// A number that is measured when the step is shown, or one over another.
struct Quantity {
  Figure figure;
  std::optional<Figure> over{};
};

struct Phrase {
  std::string text{};
  bool is_code = false;
  std::optional<Quantity> quantity{};  // in place of the text
  bool is_bold = false;
  bool is_list_mark = false;  // the bullet or the number that starts an item
};

using Paragraph = std::vector<Phrase>;

struct Bar {
  std::string label;
  Quantity quantity;
};

struct Listing {
  std::string title;
  std::string text;
  bool is_fix = false;  // it would answer the step's question
};

// What is on the screen beside a step's words.
struct StepLayout {
  bool picture = false;
  bool source = false;
  bool code = false;
  bool bars = false;
  std::optional<Tab> tab{};
  bool launch = false;
  bool verdict = false;
  bool times = false;
  bool editor = false;
  bool findings = false;
  bool program = false;
  bool race = false;  // the picture is a clip, on the CPU and on the GPU
};

enum class Outcome : std::uint8_t { right, wrong, refused };

// A kernel or a program for the editor.
struct StepFile {
  std::string name;
  std::string text;
  std::string op;
  bool is_example = false;  // and so may be run unasked
};

struct Step {
  int line = 0;
  std::string title{};
  JobWords job{};
  Outcome outcome = Outcome::right;

  std::vector<Paragraph> text{};
  Paragraph question{};
  std::vector<Paragraph> answer{};
  std::vector<Bar> bars{};
  std::vector<Listing> code{};
  std::vector<Listing> sources{};
  std::optional<StepFile> file{};
  std::vector<ExerciseTitle> exercises{};

  StepLayout layout{.picture = true};
  std::optional<StepLayout> revealed_layout{};
  CompareMode mode = CompareMode::wipe;
  ColourBy colouring = ColourBy::sm;
  bool block_grid = false;
  std::optional<PixelAt> pixel{};
  double zoom = 0;                       // about the pixel; zero fits the picture
  std::vector<std::string> platforms{};  // whose sources the Platforms view starts with
  std::vector<std::string> marks{};      // the lines of source that hold one of these light up

  [[nodiscard]] const StepLayout& layout_when(bool revealed) const {
    return revealed && revealed_layout ? *revealed_layout : layout;
  }
  // Before the reveal or after it.
  [[nodiscard]] bool shows(Tab tab) const { return layout.tab == tab || layout_when(true).tab == tab; }
  [[nodiscard]] bool shows_live_run() const {
    const auto live = [](const StepLayout& each) {
      return each.picture || each.race || each.editor || each.findings || each.tab || each.times;
    };
    return live(layout) || live(layout_when(true));
  }
  [[nodiscard]] std::vector<Quantity> quantities() const;
  [[nodiscard]] std::vector<Figure> figures() const;
};

struct Lesson {
  std::string name{};  // a built-in one's, or the path of its file
  std::string title{};
  std::vector<Step> steps{};
  RecordedFigures recorded{};

  void check_has_step(std::size_t index) const;
};

// A failure has the line and the cause. Pictures are looked for in `folder`.
Lesson parse_lesson(std::string_view text, const std::string& folder);

// With the numbers filled in, and code between backticks.
std::string plain_text(const Paragraph& paragraph, const Measured& measured);
std::string text_of(const Quantity& quantity, const Measured& measured);
std::optional<double> value_of(const Quantity& quantity, const Measured& measured);

}  // namespace warpglass
