#include <cgif.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/media/animation.hpp"

namespace warpglass {
namespace {

constexpr std::uint8_t no_index = 255;  // cgif needs one spare index, for pixels that do not change
constexpr std::array channels{&Pixel::r, &Pixel::g, &Pixel::b};

// Median cut: the box of colours with the most to gain is halved along its longest side, again and again.
std::vector<Pixel> choose_palette(std::vector<Pixel> colours) {
  struct Box {
    std::span<Pixel> colours;
    std::uint8_t Pixel::* longest = &Pixel::r;
    double gain = 0;
  };
  const auto box_of = [](std::span<Pixel> part) {
    Box box{part};
    for (const auto channel : channels) {
      const auto [low, high] = std::ranges::minmax(part, {}, channel);
      const double gain = (high.*channel - low.*channel) * std::sqrt(static_cast<double>(part.size()));
      if (gain > box.gain) box = {part, channel, gain};
    }
    return box;
  };
  std::vector<Box> boxes{box_of(colours)};
  while (boxes.size() < no_index) {
    Box& box = *std::ranges::max_element(boxes, {}, &Box::gain);
    if (box.gain == 0) break;
    const std::span<Pixel> all = box.colours;
    std::ranges::sort(all, {}, box.longest);
    box = box_of(all.first(all.size() / 2));
    boxes.push_back(box_of(all.subspan(all.size() / 2)));
  }
  std::vector<Pixel> palette;
  for (const Box& box : boxes) {
    Pixel& mean = palette.emplace_back();
    for (const auto channel : channels) {
      mean.*channel = static_cast<std::uint8_t>(
          std::accumulate(box.colours.begin(), box.colours.end(), std::size_t{0},
                          [&](std::size_t sum, Pixel colour) { return sum + colour.*channel; }) /
          box.colours.size());
    }
  }
  return palette;
}

class Quantiser {
 public:
  explicit Quantiser(std::vector<Pixel> palette) : palette_(std::move(palette)) {}

  std::uint8_t index_of(Pixel colour) {
    std::uint8_t& known = known_[(colour.r >> 2U << 12U) | (colour.g >> 2U << 6U) | colour.b >> 2U];
    if (known != no_index) return known;
    const auto distance = [&](Pixel other) {
      const auto squared = [&](auto channel) {
        return (colour.*channel - other.*channel) * (colour.*channel - other.*channel);
      };
      return 2 * squared(&Pixel::r) + 3 * squared(&Pixel::g) + squared(&Pixel::b);
    };
    return known =
               static_cast<std::uint8_t>(std::ranges::min_element(palette_, {}, distance) - palette_.begin());
  }

 private:
  std::vector<Pixel> palette_;
  std::vector<std::uint8_t> known_ = std::vector<std::uint8_t>(1U << 18U, no_index);
};

// An exception must not pass through cgif, so a failure to write waits here.
struct GifOutput {
  OutputFile* file;
  std::optional<Failure> failure{};

  static int write(void* context, const std::uint8_t* data, std::size_t bytes) {
    auto& output = *static_cast<GifOutput*>(context);
    if (!output.failure) output.failure = attempt([&] { output.file->write(data, bytes); });
    return output.failure ? -1 : 0;
  }

  void check(bool succeeded) const {
    if (failure) throw Failure(*failure);
    if (!succeeded) fail(Cause::failed, "the GIF encoder has failed.");
  }
};

}  // namespace

void encode_gif(const Animation& animation, OutputFile& file, const Progress& progress) {
  std::vector<Pixel> samples;
  Size size;
  for (int part = 0; part <= 6; ++part) {
    const Canvas frame = animation.draw((animation.frames - 1) * part / 6);
    size = frame.size();
    for (std::size_t i = 0; i < size.pixels(); i += 13) samples.push_back(frame.data()[i]);
  }
  const std::vector<Pixel> palette = choose_palette(std::move(samples));
  Quantiser quantiser(palette);
  std::vector<std::uint8_t> table;
  for (const Pixel colour : palette) table.insert(table.end(), {colour.r, colour.g, colour.b});

  GifOutput output{&file};
  CGIF_Config settings{};
  settings.pGlobalPalette = table.data();
  settings.numGlobalPaletteEntries = static_cast<std::uint16_t>(palette.size());
  settings.attrFlags = CGIF_ATTR_IS_ANIMATED;
  settings.width = static_cast<std::uint16_t>(size.width);
  settings.height = static_cast<std::uint16_t>(size.height);
  settings.pWriteFn = GifOutput::write;
  settings.pContext = &output;
  std::unique_ptr<CGIF, int (*)(CGIF*)> gif(cgif_newgif(&settings), cgif_close);
  output.check(gif != nullptr);

  std::vector<std::uint8_t> indices(size.pixels());
  for (int number = 0; number < animation.frames; ++number) {
    progress.report(number, animation.frames);
    std::ranges::transform(animation.draw(number).pixels(), indices.begin(),
                           [&](Pixel colour) { return quantiser.index_of(colour); });
    CGIF_FrameConfig frame{};
    frame.pImageData = indices.data();
    frame.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
    frame.delay = static_cast<std::uint16_t>(animation.delay_of(number));
    output.check(cgif_addframe(gif.get(), &frame) == CGIF_OK);
  }
  output.check(cgif_close(gif.release()) == CGIF_OK);
}

}  // namespace warpglass
