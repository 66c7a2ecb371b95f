// Each returns the first frame, upright, with straight alpha, and applies no gamma or colour profile.
#pragma once

#include "core/media/formats/decoding.hpp"

namespace warpglass::formats {

using Decoder = Canvas (*)(Bytes, const Decoding&);

Canvas decode_bmp(Bytes bytes, const Decoding& decoding);
Canvas decode_gif(Bytes bytes, const Decoding& decoding);
Canvas decode_heif(Bytes bytes, const Decoding& decoding);
Canvas decode_jpeg(Bytes bytes, const Decoding& decoding);
Canvas decode_png(Bytes bytes, const Decoding& decoding);
Canvas decode_pnm(Bytes bytes, const Decoding& decoding);
Canvas decode_psd(Bytes bytes, const Decoding& decoding);
Canvas decode_radiance(Bytes bytes, const Decoding& decoding);
Canvas decode_tga(Bytes bytes, const Decoding& decoding);
Canvas decode_tiff(Bytes bytes, const Decoding& decoding);
Canvas decode_webp(Bytes bytes, const Decoding& decoding);

}  // namespace warpglass::formats
