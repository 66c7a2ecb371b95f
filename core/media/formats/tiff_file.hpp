#pragma once

#include <tiffio.h>

#include <string>

#include "core/media/formats/decoding.hpp"

namespace warpglass::formats {

// libtiff over bytes in memory, with its messages kept instead of printed.
class TiffFile {
 public:
  TiffFile(Bytes bytes, const Decoding& decoding);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag, T absent = 0) const {
    TIFFGetField(get(), tag, &absent);
    return absent;
  }
  // Fails unless every strip or tile lies within the file, and none that was read has ended early.
  void check_whole() const;
  // Fails with whatever libtiff last complained of.
  [[noreturn]] void give_up() const;

 private:
  Bytes bytes_;
  const Decoding* decoding_;
  std::uint64_t position_ = 0;
  bool ran_out_ = false;
  std::string complaint_ = "libtiff cannot read it";
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_;
};

}  // namespace warpglass::formats
