#include "core/media/formats/identify.hpp"

#include <array>

#include "core/base/text.hpp"

namespace warpglass::formats {
namespace {

using namespace std::string_view_literals;

// A "?" stands for any byte.
bool matches(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::ranges::equal(pattern, text.substr(0, pattern.size()),
                            [](char wanted, char got) { return wanted == '?' || wanted == got; });
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

constexpr std::array<std::pair<std::string_view, Format>, 16> signatures{{
    {"\xFF\xD8\xFF", {"JPEG", decode_jpeg}},
    {"\x89PNG", {"PNG", decode_png}},
    {"GIF87a", {"GIF", decode_gif}},
    {"GIF89a", {"GIF", decode_gif}},
    {"RIFF????WEBP", {"WebP", decode_webp}},
    {"II*\0"sv, {"TIFF", decode_tiff}},
    {"MM\0*"sv, {"TIFF", decode_tiff}},
    {"II+\0"sv, {"TIFF", decode_tiff}},
    {"MM\0+"sv, {"TIFF", decode_tiff}},
    {"BM?????????????\0\0\0"sv, {"BMP", decode_bmp}},
    {"\xFF\x0A", {"JPEG XL", decode_jxl}},
    {"????JXL ", {"JPEG XL", decode_jxl}},
    {"v/1\x01", {"OpenEXR", decode_exr}},
    {"8BPS", {"Photoshop", decode_psd}},
    {"#?RADIANCE", {"Radiance HDR", decode_radiance}},
    {"#?RGBE", {"Radiance HDR", decode_radiance}},
}};

constexpr const char* export_it = "Export it as PNG or JPEG.";
constexpr const char* open_video = "Open a video file.";
constexpr const char* convert_it = "That format is not supported; convert it to PNG or JPEG.";

struct Stranger {
  std::string_view signature;
  const char* what;
  const char* way_out;
};

constexpr std::array strangers{
    Stranger{"%PDF", "a PDF document, not a picture", "Export the page as PNG."},
    Stranger{"%!PS", "a PostScript drawing, not a picture made of pixels", export_it},
    Stranger{"PK\x03\x04", "a ZIP archive or an office document", "Take the picture out of it first."},
    Stranger{"\x1F\x8B", "a gzip archive", "Unpack it first."},
    Stranger{"????jP  ", "a JPEG 2000 picture", convert_it},
    Stranger{"qoif", "a QOI picture", convert_it},
    Stranger{"PF\n", "a floating-point PFM picture", convert_it},
    Stranger{"Pf\n", "a floating-point PFM picture", convert_it},
    Stranger{"\0\0\1\0"sv, "a Windows icon", convert_it},
    Stranger{"gimp xcf", "a GIMP project", export_it},
    Stranger{"????ftypcrx ", "a camera raw file", export_it},
    Stranger{"FUJIFILM", "a camera raw file", export_it},
    Stranger{"#EXTM3U", "a playlist, whose links are never followed", open_video},
    Stranger{"ffconcat ", "a playlist, whose links are never followed", open_video},
    Stranger{"[playlist]", "a playlist, whose links are never followed", open_video},
    Stranger{"ID3", "sound, with no video", open_video},
    Stranger{"\xFF\xFB", "sound, with no video", open_video},
    Stranger{"fLaC", "sound, with no video", open_video},
    Stranger{"RIFF????WAVE", "sound, with no video", open_video},
    Stranger{"\0\5\x16\7"sv, "macOS metadata about another file",
             "Open the file whose name lacks the \"._\"."},
    Stranger{"version https://git-lfs", "a Git LFS pointer, not the picture itself", "Run git lfs pull."},
};

std::optional<Format> identify_heif(std::string_view text) {
  if (!matches(text, "\0\0\0?ftyp"sv)) return std::nullopt;
  const std::string_view brands = text.substr(0, static_cast<unsigned char>(text[3]));
  if (has(brands, "avif") || has(brands, "avis")) return Format{"AVIF", decode_heif};
  for (const char* brand : {"heic", "heix", "heim", "heis", "hevc", "mif1", "msf1"}) {
    if (has(brands, brand)) return Format{"HEIC", decode_heif};
  }
  return std::nullopt;
}

bool is_pnm(std::string_view text) {
  return text.size() >= 3 && text[0] == 'P' && text[1] >= '1' && text[1] <= '7' &&
         has(" \t\r\n#", text.substr(2, 1));
}

// TGA has no signature, so its header has to make sense as a whole.
bool is_tga(Bytes header) {
  if (header.size() < 18 || header[1] > 1 || (header[17] & 0xC0U) != 0) return false;
  const auto is_one_of = [](int value, std::initializer_list<int> choices) {
    return std::ranges::count(choices, value) != 0;
  };
  const bool has_size = (header[12] | header[13]) != 0 && (header[14] | header[15]) != 0;
  if (header[1] == 1) {
    return has_size && is_one_of(header[2], {1, 9}) && is_one_of(header[7], {15, 16, 24, 32}) &&
           is_one_of(header[16], {8, 16});
  }
  return has_size && is_one_of(header[2], {2, 3, 10, 11}) && is_one_of(header[16], {8, 15, 16, 24, 32});
}

// Lower case, and readable even if it was UTF-16.
std::string as_markup(std::string_view text) {
  std::string plain = lower_case(std::string(text));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) std::erase(plain, '\0');
  return plain.erase(0, plain.find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFF\xFE"));
}

}  // namespace

std::optional<Format> identify(Bytes start) {
  const std::string_view text = as_text(start);
  for (const auto& [signature, format] : signatures) {
    if (matches(text, signature)) return format;
  }
  if (is_pnm(text)) return Format{"PNM", decode_pnm};
  if (const auto heif = identify_heif(text)) return heif;
  return is_tga(start) ? std::optional(Format{"TGA", decode_tga}) : std::nullopt;
}

bool is_video(Bytes start) {
  const std::string_view text = as_text(start);
  // An MPEG transport stream has packets of 188 bytes, or of 192 from a camcorder.
  const auto has_packets = [&](std::size_t first, std::size_t length) {
    return text.size() > first + 3 * length &&
           std::ranges::all_of(std::array{0U, 1U, 2U, 3U},
                               [&](unsigned i) { return text[first + i * length] == 'G'; }) &&
           has(text, "\0"sv);
  };
  constexpr std::array containers{"????ftyp"sv,         "????moov"sv,     "????mdat"sv,  "\0\0\0?wide"sv,
                                  "\x1A\x45\xDF\xA3"sv, "RIFF????AVI "sv, "FLV\1"sv,     "OggS"sv,
                                  "\x30\x26\xB2\x75"sv, "\0\0\1\xBA"sv,   "YUV4MPEG2"sv, "DKIF"sv,
                                  "\x06\x0E\x2B\x34"sv};
  return !identify(start) && !matches(text, "????ftypcrx ") &&
         (has_packets(0, 188) || has_packets(4, 192) ||
          std::ranges::any_of(containers, [&](std::string_view each) { return matches(text, each); }));
}

std::string explain_unknown(Bytes start) {
  const std::string_view text = as_text(start);
  for (const Stranger& stranger : strangers) {
    if (matches(text, stranger.signature))
      return fmt::format("it is {}. {}", stranger.what, stranger.way_out);
  }
  const std::string markup = as_markup(text);
  if (markup.starts_with("%pdf")) return fmt::format("it is {}. {}", strangers[0].what, strangers[0].way_out);
  if (markup.starts_with('<')) {
    std::size_t page = std::string::npos;
    for (const char* tag : {"<!doctype html", "<html", "<head", "<body", "<meta ", "<script", "<title",
                            "<div", "<h1", "<p>", "<a "}) {
      page = std::min(page, markup.find(tag));
    }
    if (std::min(markup.find("<svg"), markup.find("<!doctype svg")) < page) {
      return fmt::format("it is an SVG vector drawing, not a picture made of pixels. {}", export_it);
    }
    if (page != std::string::npos)
      return "it is a web page (HTML), not a picture. Save the picture itself from the browser.";
  }
  if (text.size() < 18)
    return fmt::format("the file is truncated, or no picture: it has only {}.", bytes_text(text.size()));
  if (std::ranges::count(text, '\0') == std::ssize(text))
    return "the file starts with nothing but zeros, as an incomplete download does.";
  return fmt::format(
      "it is {}. Warpglass reads JPEG, PNG, WebP, HEIC, AVIF, JPEG XL, TIFF, GIF, BMP, PNM, TGA, PSD, HDR, OpenEXR and videos.",
      has(markup, "\0"sv) ? "not a picture in a known format" : "text, not a picture");
}

}  // namespace warpglass::formats
