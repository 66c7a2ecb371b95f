#include "core/media/formats/orientation.hpp"

#include <libexif/exif-data.h>

#include <string>

#include "core/base/parallel.hpp"

namespace warpglass::formats {

int exif_orientation(Bytes exif) {
  constexpr std::string_view prefix("Exif\0\0", 6);
  const std::string block =
      std::string(as_text(exif).starts_with(prefix) ? "" : prefix).append(as_text(exif));
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(), exif_data_unref);
  if (!data) throw std::bad_alloc();
  // Otherwise libexif "repairs" the block, and drops tags on the way.
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(block.data()),
                      static_cast<unsigned>(block.size()));

  // The first directory only: the thumbnail has a tag of its own.
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->data == nullptr) return 1;
  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  if (entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
    return static_cast<int>(exif_get_long(entry->data, order));
  return entry->size >= 2 ? exif_get_short(entry->data, order) : 1;
}

Canvas made_upright(Canvas stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool turned = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  const Size in = stored.size();
  Canvas upright(turned ? Size{in.height, in.width} : in);
  const Size out = upright.size();
  const Pixel* corner = stored.row(from_bottom ? in.height - 1 : 0) + (from_right ? in.width - 1 : 0);
  const std::ptrdiff_t along_row = from_right ? -1 : 1;
  const std::ptrdiff_t along_column = from_bottom ? -in.width : in.width;
  const std::ptrdiff_t step_x = turned ? along_column : along_row;
  const std::ptrdiff_t step_y = turned ? along_row : along_column;

  // In tiles, so that a turn uses each cache line whole.
  constexpr int tile = 64;
  parallel_for(static_cast<std::size_t>(out.height), tile, [&](std::size_t first, std::size_t last) {
    for (int left = 0; left < out.width; left += tile) {
      for (auto y = static_cast<int>(first); y < static_cast<int>(last); ++y) {
        Pixel* row = upright.row(y);
        for (int x = left; x < std::min(left + tile, out.width); ++x)
          row[x] = corner[x * step_x + y * step_y];
      }
    }
  });
  return upright;
}

}  // namespace warpglass::formats
