// The numbers that a lesson can quote.
#pragma once

#include "core/documents/lessons/job_words.hpp"
#include "core/run/planning.hpp"

namespace warpglass {

class Experiment;

struct FigureKind {
  // Says whether a time, or another figure of a machine, describes its GPU or its CPU.
  enum class Source : std::uint8_t { counted_here, cpu, gpu };

  const char* name;
  Source source;
  std::string (*format)(double);
  double (*measure)(Experiment&);
  // Instead of `measure`, for a figure that is known even where its back end is unavailable.
  double (*read)(const JobWords&) = nullptr;
  // In place of a GPU's measurement, where there is no recording either.
  double (*estimate)(Experiment&) = nullptr;
};

// Fails with the names that there are.
const FigureKind& find_figure_kind(std::string_view name);

struct Figure {
  const FigureKind* kind;
  JobWords job;

  [[nodiscard]] std::string key() const { return kind->name + (" " + job.text()); }
  [[nodiscard]] bool timed() const { return kind->source != FigureKind::Source::counted_here; }
};

// A lesson's times on one machine, for those that have no GPU.
struct RecordedFigures {
  std::string device{};
  std::string date{};
  std::map<std::string, double> values{};
};

// A failure has the line and the cause.
RecordedFigures parse_recorded_figures(std::string_view text);
std::string recorded_figures_text(const RecordedFigures& recorded);

struct Measured {
  std::map<std::string, double> values{};
  bool recorded = false;   // the times are; counts never
  bool estimated = false;  // the GPU's times are
  std::string label{};     // where the times are from; empty if there are none
  std::string problem{};   // why some figure is missing

  [[nodiscard]] std::optional<double> value(const Figure& figure) const {
    const auto found = values.find(figure.key());
    return found != values.end() ? std::optional(found->second) : std::nullopt;
  }
};

// Times are all from this machine or all from the recording, so that none is held against another machine's.
// `picture` is used where it is the one wanted. Back ends that start on demand must have been started.
Measured measure_figures(const std::vector<Figure>& figures, const RecordedFigures& recorded,
                         const Services& services, const Picture& picture, const Progress& progress);

}  // namespace warpglass
