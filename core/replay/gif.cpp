#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/replay/film.hpp"

namespace warpglass {
namespace {

constexpr std::uint8_t unchanged = 255;  // the transparent index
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
  while (boxes.size() < unchanged) {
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
    if (known != unchanged) return known;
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
  std::vector<std::uint8_t> known_ = std::vector<std::uint8_t>(1U << 18U, unchanged);
};

std::string lzw(const std::vector<std::uint8_t>& indices) {
  constexpr unsigned clear = 256;
  constexpr unsigned first_free = 258;
  std::string bytes;
  std::uint32_t bits = 0;
  unsigned bit_count = 0;
  unsigned code_bits = 9;
  const auto put = [&](unsigned code) {
    bits |= code << bit_count;
    for (bit_count += code_bits; bit_count >= 8; bit_count -= 8, bits >>= 8U)
      bytes += static_cast<char>(bits);
  };
  std::unordered_map<unsigned, unsigned> codes;
  put(clear);
  unsigned prefix = indices[0];
  for (const unsigned index : std::span(indices).subspan(1)) {
    const unsigned next = first_free + static_cast<unsigned>(codes.size());
    const auto [entry, is_new] = codes.try_emplace(prefix << 8U | index, next);
    if (!is_new) {
      prefix = entry->second;
      continue;
    }
    put(std::exchange(prefix, index));
    if (next == 1U << code_bits) ++code_bits;
    if (next < 4095) continue;
    put(clear);
    codes.clear();
    code_bits = 9;
  }
  put(prefix);
  if (first_free + codes.size() == 1U << code_bits) ++code_bits;
  put(clear + 1);
  return bytes + static_cast<char>(bits);
}

std::string little(int value) { return {static_cast<char>(value & 255), static_cast<char>(value >> 8U)}; }

}  // namespace

void encode_gif(const Film& film, OutputFile& file, const Progress& progress) {
  using namespace std::string_literals;
  std::vector<Pixel> samples;
  Size size;
  for (int part = 0; part <= 6; ++part) {
    const Canvas frame = film.draw((film.frames - 1) * part / 6);
    size = frame.size();
    for (std::size_t i = 0; i < size.pixels(); i += 13) samples.push_back(frame.data()[i]);
  }
  std::vector<Pixel> palette = choose_palette(std::move(samples));
  Quantiser quantiser(palette);
  palette.resize(256);
  const std::string dimensions = little(size.width) + little(size.height);
  file.write("GIF89a" + dimensions + "\xF7\0\0"s);
  for (const Pixel& colour : palette) file.write(&colour, 3);
  file.write("\x21\xFF\x0BNETSCAPE2.0\x03\x01\0\0\0"s);

  std::vector<std::uint8_t> shown(size.pixels(), unchanged);
  std::vector<std::uint8_t> changes(size.pixels());
  for (int number = 0; number < film.frames; ++number) {
    progress.report(number, film.frames);
    const Canvas frame = film.draw(number);
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const std::uint8_t index = quantiser.index_of(frame.data()[i]);
      changes[i] = std::exchange(shown[i], index) == index ? unchanged : index;
    }
    file.write("\x21\xF9\x04\x05" + little(film.delay_of(number)) + "\xFF\0\x2C\0\0\0\0"s + dimensions +
               "\0\x08"s);
    const std::string data = lzw(changes);
    for (std::size_t at = 0; at < data.size(); at += 255) {
      const std::string part = data.substr(at, 255);
      file.write(static_cast<char>(part.size()) + part);
    }
    file.write("\0"s);
  }
  file.write(";");
}

}  // namespace warpglass
