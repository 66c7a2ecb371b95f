// One libFuzzer target for each parser that the project wrote; WARPGLASS_FUZZ_TARGET picks it. A parser
// may throw Failure, and do nothing else that a sanitizer would notice.
#include <cstdlib>
#include <functional>
#include <map>

#include "core/analysis/performance_text.hpp"
#include "core/analysis/replay/replay_painter.hpp"
#include "core/analysis/replay/timeline.hpp"
#include "core/base/deflate.hpp"
#include "core/base/syntax.hpp"
#include "core/base/text.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/documents/lessons/lesson.hpp"
#include "core/documents/preferences.hpp"
#include "core/media/folder.hpp"
#include "core/media/formats/identify.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass {
namespace {

using formats::Bytes;
using Target = std::function<void(Bytes)>;

// Large pictures would spend the time on filling memory.
void only_small(Size size) {
  if (size.pixels() > 1U << 16U) fail(Cause::bad_file, "Too large to be worth fuzzing.");
}

Target picture_target(formats::Decoder decoder) {
  return [decoder](Bytes bytes) {
    const auto format = formats::identify(bytes);
    formats::Decoding decoding;
    decoding.on_size = only_small;
    if (format && format->decode == decoder) decoder(bytes, decoding);
  };
}

void identify_target(Bytes bytes) {
  if (!formats::identify(bytes) && formats::explain_unknown(bytes).empty()) std::abort();
}

void text_target(Bytes bytes) {
  const std::string text(formats::as_text(bytes));
  if (printable(printable(text)) != printable(text) || highlight(text).empty()) std::abort();
  percent_decoded(text);
  resolve_typed_path(text, "/no/such/folder");
  attempt([&] { parse_size(text, ""); });
  parse_shape(text, "");
}

// From inside the compression, whose checksum would stop nearly every change.
void lab_target(Bytes bytes) {
  const LabFile lab = decode_lab("WGLAB 1\n" + store::deflated(formats::as_text(bytes), 0));
  for (const auto& trace : lab.history.traces) {
    const Replay replay(trace, ColourBy::duration);
    std::array<Pixel, 64> canvas{};
    ReplayPainter().paint(replay, {Image(Canvas({8, 8})), {}}, {{8, 8}, 0, 0, 9}, replay.span_ns() / 2, 0,
                          canvas);
    paint_timeline(replay, TimelineRange::whole(replay), {8, 8}, {});
  }
  for (const auto& why : lab.history.reports) figures_of(*why);
}

void lesson_target(Bytes bytes) {
  const std::string text(formats::as_text(bytes));
  attempt([&] { parse_preferences(text); });
  attempt([&] { parse_recorded_figures(text); });
  for (const Step& step : parse_lesson(text, "/no/such/folder").steps) {
    for (const Figure& figure : step.figures()) static_cast<void>(figure.key());
  }
}

// Parses it, reads its DWARF, and decodes every kernel.
void ptx_target(Bytes bytes) {
  ptx::Memory memory;
  ptx::Program program(std::string(formats::as_text(bytes)), "kernel.cu", memory);
  for (const auto& [symbol, function] : program.module().functions) {
    if (function.is_kernel && function.is_defined) program.kernel(function);
  }
}

const Target& chosen_target() {
  static const std::map<std::string, Target> targets{{"bmp", picture_target(formats::decode_bmp)},
                                                     {"pnm", picture_target(formats::decode_pnm)},
                                                     {"png", picture_target(formats::decode_png)},
                                                     {"gif", picture_target(formats::decode_gif)},
                                                     {"tga", picture_target(formats::decode_tga)},
                                                     {"hdr", picture_target(formats::decode_radiance)},
                                                     {"psd", picture_target(formats::decode_psd)},
                                                     {"tiff", picture_target(formats::decode_tiff)},
                                                     {"heif", picture_target(formats::decode_heif)},
                                                     {"jpeg", picture_target(formats::decode_jpeg)},
                                                     {"webp", picture_target(formats::decode_webp)},
                                                     {"identify", identify_target},
                                                     {"lab", lab_target},
                                                     {"lesson", lesson_target},
                                                     {"ptx", ptx_target},
                                                     {"text", text_target}};
  const char* name = std::getenv("WARPGLASS_FUZZ_TARGET");
  return targets.at(name != nullptr ? name : "identify");
}

}  // namespace
}  // namespace warpglass

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const warpglass::Target& target = warpglass::chosen_target();
  warpglass::attempt([&] { target({data, size}); });
  return 0;
}
