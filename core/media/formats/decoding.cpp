#include "core/media/formats/decoding.hpp"

#include "core/base/text.hpp"

namespace warpglass::formats {

Size Decoding::accept(std::int64_t width, std::int64_t height) const {
  if (width < 1 || height < 1) damaged(fmt::format("its header gives a size of {} x {}", width, height));
  if (const auto failure = attempt([&] { check_picture_size(width, height); })) {
    fail(Cause::bad_file, "a{}", failure->message().substr(1));
  }
  const Size size{static_cast<int>(width), static_cast<int>(height)};
  if (on_size != nullptr) on_size(size);
  return size;
}

bool Decoding::converts_from(ColourSpace space) const {
  facts->colours.space = space.name();
  return !colours.raw && !space.name().empty();
}

bool Decoding::stretches_to(unsigned brightest) const {
  facts->colours.brightest = brightest;
  return colours.stretch && brightest != 0;
}

bool looks_black(const Canvas& canvas) {
  return std::ranges::all_of(canvas.pixels(), [](Pixel p) { return (p.r | p.g | p.b) < 32; });
}

void Decoding::truncated() const {
  fail(Cause::bad_file, "the {} file is truncated: it ends too early. Download or copy it again.", format);
}

void Decoding::damaged(std::string_view detail) const {
  fail(Cause::bad_file, "the {} file is damaged or incomplete ({}).", format, printable(detail));
}

void Decoding::unsupported(std::string_view feature) const {
  fail(Cause::bad_file, "this kind of {} is not supported ({}). Convert it to PNG.", format,
       printable(feature));
}

void make_opaque_if_all_transparent(const Canvas& canvas) {
  if (std::ranges::any_of(canvas.pixels(), &Pixel::a)) return;
  for (Pixel& pixel : canvas.pixels()) pixel.a = 255;
}

void unpremultiply(const Canvas& canvas) {
  for (Pixel& p : canvas.pixels()) {
    if (p.a != 0 && p.a != 255) p = {to_byte(p.r, p.a), to_byte(p.g, p.a), to_byte(p.b, p.a), p.a};
  }
}

}  // namespace warpglass::formats
