#include "core/run/grading/output_findings.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

bool differs(Pixel a, Pixel b, int tolerance) {
  return std::abs(a.r - b.r) > tolerance || std::abs(a.g - b.g) > tolerance ||
         std::abs(a.b - b.b) > tolerance;
}

std::vector<PixelAt> pixels_where(const Image& image, const auto& is_wanted) {
  std::vector<PixelAt> pixels;
  for (int y = 0; y < image.size().height; ++y) {
    for (int x = 0; x < image.size().width; ++x) {
      if (is_wanted(image.row(y)[x], PixelAt{x, y})) pixels.push_back({x, y});
    }
  }
  return pixels;
}

Image with_each_pixel(const Image& image, const auto& change) {
  Canvas canvas(image.size());
  std::ranges::transform(image.pixels(), canvas.data(), change);
  return Image(std::move(canvas));
}

std::string pixels_are(double count) { return counted(count, "pixel") + (count == 1 ? " is" : " are"); }

bool near_border(int place, int length, int distance) {
  return place < distance || place >= length - distance;
}

int reach_of(const Plan& plan) {
  return plan.operation->reach != nullptr ? plan.operation->reach(plan.work(nullptr, nullptr)) : 0;
}

int edge_width(const Plan& plan) { return std::max(reach_of(plan), 1); }

bool is_at_edge(PixelAt at, Size size, int width) {
  return near_border(at.x, size.width, width) || near_border(at.y, size.height, width);
}

// Tests one explanation after another against the wrong pixels.
class CauseFinder {
 public:
  CauseFinder(const Result& result, const Image& reference, const Services& services, std::stop_token stop)
      : result_(&result),
        plan_(result.plan.get()),
        reference_(&reference),
        tolerance_(plan_->operation->comparison.tolerance),
        runner_(services),
        stop_(std::move(stop)) {
    wrong = pixels_where(result.outputs.picture(), [&](Pixel got, PixelAt at) {
      return got != result.poison &&
             (differs(got, expected(at), tolerance_) || std::abs(got.a - expected(at).a) > tolerance_);
    });
  }

  std::vector<PixelAt> wrong;

  std::string hint(const Findings& earlier, TestPicture::Content content) {
    if (all_wrong([&](PixelAt at) { return !differs(got(at), expected(at), tolerance_); }))
      return "Only alpha is wrong: it is the pixel's w.";
    if (matches_swapped()) return "Red and blue are swapped: a pixel's x is red, and its z is blue.";
    if (std::ranges::any_of(earlier, [](const Finding& other) {
          return other.kind == FindingKind::race || other.kind == FindingKind::out_of_bounds;
        }))
      return "Fix the other findings first.";
    if (std::string by_place = hint_from_places(); !by_place.empty()) return by_place;
    // Noise is tried first.
    switch (content) {
      case TestPicture::Content::noise: break;
      case TestPicture::Content::black:
        return "It is right on noise. What does it do where all values are equal, or are 0?";
      case TestPicture::Content::white:
        return "It is right on noise and on black. Can a sum overflow, or is the value 255 left out?";
      case TestPicture::Content::smooth:
        return "It is right on noise. What does it do where neighbours are equal, or nearly so?";
    }
    return hint_from_values();
  }

 private:
  [[nodiscard]] Pixel got(PixelAt at) const { return result_->outputs.picture().row(at.y)[at.x]; }
  [[nodiscard]] Pixel expected(PixelAt at) const { return reference_->row(at.y)[at.x]; }
  [[nodiscard]] bool all_wrong(const auto& holds) const { return std::ranges::all_of(wrong, holds); }

  [[nodiscard]] std::string hint_from_places() const {
    const int reach = reach_of(*plan_);
    const int margin = edge_width(*plan_);
    const Size size = result_->outputs.picture().size();
    const auto at_edge = [&](PixelAt at) { return is_at_edge(at, size, margin); };
    if (std::min(size.width, size.height) <= 4 * margin) return {};
    if (all_wrong(at_edge)) {
      return reach == 0
                 ? "Only pixels at the picture's edges are wrong. Check what the first and the last "
                   "row and column do."
                 : "Only pixels at the picture's edges are wrong. A neighbour outside the picture must "
                   "take the value of the nearest pixel inside: clamp x and y.";
    }
    if (reach == 0 || result_->launches().empty()) return {};
    const Dim3 block = result_->launches().front().block;
    const auto width = static_cast<int>(block.x);
    const auto height = static_cast<int>(block.y);
    const auto at_block_edge = [&](PixelAt at) {
      return at_edge(at) || near_border(at.x % width, width, reach) ||
             near_border(at.y % height, height, reach);
    };
    // A few pixels could lie there by chance.
    if (std::min(width, height) < 4 * reach || wrong.size() < 100 || !all_wrong(at_block_edge)) return {};
    return "Only pixels at the edges of blocks are wrong. Does the shared tile hold the neighbours around the block?";
  }

  std::string hint_from_values() {
    const auto is_full = [&](int value, int wanted) {
      return wanted == 255 || std::abs(value - wanted) <= tolerance_;
    };
    const bool only_full = all_wrong([&](PixelAt at) {
      return is_full(got(at).r, expected(at).r) && is_full(got(at).g, expected(at).g) &&
             is_full(got(at).b, expected(at).b);
    });
    if (only_full && result_->verdict.max_error > 32)
      return "Only values that should be 255 are wrong. A result above 255 overflows a byte: limit it with min(value, 255).";
    // A wrong formula is wrong on a dark picture too, unless its errors are small.
    if (result_->verdict.max_error >= 32) {
      if (uses_signed_char() && is_right_up_to(127))
        return "It is right while no channel is above 127. A char is signed, so 128 to 255 turn negative: use unsigned char.";
      if (is_right_up_to(127) || is_right_up_to(25))
        return "It is right on a dark picture, so only large values go wrong. Does a sum overflow its type? An unsigned char holds at most 255, and a short 32,767.";
    }
    return "Check the formula, and the index that it reads. If it is meant to compute something else, run it as a filter.";
  }

