#include "core/media/video/conversion.hpp"

#include <cmath>
#include <future>
#include <map>

#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/media/video/video_reader.hpp"

namespace warpglass {
namespace video {
namespace {

const char* container_for(const std::string& path) {
  const std::string ending = lower_case(file_extension(path));
  if (ending == ".mp4") return "mp4";
  if (ending == ".mov") return "mov";
  return ending == ".mkv" ? "matroska" : nullptr;
}

void check_writing(int code) {
  if (code < 0) fail(Cause::bad_file, "{}.", error_text(code));
}

struct ReadFrame {
  Image image;  // empty after the last frame
  FrameTime time;
  std::vector<Owned<AVPacket>> sound;
};

class VideoWriter {
 public:
  // `original` is null unless FFmpeg reads the clip.
  VideoWriter(const OutputFile& to, const char* container, Size size, double rate,
              const VideoReader* original)
      : lead_seconds_(original != nullptr ? original->lead_seconds() : 0), frame_(own(av_.av_frame_alloc())) {
    AVFormatContext* file = nullptr;
    check_writing(av_.avformat_alloc_output_context2(&file, nullptr, container, nullptr));
    file_.reset(file);
    open_encoder(size, rate, original != nullptr ? original->stream().time_base : AVRational{1, 60'000});
    if (original != nullptr) add_sound(original->file());
    check_writing(av_.avio_open(&file->pb, ("file:" + to.open_path()).c_str(), AVIO_FLAG_WRITE));
    check_writing(av_.avformat_write_header(file, nullptr));
  }

  [[nodiscard]] int sound_tracks() const { return static_cast<int>(tracks_.size()); }

  void write(const ReadFrame& frame) {
    for (const Owned<AVPacket>& packet : frame.sound) write_sound(*packet);
    if (frame.image) {
      check_writing(av_.av_frame_make_writable(frame_.get()));
      convert(frame.image);
      // Damaged videos repeat their times, which an encoder refuses.
      frame_->pts = std::max(frame_->pts + 1, ticks(frame.time.start + lead_seconds_));
      lengths_[frame_->pts] = ticks(frame.time.length);
    }
    check_writing(av_.avcodec_send_frame(encoder_.get(), frame.image ? frame_.get() : nullptr));
    for (const auto packet = own(av_.av_packet_alloc());
         av_.avcodec_receive_packet(encoder_.get(), packet.get()) >= 0;) {
      packet->duration = lengths_[packet->pts];
      lengths_.erase(packet->pts);
      av_.av_packet_rescale_ts(packet.get(), encoder_->time_base, file_->streams[0]->time_base);
      check_writing(av_.av_interleaved_write_frame(file_.get(), packet.get()));
    }
    if (frame.image) return;
    check_writing(av_.av_write_trailer(file_.get()));
    check_writing(av_.avio_closep(&file_->pb));
  }

 private:
  struct Track {
    AVRational unit;
    AVStream* stream;
    std::int64_t start;
    std::int64_t last = INT64_MIN;
  };

  [[nodiscard]] std::int64_t ticks(double seconds) const {
    return std::llround(seconds / av_q2d(encoder_->time_base));
  }

  void convert(const Image& image) {
    const auto from = own(av_.av_frame_alloc());
    from->width = frame_->width;
    from->height = frame_->height;
    from->format = AV_PIX_FMT_RGBA;
    from->linesize[0] = frame_->width * 4;
    // NOLINTNEXTLINE(*-const-cast): the buffer is marked as read-only
    from->data[0] = const_cast<std::uint8_t*>(reinterpret_cast<const std::uint8_t*>(image.data()));
    from->buf[0] = av_.av_buffer_create(
        from->data[0], image.size().pixels() * sizeof(Pixel), [](void*, std::uint8_t*) {}, nullptr,
        AV_BUFFER_FLAG_READONLY);
    check_writing(av_.sws_scale_frame(scaler_.get(), frame_.get(), from.get()));
  }

  // Only a scaler that is made from options has threads.
  void open_scaler(Size size, AVPixelFormat format) {
    scaler_ = own(av_.sws_alloc_context());
    const std::map<std::string, int> options{{"srcw", size.width},
                                             {"srch", size.height},
                                             {"src_format", AV_PIX_FMT_RGBA},
                                             {"dstw", size.width},
                                             {"dsth", size.height},
                                             {"dst_format", format},
                                             {"sws_flags", SWS_BILINEAR},
                                             {"threads", static_cast<int>(thread_count())}};
    for (const auto& [name, value] : options)
      check_writing(av_.av_opt_set_int(scaler_.get(), name.c_str(), value, 0));
    check_writing(av_.sws_init_context(scaler_.get(), nullptr, nullptr));
    const int* matrix = av_.sws_getCoefficients(SWS_CS_ITU709);
    av_.sws_setColorspaceDetails(scaler_.get(), matrix, 1, matrix, 0, 0, 1 << 16, 1 << 16);
  }

  void open_encoder(Size size, double rate, AVRational unit) {
    const AVCodec* codec = av_.avcodec_find_encoder(AV_CODEC_ID_H264);
    if (codec == nullptr) fail(Cause::unavailable, "this computer's FFmpeg cannot encode H.264.");
    encoder_ = own(av_.avcodec_alloc_context3(codec));
    AVCodecContext& to = *encoder_;
    frame_->width = to.width = size.width;
    frame_->height = to.height = size.height;
    // Colour at half the resolution, which every player can show, needs even sides.
    frame_->format = to.pix_fmt =
        (size.width | size.height) % 2 == 0 ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV444P;
    frame_->pts = -1;
    to.time_base = unit;
    to.framerate = {static_cast<int>(std::lround(std::clamp(rate, 0.001, 1e3) * 1001)), 1001};
    to.colorspace = AVCOL_SPC_BT709;
    to.color_primaries = AVCOL_PRI_BT709;
    to.color_trc = AVCOL_TRC_BT709;
    to.color_range = AVCOL_RANGE_MPEG;
    to.thread_count = 0;
    to.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (const int code = av_.avcodec_open2(&to, codec, nullptr); code < 0)
      fail(Cause::bad_request, "H.264 cannot hold frames of {} ({}).", size_text(size), error_text(code));
    check_writing(av_.av_frame_get_buffer(frame_.get(), 0));
    AVStream* stream = av_.avformat_new_stream(file_.get(), nullptr);
    check_writing(av_.avcodec_parameters_from_context(stream->codecpar, &to));
    stream->time_base = unit;
    stream->avg_frame_rate = to.framerate;
    open_scaler(size, to.pix_fmt);
  }

  void add_sound(const AVFormatContext& from) {
    const double start =
        from.start_time != AV_NOPTS_VALUE ? static_cast<double>(from.start_time) / AV_TIME_BASE : 0;
    for (const AVStream* track : std::span(from.streams, from.nb_streams)) {
      const AVCodecID codec = track->codecpar->codec_id;
      if (track->codecpar->codec_type != AVMEDIA_TYPE_AUDIO || codec == AV_CODEC_ID_NONE) continue;
      if (av_.avformat_query_codec(file_->oformat, codec, FF_COMPLIANCE_NORMAL) == 0)
        fail(Cause::bad_request,
             "that kind of file cannot hold the video's sound, which is {}. End the name in .mkv.",
             av_.avcodec_get_name(codec));
      AVStream* copy = av_.avformat_new_stream(file_.get(), nullptr);
      check_writing(av_.avcodec_parameters_copy(copy->codecpar, track->codecpar));
      copy->codecpar->codec_tag = 0;
      copy->time_base = track->time_base;
      copy->disposition = track->disposition;
      av_.av_dict_copy(&copy->metadata, track->metadata, 0);
      tracks_.emplace(track->index,
                      Track{track->time_base, copy, std::llround(start / av_q2d(track->time_base))});
    }
    file_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;  // for FLAC in MP4
  }

  void write_sound(AVPacket& packet) {
    const auto found = tracks_.find(packet.stream_index);
    if (found == tracks_.end()) return;
    Track& track = found->second;
    packet.pts = packet.dts = (packet.dts != AV_NOPTS_VALUE ? packet.dts : track.start) - track.start;
    av_.av_packet_rescale_ts(&packet, track.unit, track.stream->time_base);
    track.last = packet.pts = packet.dts = std::max(packet.dts, track.last + 1);
    packet.stream_index = track.stream->index;
    check_writing(av_.av_interleaved_write_frame(file_.get(), &packet));
  }

  const Ffmpeg& av_ = ffmpeg();  // NOLINT(*-avoid-const-or-ref-data-members): it lasts for ever
  double lead_seconds_;
  Owned<AVFrame> frame_;
  Owned<AVFormatContext> file_;
  Owned<AVCodecContext> encoder_;
  Owned<SwsContext> scaler_;
  std::map<int, Track> tracks_;                   // by the original's index
  std::map<std::int64_t, std::int64_t> lengths_;  // of the frames that the encoder holds, by their start
};

void note_other_tracks(const AVFormatContext& file, std::vector<std::string>& notes) {
  const auto count = [&](AVMediaType type) {
    return std::ranges::count_if(std::span(file.streams, file.nb_streams), [&](const AVStream* each) {
      return each->codecpar->codec_type == type && (each->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
    });
  };
  if (count(AVMEDIA_TYPE_SUBTITLE) > 0) notes.emplace_back("Its subtitles are left out.");
  if (count(AVMEDIA_TYPE_VIDEO) > 1) notes.emplace_back("Only its main video track is converted.");
}

}  // namespace
}  // namespace video

bool is_video_name(const std::string& path) { return video::container_for(path) != nullptr; }

Conversion convert_clip(const Clip& clip, Size size, const std::string& path,
                        const std::function<Image(const Image&, FrameTime)>& change, const Progress& progress,
                        const std::function<bool()>& is_enough) {
  using video::VideoReader;
  const FrameReuse reuse;
  Conversion done;
  write_file(path, [&](OutputFile& file) {
    auto with_sound = clip.path.empty()
                          ? nullptr
                          : std::make_unique<VideoReader>([&] { return video::open_local_file(clip.path); },
                                                          clip.choice, VideoReader::Use::file_with_sound);
    VideoReader* reader = with_sound.get();
    const std::unique_ptr<FrameSource> source = reader != nullptr ? std::move(with_sound) : clip.open();
    const auto read = [&] {
      const auto time = is_enough && is_enough() ? std::nullopt : source->advance();
      return video::ReadFrame{
          time ? source->picture(size) : Image{}, time.value_or(FrameTime{}),
          reader != nullptr ? reader->take_sound() : std::vector<video::Owned<AVPacket>>{}};
    };
    video::ReadFrame frame = read();
    if (!frame.image) fail(Cause::bad_file, "there was no frame to save.");
    frame.image = change(frame.image, frame.time);
    video::VideoWriter writer(file, video::container_for(path), frame.image.size(), clip.rate, reader);
    // One frame is encoded while the next is changed, and the one after that is decoded.
    std::future<video::ReadFrame> reading = std::async(std::launch::async, read);
    while (frame.image) {
      ++done.frames;
      done.seconds = frame.time.end();
      progress.report(done.seconds, std::max(clip.seconds, done.seconds));
      auto writing = std::async(std::launch::async, [&] { writer.write(frame); });
      video::ReadFrame next = reading.get();
      if (next.image) {
        reading = std::async(std::launch::async, read);
        next.image = change(next.image, next.time);
      }
      writing.get();
      frame = std::move(next);
    }
    writer.write(frame);
    done.sound_tracks = writer.sound_tracks();
    if (!source->damage().empty()) done.notes.push_back(source->damage());
    if (reader != nullptr) video::note_other_tracks(reader->file(), done.notes);
  });
  return done;
}

}  // namespace warpglass
