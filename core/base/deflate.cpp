#include "core/base/deflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "core/base/text.hpp"

namespace warpglass::store {
namespace {

constexpr std::size_t piece = 1U << 20U;

// Calls `step` with fresh input and room until it returns anything but Z_OK, and returns that.
int pump(z_stream& stream, std::string_view in, std::string& out, const Progress& progress,
         const auto& step) {
  int status = Z_OK;
  while (status == Z_OK) {
    progress.report(static_cast<double>(stream.total_in), static_cast<double>(in.size()));
    out.resize(stream.total_out + piece);
    stream.next_in = reinterpret_cast<const Bytef*>(in.data()) + stream.total_in;
    stream.avail_in = static_cast<uInt>(std::min(piece, in.size() - stream.total_in));
    stream.next_out = reinterpret_cast<Bytef*>(out.data()) + stream.total_out;
    stream.avail_out = piece;
    status = step(stream.total_in + stream.avail_in == in.size());
  }
  out.resize(stream.total_out);
  return status;
}

}  // namespace

std::string deflated(std::string_view bytes, int level, const Progress& progress) {
  z_stream stream{};
  if (deflateInit(&stream, level) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> ends_it(&stream, deflateEnd);
  std::string out;
  if (pump(stream, bytes, out, progress,
           [&](bool last) { return deflate(&stream, last ? Z_FINISH : Z_NO_FLUSH); }) != Z_STREAM_END)
    fail(Cause::failed, "zlib could not compress it.");
  return out;
}

std::string inflated(std::string_view stream, std::size_t most_bytes, const Progress& progress) {
  z_stream state{};
  if (inflateInit(&state) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ends_it(&state, inflateEnd);
  std::string out;
  const int status = pump(state, stream, out, progress, [&](bool /*last*/) {
    if (state.total_out > most_bytes)
      fail(Cause::bad_file, "it unpacks to more than {}.", bytes_text(most_bytes));
    return inflate(&state, Z_NO_FLUSH);
  });
  if (status == Z_BUF_ERROR) fail(Cause::bad_file, "it is cut short.");
  if (status != Z_STREAM_END || state.total_in != stream.size())
    fail(Cause::bad_file, "it is damaged: its contents are not those that were saved.");
  return out;
}

}  // namespace warpglass::store