  [[nodiscard]] bool uses_signed_char() const {
    std::string text = plan_->variant->text;
    std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    std::string_view before;
    for (const std::string_view word : words_of(text)) {
      if ((word == "char" && before != "unsigned") || word == "char4" || word == "char3" || word == "int8_t")
        return true;
      before = word;
    }
    return false;
  }

  bool is_right_up_to(int brightest) {
    RunRequest job = plan_->job;
    const auto dim = [&](std::uint8_t value) { return static_cast<std::uint8_t>(value * brightest / 255); };
    job.picture =
        with_each_pixel(job.picture, [&](Pixel p) { return Pixel{dim(p.r), dim(p.g), dim(p.b), dim(p.a)}; });
    const Result dark = runner_.check(make_plan(std::move(job), runner_.services()), stop_);
    return !dark.failure && dark.verdict.wrong == 0;
  }

  bool matches_swapped() {
    const RunRequest& job = plan_->job;
    const Image swapped = with_each_pixel(job.picture, [](Pixel p) { return Pixel{p.b, p.g, p.r, p.a}; });
    runner_.prepare_reference(make_plan({swapped, job.op, "plain", "cpu", job.settings}, runner_.services()),
                              stop_);
    return std::ranges::equal(result_->outputs.picture().pixels(), runner_.reference().picture().pixels(),
                              [&](Pixel value, Pixel wanted) {
                                return value == result_->poison || !differs(value, wanted, tolerance_);
                              });
  }

  const Result* result_;
  const Plan* plan_;
  const Image* reference_;
  int tolerance_;
  Runner runner_;
  std::stop_token stop_;
};

void name_writer(Finding& finding, const Inspection& writer) {
  if (!writer.found) return;
  finding.block_index = writer.block_index;
  finding.thread_index = writer.thread_index;
  for (const Request& request : writer.requests) {
    if (request.space == Space::output && request.use != Use::read &&
        request.offsets[writer.lane] != Request::idle)
      finding.line = request.line;
  }
}

}  // namespace

Finding unwritten_pixels(const Result& result, const Diagnosis& diagnosis) {
  const Verdict& verdict = result.verdict;
  Finding finding{FindingKind::unwritten, "",
                  diagnosis.launch_line != 0 ? diagnosis.launch_line : diagnosis.write_line,
                  static_cast<double>(verdict.unwritten)};
  finding.size = result.plan->size;
  std::vector<PixelAt> pixels = pixels_where(
      result.outputs.picture(), [&](Pixel pixel, PixelAt /*at*/) { return pixel == result.poison; });
  std::string hint = "Is the grid rounded up? Are x and y, or the width and the height, swapped anywhere?";
  const Size size = result.outputs.picture().size();
  const bool enough_threads =
      !result.launches().empty() && result.launches().back().threads() >= static_cast<double>(size.pixels());
  if (enough_threads && std::ssize(pixels) >= std::min(size.width, size.height) &&
      std::ranges::all_of(pixels, [&](PixelAt at) { return is_at_edge(at, size, edge_width(*result.plan)); }))
    hint =
        "They all lie at the picture's edges. Does the bounds check, or an early return, leave the border out?";
  if (!diagnosis.overlap_hint.empty()) hint = "Others are written more than once. " + diagnosis.overlap_hint;
  if (verdict.unwritten == verdict.pixels) hint = "Does any thread reach a write to the output?";
  const std::string partly = partly_written_hint(verdict);
  finding.message = fmt::format("{}{} never {}written, starting at ({}, {}). {}", at_size(finding.size),
                                pixels_are(finding.count), partly.empty() ? "" : "fully ", pixels.at(0).x,
                                pixels.at(0).y, partly.empty() ? hint : partly);
  finding.marks = marks_of(std::move(pixels));
  return finding;
}

Finding wrong_pixels(const Result& result, TestPicture::Content content, const Image& reference,
                     const Diagnosis& diagnosis, const Findings& earlier, const Services& services,
                     const std::stop_token& stop) {
  const Plan& plan = *result.plan;
  const Mismatch& first = *result.verdict.first_wrong;
  Finding finding{FindingKind::wrong_value, "", diagnosis.write_line,
                  static_cast<double>(result.verdict.wrong)};
  finding.size = plan.size;
  if (plan.variant->runs_on("emulator"))
    attempt([&] { name_writer(finding, plan.analyzer->inspect(plan, {first.x, first.y}, {stop})); });
  CauseFinder causes(result, reference, services, stop);
  const auto text = [](Pixel p) { return fmt::format("({}, {}, {}, {})", p.r, p.g, p.b, p.a); };
  finding.message =
      fmt::format("{}{} wrong, by up to {}{}. Pixel ({}, {}) is {}, not {}. {}", at_size(finding.size),
                  pixels_are(finding.count), result.verdict.max_error, on_line(finding.line), first.x,
                  first.y, text(first.got), text(first.expected), causes.hint(earlier, content));
  finding.marks = marks_of(std::move(causes.wrong));
  return finding;
}

}  // namespace warpglass
