// FFmpeg's libraries. They bring over a hundred others with them, so they are loaded on first use.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <string>

namespace warpglass::video {

// clang-format off
#define WARPGLASS_FFMPEG_FUNCTIONS(each) \
  each(av_dict_copy) each(av_dict_free) each(av_dict_set) each(av_find_best_stream) each(av_find_input_format) \
  each(av_frame_alloc) each(av_frame_free) each(av_frame_get_buffer) each(av_frame_get_side_data) \
  each(av_frame_make_writable) each(av_guess_frame_rate) each(av_interleaved_write_frame) each(av_log_set_level) \
  each(av_new_packet) each(av_packet_alloc) each(av_packet_free) each(av_packet_rescale_ts) each(av_packet_unref) \
  each(av_pix_fmt_desc_get) each(av_read_frame) each(av_read_image_line2) each(av_seek_frame) each(av_strerror) \
  each(av_write_trailer) each(avcodec_alloc_context3) each(avcodec_find_decoder) each(avcodec_find_encoder) \
  each(avcodec_flush_buffers) each(avcodec_free_context) each(avcodec_get_name) each(avcodec_open2) \
  each(avcodec_parameters_copy) each(avcodec_parameters_from_context) each(avcodec_parameters_to_context) \
  each(avcodec_receive_frame) each(avcodec_receive_packet) each(avcodec_send_frame) each(avcodec_send_packet) \
  each(avformat_alloc_output_context2) each(avformat_close_input) each(avformat_find_stream_info) \
  each(avformat_free_context) each(avformat_new_stream) each(avformat_open_input) each(avformat_query_codec) \
  each(avformat_write_header) each(avio_closep) each(avio_open) each(avio_size) each(sws_freeContext) \
  each(sws_getCoefficients) each(sws_getContext) each(sws_scale) each(sws_setColorspaceDetails) \
  each(av_buffer_create) each(av_opt_set_int) each(sws_alloc_context) each(sws_init_context) each(sws_scale_frame)
// clang-format on

struct Ffmpeg {
#define WARPGLASS_MEMBER(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
  WARPGLASS_FFMPEG_FUNCTIONS(WARPGLASS_MEMBER)
#undef WARPGLASS_MEMBER
};

// Fails, with the remedy, if the libraries are missing.
const Ffmpeg& ffmpeg();
// Makes cameras known to av_find_input_format().
void load_devices();

struct Release {
  void operator()(AVFrame* frame) const { ffmpeg().av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { ffmpeg().av_packet_free(&packet); }
  void operator()(AVCodecContext* codec) const { ffmpeg().avcodec_free_context(&codec); }
  void operator()(AVFormatContext* file) const;
  void operator()(SwsContext* scaler) const { ffmpeg().sws_freeContext(scaler); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

template <class T>
Owned<T> own(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Owned<T>(allocated);
}

std::string error_text(int code);
// The EXIF orientation that the stream's display matrix amounts to.
int orientation_of(const AVStream& stream);

}  // namespace warpglass::video
