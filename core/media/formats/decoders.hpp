// Each returns the first frame, upright, in sRGB, with straight alpha.
#pragma once

#include "core/media/formats/decoding.hpp"

namespace warpglass::formats {

using Decoder = Canvas (*)(Bytes, const Decoding&);

Canvas decode_bmp(Bytes bytes, const Decoding& decoding);
Canvas decode_exr(Bytes bytes, const Decoding& decoding);
Canvas decode_gif(Bytes bytes, const Decoding& decoding);
Canvas decode_heif(Bytes bytes, const Decoding& decoding);
Canvas decode_jpeg(Bytes bytes, const Decoding& decoding);
Canvas decode_jxl(Bytes bytes, const Decoding& decoding);
Canvas decode_png(Bytes bytes, const Decoding& decoding);
Canvas decode_pnm(Bytes bytes, const Decoding& decoding);
Canvas decode_psd(Bytes bytes, const Decoding& decoding);
Canvas decode_radiance(Bytes bytes, const Decoding& decoding);
Canvas decode_tga(Bytes bytes, const Decoding& decoding);
Canvas decode_tiff(Bytes bytes, const Decoding& decoding);
Canvas decode_webp(Bytes bytes, const Decoding& decoding);

}  // namespace warpglass::formats
