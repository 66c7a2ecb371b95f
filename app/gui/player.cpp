#include "app/gui/player.hpp"
#include "core/analysis/replay/export.hpp"

namespace warpglass::gui {
namespace {

constexpr double seconds_to_play = 8;
constexpr double seconds_to_rest = 1.5;

}  // namespace

void Player::update(const Snapshot& lab, double seconds) {
  const auto& trace = lab.studies.trace.answer;
  lit = std::exchange(pointed_at, std::nullopt);
  if (!lab.extras.replay || !trace) {
    replay_.reset();
    painter_ = {};
    pictures_ = {};
    pictures_of_ = 0;
    return;
  }
  if (!replay_ || &replay_->trace() != trace.get()) {
    replay_.emplace(trace, colouring);
    range = TimelineRange::whole(*replay_);
    now_ns = playing ? 0 : replay_->span_ns() / 2;
    lit.reset();
    painted_.reset();
    charted_.reset();
    return;
  }
  if (!playing) return;
  // Zooming the timeline in slows the replay down to fit.
  now_ns =
      std::clamp(now_ns + (range.to_ns - range.from_ns) * speed * std::min(seconds, 0.25) / seconds_to_play,
                 range.from_ns, range.to_ns);
  rest_seconds_ = now_ns < range.to_ns ? 0 : rest_seconds_ + seconds;
  if (rest_seconds_ > seconds_to_rest) now_ns = range.from_ns;
}

void Player::toggle() {
  playing = !playing;
  if (playing && now_ns >= range.to_ns) now_ns = range.from_ns;
}

void Player::step(int direction) {
  playing = false;
  if (replay_) now_ns = replay_->next_event(now_ns, direction);
}

void Player::colour_by(ColourBy wanted) {
  colouring = wanted;
  if (replay_) replay_->colour_by(wanted);
  painted_.reset();
  charted_.reset();
}

const ReplayPictures& Player::pictures_for(const Result& result) {
  if (std::exchange(pictures_of_, result.outputs.id()) != result.outputs.id() || !result.outputs)
    pictures_ = pictures_of(result);
  return pictures_;
}

const render::Texture& Player::picture(const ReplayPictures& pictures, const Viewport& view) {
  const std::tuple wanted(view, now_ns, lit, pictures.output.id());
  if (painted_ == wanted) return picture_;
  canvas_.resize(view.canvas.pixels());
  painter_.paint(*replay_, pictures, view, now_ns, lit, canvas_);
  picture_.upload(view.canvas, canvas_.data());
  painted_ = wanted;
  return picture_;
}

const render::Texture& Player::timeline(Size size, Pixel background) {
  const std::tuple wanted(range, size, background);
  if (charted_ == wanted) return timeline_;
  timeline_.upload(size, paint_timeline(*replay_, range, size, background).data());
  charted_ = wanted;
  return timeline_;
}

}  // namespace warpglass::gui
