#include "core/media/formats/tiff_file.hpp"

#include <array>
#include <cstdio>

#include "core/base/text.hpp"

namespace warpglass::formats {
namespace {

std::string message(const char* format, va_list arguments) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

}  // namespace

TiffFile::TiffFile(Bytes bytes, const Decoding& decoding)
    : bytes_(bytes), decoding_(&decoding), tiff_(nullptr, TIFFClose) {
  const auto read = [](thandle_t self, void* to, tmsize_t wanted) {
    auto& file = *static_cast<TiffFile*>(self);
    const Bytes rest = file.bytes_.subspan(std::min<std::uint64_t>(file.position_, file.bytes_.size()));
    const tmsize_t count = std::min<tmsize_t>(wanted, std::ssize(rest));
    std::copy_n(rest.begin(), count, static_cast<std::uint8_t*>(to));
    file.position_ += static_cast<std::uint64_t>(count);
    file.ran_out_ = file.ran_out_ || count < wanted;
    return count;
  };
  const auto seek = [](thandle_t self, toff_t offset, int from) -> toff_t {
    auto& file = *static_cast<TiffFile*>(self);
    if (from != SEEK_SET) offset += from == SEEK_CUR ? file.position_ : file.bytes_.size();
    return file.position_ = offset;
  };
  const auto on_error = [](TIFF*, void* self, const char*, const char* format, va_list arguments) {
    static_cast<TiffFile*>(self)->complaint_ = message(format, arguments);
    return 1;
  };

  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  const auto on_warning = [](TIFF*, void* self, const char* module, const char* format, va_list arguments) {
    // libjpeg makes up the rest of a strip that ends early, and only warns.
    const std::string text = module != nullptr && std::string_view(module) == "JPEGLib"
                                 ? lower_case(message(format, arguments))
                                 : "";
    if (text.find("premature") != std::string::npos) static_cast<TiffFile*>(self)->ran_out_ = true;
    return 1;
  };
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  // "O" reads the strip tables on demand, so that a huge picture is refused before they are loaded.
  tiff_.reset(TIFFClientOpenExt(
      "TIFF", "rmO", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
      [](thandle_t) { return 0; },
      [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->bytes_.size(); }, nullptr, nullptr,
      options.get()));
  if (!tiff_) give_up();
}

void TiffFile::check_whole() const {
  const std::uint32_t pieces = TIFFIsTiled(get()) != 0 ? TIFFNumberOfTiles(get()) : TIFFNumberOfStrips(get());
  for (std::uint32_t i = 0; i < pieces; ++i) {
    int failed = 0;
    const std::uint64_t start = TIFFGetStrileOffsetWithErr(get(), i, &failed);
    if (failed != 0) give_up();
    if (start > bytes_.size() || TIFFGetStrileByteCount(get(), i) > bytes_.size() - start)
      decoding_->truncated();
  }
  // A tag whose value lies past the end may be the palette or the bit depth.
  if (ran_out_) decoding_->truncated();
}

void TiffFile::give_up() const {
  if (ran_out_) decoding_->truncated();
  if (complaint_.find("not configured") != std::string::npos) decoding_->unsupported(complaint_);
  decoding_->damaged(complaint_);
}

}  // namespace warpglass::formats
