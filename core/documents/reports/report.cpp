#include <png.h>

#include <cmath>

#include "core/base/embedded.hpp"
#include "core/base/syntax.hpp"
#include "core/base/text.hpp"
#include "core/documents/reports/export.hpp"
#include "core/documents/reports/html.hpp"
#include "core/media/resample.hpp"
#include "core/model/array_inputs.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass {
namespace {

// Every word that is not written out in this file goes through here.
std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i) group |= unsigned{bytes[at + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::string figure(const Image& whole, std::string_view caption) {
  const Size size = shrink_to_fit(whole.size(), max_picture_pixels, 1280);
  const Image image = size == whole.size() ? whole : resample(whole, size);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = static_cast<png_uint_32>(size.width);
  png.height = static_cast<png_uint_32>(size.height);
  png.format = PNG_FORMAT_RGBA;
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::vector<std::uint8_t> bytes(length);
  if (png_image_write_to_memory(&png, bytes.data(), &length, 0, image.data(), 0, nullptr) == 0)
    throw std::bad_alloc();
  return fmt::format(
      "<figure><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"><figcaption>{0}{2}</figcaption></figure>\n",
      caption, base64(std::span(bytes).first(length)),
      size == whole.size() ? "" : ", reduced to " + size_text(size));
}

std::string pictures(const Result& result) {
  const Operation& operation = *result.plan->operation;
  std::string html;
  if (operation.takes_picture() && operation.reads_input)
    html += figure(result.plan->inputs.picture(), "Input");
  if (result.outputs && operation.yields_picture())
    html += figure(output_to_save(result),
                   result.verdict.unwritten != 0 ? "Output; unwritten pixels are hatched" : "Output");
  if (result.outputs && operation.takes_arrays()) {
    for (const ArrayView& view : array_views_of(result)) {
      if (view.count > 1 && view.count <= 1U << 25U)
        html += figure(view.picture(), fmt::format("{}, from {:.4g} to {:.4g}", view.buffer.type().name,
                                                   view.low, view.high));
    }
  }
  if (result.outputs && operation.yields_array() && (!operation.takes_arrays() || operation.accumulates)) {
    html += "<pre>";
    for (std::size_t i = 0; i < std::min<std::size_t>(result.cells(), 1024); ++i) {
      const std::optional<double> cell = result.cell(i);
      html += (cell ? cell_text(*cell) : "-") + " ";
    }
    html += "</pre>";
  }
  return "<div class=\"pictures\">" + html + "</div>\n";
}

std::string verdict(const Result& result, const Review* review) {
  const bool flawed = review != nullptr && review->grade() == Grade::fail;
  const bool unchecked = review != nullptr && review->grade() == Grade::unchecked;
  std::string title = result.failure ? "Not run" : verdict_title(result.verdict);
  if ((flawed || unchecked) && result.correct())
    title = fmt::format("The picture is {}, but the kernel is {}",
                        result.verdict.compared ? "right" : "complete", flawed ? "flawed" : "unchecked");
  std::string html =
      fmt::format("<p class=\"verdict\"><strong class=\"{}\">{}.</strong> {}</p>\n",
                  result.correct() && !flawed && !unchecked ? "good" : "bad", title,
                  escaped(result.failure ? result.failure->message()
                                         : verdict_text(result.verdict, *result.plan->operation)));
  if (const std::string_view fix = result.plan->variant->spec.fix; !fix.empty())
    html += fmt::format(
        "<p><strong class=\"bad\">A trap.</strong> It is wrong or slow on purpose; its fix is {}.</p>\n",
        fix);
  if (review == nullptr && !result.plan->variant->text.empty())
    html += "<p>Only this picture was checked, not the kernel itself.</p>\n";
  for (const Finding& finding : review != nullptr ? review->findings : Findings{}) {
    html += finding_html(finding);
  }
  if (!result.prints.empty()) html += "<h2>Printed</h2>\n<pre>" + escaped(result.prints) + "</pre>\n";
  return html;
}

std::string times(const TimedResult& result) {
  struct Row {
    const char* name;
    const char* colour;
    const Samples* samples;
  };
  const Timings& timings = result.timings;
  const auto processor = static_cast<std::size_t>(result.plan->backend->info().processor);
  std::vector<Row> rows{
      {"CPU, plain loop", "cpu", &timings.cpu_plain},
      {"CPU, SIMD on all cores", "cpu", &timings.cpu_best},
      {"GPU with copies", "gpu", &timings.round_trip.total},
      {std::array{"GPU kernel", "Emulated kernel (a CPU time)", "This variant, on the CPU"}[processor],
       std::array{"gpu", "emulated", "cpu"}[processor], &timings.kernel},
      {"Device copy", "gpu", &timings.device_copy}};
  std::erase_if(rows, [](const Row& row) { return row.samples->empty(); });
  double longest = 0;
  for (const Row& row : rows) longest = std::max(longest, median(*row.samples));
  std::string html = "<h2>Times</h2>\n<table>\n";
  for (const Row& row : rows) {
    const Samples& samples = *row.samples;
    html += fmt::format(
        "<tr><th>{}<td><strong>{}</strong><td class=\"track {}\"><div class=\"bar\" style=\"width:{:.1f}%\"></div><td class=\"muted\">{} to {}, {}\n",
        row.name, duration_text(median(samples)), row.colour, std::max(0.5, 100 * median(samples) / longest),
        duration_text(percentile(samples, 0.1)), duration_text(percentile(samples, 0.9)),
        counted(static_cast<double>(samples.size()), "run"));
  }
  return html + "</table>\n";
}

std::string method(const Plan& plan) {
  const std::string common = "Medians, with the 10th to 90th percentile. CPU times are by the clock. ";
  if (plan.backend->info().processor == Processor::emulated_gpu)
    return common + "The kernel ran on an emulator; its time says nothing about a GPU.";
  if (!plan.on_gpu()) return common + "No GPU was used.";
  return common + fmt::format("GPU times are by {}, and warm: a small picture stays in the cache.",
                              plan.job.backend == "openacc" ? "the clock" : "the GPU's own timer");
}

std::string facts(const Result& result, const std::string& picture_name) {
  const Plan& plan = *result.plan;
  const BackendInfo& info = plan.backend->info();
  std::vector<std::pair<std::string, std::string>> rows{
      {"Picture", fmt::format("{}, {}", picture_name, size_text(plan.size))}};
  if (!plan.operation->uses_picture() || !plan.job.arrays.empty()) rows.clear();
  if (!plan.job.arrays.empty()) rows.emplace_back("Inputs", arrays_text(plan.job.arrays));
  for (const Setting& setting : plan.settings)
    rows.emplace_back(setting.name, fmt::format("{}", setting.value));
  for (const Launch& launch :
       std::span(result.launches()).first(std::min<std::size_t>(result.launches().size(), 6)))
    rows.emplace_back("Launch", named_launch_text(plan, launch));
  rows.insert(rows.end(),
              {{"Device", fmt::format("{} ({})", info.device, info.details)}, {"Method", method(plan)}});
  std::string html = "<h2>Job and method</h2>\n<table>\n";
  for (const auto& [name, value] : rows)
    html += fmt::format("<tr><th>{}<td>{}\n", escaped(name), escaped(value));
  return html + "</table>\n";
}

}  // namespace

std::string html_report(const TimedResult& result, const ReportNames& names, const Review* review) {
  const Plan& plan = *result.plan;
  const std::string title =
      plan.job.op + (plan.variant->text.empty() ? " " + plan.job.variant : ": " + names.kernel_file);
  const std::string notice =
      names.notice.empty() ? ""
                           : fmt::format("<p><strong class=\"bad\">{}</strong></p>\n", escaped(names.notice));
  return fmt::format("{}<p class=\"muted\">{} Warpglass " WARPGLASS_VERSION ", {}.</p>\n{}{}{}{}{}",
                     page_start(title), escaped(plan.variant->lesson(plan.job.backend)), today(),
                     notice + verdict(result, review), pictures(result), times(result),
                     facts(result, names.picture), listing_html(plan.variant->source(plan.job.backend)));
}

}  // namespace warpglass
