#include "core/media/video/video_reader.hpp"

#include <cmath>

#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/media/formats/orientation.hpp"

namespace warpglass {
namespace video {
namespace {

// These hold their own pictures. Playlists and lists of files are left out.
constexpr const char* containers = "mov,matroska,avi,flv,ogg,asf,mpeg,mpegts,mxf,ivf,yuv4mpegpipe,gif,apng";

bool is_animation(const AVFormatContext& file) { return is_listed("gif apng", file.iformat->name); }

}  // namespace

Owned<AVFormatContext> open_local_file(const std::string& path) {
  const Ffmpeg& av = ffmpeg();
  AVDictionary* options = nullptr;
  av.av_dict_set(&options, "protocol_whitelist", "file", 0);
  av.av_dict_set(&options, "format_whitelist", containers, 0);
  // Without this, a name such as "shot%d.png" would be taken for a series of files.
  av.av_dict_set(&options, "pattern_type", "none", 0);
  AVFormatContext* file = nullptr;
  const int code = av.avformat_open_input(&file, ("file:" + absolute_path(path)).c_str(), nullptr, &options);
  av.av_dict_free(&options);
  if (code < 0)
    fail(
        Cause::bad_file,
        "the video is damaged, or was cut off before its index, which is often at its end ({}). Download or copy it again.",
        error_text(code));
  return Owned<AVFormatContext>(file);
}

VideoReader::VideoReader(Opener opener, ColourChoice choice, Use use)
    : opener_(std::move(opener)),
      choice_(choice),
      use_(use),
      current_(own(ffmpeg().av_frame_alloc())),
      next_(own(ffmpeg().av_frame_alloc())) {
  open();
  if (!has_next_) fail(Cause::bad_file, "none of its frames can be decoded: it is damaged or cut off.");
  first_seconds_ = seconds_of(*next_, 0);
}

void VideoReader::open() {
  const Ffmpeg& av = ffmpeg();
  file_ = opener_();
  if (use_ != Use::camera) av.avformat_find_stream_info(file_.get(), nullptr);
  const int index = av.av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  const std::span streams(file_->streams, file_->nb_streams);
  // FFmpeg passes over a stream that it cannot make out.
  const auto any = std::ranges::find(streams, AVMEDIA_TYPE_VIDEO,
                                     [](AVStream* each) { return each->codecpar->codec_type; });
  if (any == streams.end()) fail(Cause::bad_file, "it holds no video.");
  stream_ = index >= 0 ? file_->streams[index] : *any;
  if ((stream_->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0)
    fail(Cause::bad_file, "it holds no video, only sound and a cover.");

  const AVCodecParameters& coded = *stream_->codecpar;
  const AVCodec* codec = av.avcodec_find_decoder(coded.codec_id);
  if (codec == nullptr) {
    const std::string tag(reinterpret_cast<const char*>(&coded.codec_tag), sizeof coded.codec_tag);
    fail(Cause::bad_file, "FFmpeg cannot decode its codec ({}). Convert it to H.264.",
         coded.codec_id != AV_CODEC_ID_NONE || coded.codec_tag == 0 ? av.avcodec_get_name(coded.codec_id)
                                                                    : printable(tag));
  }
  decoder_ = own(av.avcodec_alloc_context3(codec));
  av.avcodec_parameters_to_context(decoder_.get(), &coded);
  decoder_->pkt_timebase = stream_->time_base;
  decoder_->max_pixels = max_picture_pixels;
  // Each further thread delays a camera by a frame.
  decoder_->thread_count = use_ == Use::camera ? 1 : 0;
  if (const int code = av.avcodec_open2(decoder_.get(), codec, nullptr); code < 0)
    fail(Cause::bad_file, "its {} video cannot be decoded ({}).", codec->name, error_text(code));
  const AVRational rate = stream_->avg_frame_rate.num > 0
                              ? stream_->avg_frame_rate
                              : av.av_guess_frame_rate(file_.get(), stream_, nullptr);
  rate_ = rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 25;
  time_ = {};
  ended_ = false;
  decode_next();
}

double VideoReader::seconds_of(const AVFrame& frame, double otherwise) const {
  if (frame.best_effort_timestamp == AV_NOPTS_VALUE) return otherwise;
  return static_cast<double>(frame.best_effort_timestamp) * av_q2d(stream_->time_base) -
         first_seconds_.value_or(0);
}

double VideoReader::lead_seconds() const {
  return file_->start_time == AV_NOPTS_VALUE
             ? 0
             : std::max(0.0,
                        first_seconds_.value_or(0) - static_cast<double>(file_->start_time) / AV_TIME_BASE);
}

double VideoReader::stated_seconds() const {
  if (stream_->duration > 0) return static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);
  return std::max(0.0, static_cast<double>(file_->duration) / AV_TIME_BASE - lead_seconds());
}

void VideoReader::note_damage() {
  if (!first_damage_) first_damage_ = time_.end();
}

void VideoReader::send_packet() {
  const Ffmpeg& av = ffmpeg();
  auto packet = own(av.av_packet_alloc());
  if (const int code = av.av_read_frame(file_.get(), packet.get()); code < 0) {
    if (code == AVERROR(EAGAIN)) return;
    read_error_ = code;
    av.avcodec_send_packet(decoder_.get(), nullptr);
    return;
  }
  const AVStream& of = *file_->streams[packet->stream_index];
  const double unit = av_q2d(of.time_base);
  if (packet->pts != AV_NOPTS_VALUE)
    latest_packet_end_ =
        std::max(latest_packet_end_, static_cast<double>(packet->pts + packet->duration) * unit);
  if (&of == stream_) {
    last_packet_seconds_ = static_cast<double>(packet->duration) * unit;
    if (av.avcodec_send_packet(decoder_.get(), packet.get()) < 0 ||
        (packet->flags & AV_PKT_FLAG_CORRUPT) != 0)
      note_damage();
  } else if (use_ == Use::file_with_sound && of.codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
    sound_.push_back(std::move(packet));
  }
}

void VideoReader::decode_next() {
  read_error_ = 0;
  // A decoder that fails without taking anything would be asked for ever.
  for (int failures = 0; failures < 1000;) {
    const int code = ffmpeg().avcodec_receive_frame(decoder_.get(), next_.get());
    has_next_ = code >= 0;
    if (has_next_ && (next_->decode_error_flags != 0 || (next_->flags & AV_FRAME_FLAG_CORRUPT) != 0))
      note_damage();
    if (has_next_ || code == AVERROR_EOF) return;
    if (code == AVERROR(EAGAIN) && read_error_ == 0) {
      send_packet();
    } else {
      note_damage();
      ++failures;
    }
  }
}

std::optional<FrameTime> VideoReader::advance() {
  if (use_ == Use::camera && !has_next_) decode_next();
  ended_ = !has_next_;
  if (ended_) return std::nullopt;
  std::swap(current_, next_);
  has_next_ = false;
  time_ = {seconds_of(*current_, time_.end()), 1 / rate_};
  if (use_ == Use::camera) return time_;
  decode_next();
  const double length = has_next_ ? seconds_of(*next_, time_.end()) - time_.start : last_packet_seconds_;
  if (length > 0) time_.length = length;
  return time_;
}

void VideoReader::rewind_to(double seconds) {
  // Decoding on is quicker than going back to a key frame.
  if (use_ == Use::camera || (has_next_ && seconds >= time_.end() && seconds < time_.end() + 1)) return;
  // Some containers land after the time that is asked for. An animation's frames build on each other.
  for (const double margin : {0.0, 2.0, 20.0}) {
    if (seconds <= margin || is_animation(*file_)) break;
    const auto stamp =
        std::llround((seconds - margin + first_seconds_.value_or(0)) / av_q2d(stream_->time_base));
    if (ffmpeg().av_seek_frame(file_.get(), stream_->index, stamp, AVSEEK_FLAG_BACKWARD) < 0) break;
    ffmpeg().avcodec_flush_buffers(decoder_.get());
    // Landing between two key frames is no damage.
    const auto known_damage = first_damage_;
    decode_next();
    first_damage_ = known_damage;
    if (has_next_ && seconds_of(*next_, seconds + 1) <= seconds) return;
  }
  open();
}

Image VideoReader::picture(Size size) {
  const int orientation = orientation_of(*stream_);
  if (orientation >= 5) std::swap(size.width, size.height);
  return Image(formats::made_upright(converter_.convert(*current_, size, choice_), orientation));
}

std::string VideoReader::damage() const {
  if (use_ == Use::camera) return ended_ ? "The camera has stopped sending pictures. Was it unplugged?" : "";
  // Where the stream states no length, the file's may be that of its sound.
  const double reached = stream_->duration > 0
                             ? time_.end()
                             : std::max(time_.end(), latest_packet_end_ - first_seconds_.value_or(0));
  if (ended_ && reached < stated_seconds() - std::max(0.25, 2 / rate_))
    return fmt::format("The video is cut off or damaged: it ends at {}, and should last {}.",
                       clock_text(time_.end()), clock_text(stated_seconds()));
  if (first_damage_)
    return fmt::format("The video is damaged near {}, so frames there may be wrong or missing.{}",
                       clock_text(*first_damage_),
                       ended_ ? fmt::format(" It ends at {}.", clock_text(time_.end())) : "");
  return "";
}

Clip VideoReader::describe() const {
  Size size{next_->width, next_->height};
  // The pixels of DVDs and camcorders are not square.
  const AVRational shape =
      stream_->sample_aspect_ratio.num > 0 ? stream_->sample_aspect_ratio : next_->sample_aspect_ratio;
  if (shape.num > 0 && shape.den > 0 && !is_animation(*file_))
    size.width =
        std::max(1, static_cast<int>(std::lround(size.width * std::clamp(av_q2d(shape), 0.25, 4.0))));
  if (orientation_of(*stream_) >= 5) std::swap(size.width, size.height);
  check_picture_size(size.width, size.height);
  return {.open = {},
          .size = size,
          .seconds = use_ == Use::camera ? 0 : stated_seconds(),
          .rate = rate_,
          .choice = choice_,
          .colours = {.space = space_of(*next_).name()}};
}

}  // namespace video

Clip open_video(const std::string& path, ColourChoice choice) {
  using video::VideoReader;
  const auto open = [path = absolute_path(path), choice] {
    return std::make_unique<VideoReader>([path] { return video::open_local_file(path); }, choice,
                                         VideoReader::Use::file);
  };
  const auto reader = open();
  Clip clip = reader->describe();
  clip.open = open;
  clip.path = absolute_path(path);
  // An animated PNG states no length.
  if (clip.seconds == 0 && video::is_animation(reader->file())) clip.seconds = reader->seek(INFINITY).end();
  return clip;
}

}  // namespace warpglass
