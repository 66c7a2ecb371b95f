// Tracing the sample's rays for each frame would cost more than any kernel. So the camera pans over one
// rendering, and balls that are shaded once bounce in front of it.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/media/sample_scene.hpp"
#include "core/media/video/clip.hpp"

namespace warpglass {
namespace {

constexpr int scene_rate = 60;
constexpr int scene_frames = 10 * scene_rate;

struct Bouncer {
  Pixel colour;
  double radius;  // as a share of the picture's shorter side
  int crossings;  // in one run of the scene, as are the bounces
  int bounces;
  double phase;
};

constexpr std::array bouncers{Bouncer{{255, 214, 40, 255}, 0.05, 2, 9, 0.1},
                              Bouncer{{40, 225, 255, 255}, 0.07, 1, 7, 0.55},
                              Bouncer{{255, 60, 150, 255}, 0.095, 1, 6, 0.2}};

Image shaded_ball(Pixel colour, int side) {
  Canvas canvas({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double u = (2.0 * x + 1) / side - 1;
      const double v = (2.0 * y + 1) / side - 1;
      const double out = std::hypot(u, v);
      const double facing =
          std::max(0.0, 0.45 * u - 0.6 * v + 0.66 * std::sqrt(std::max(0.0, 1 - out * out)));
      const auto lit = [&](std::uint8_t level) {
        return static_cast<std::uint8_t>(
            std::min(255.0, level * (0.3 + 0.7 * facing) + 230 * std::pow(facing, 60)));
      };
      canvas.row(y)[x] = {lit(colour.r), lit(colour.g), lit(colour.b),
                          static_cast<std::uint8_t>(255 * std::clamp((1 - out) * side / 2, 0.0, 1.0))};
    }
  }
  return Image(std::move(canvas));
}

void lay_over(const Canvas& canvas, const Image& sprite, int left, int top) {
  for (int y = 0; y < sprite.size().height; ++y) {
    for (int x = 0; x < sprite.size().width; ++x) {
      const Pixel over = sprite.row(y)[x];
      Pixel& under = canvas.row(top + y)[left + x];
      const auto mixed = [&](int a, int b) { return static_cast<std::uint8_t>(b + (a - b) * over.a / 255); };
      under = {mixed(over.r, under.r), mixed(over.g, under.g), mixed(over.b, under.b), 255};
    }
  }
}

class SceneSource final : public FrameSource {
 public:
  // The backdrop, then the balls.
  explicit SceneSource(std::vector<Image> parts) : parts_(std::move(parts)) {}

  std::optional<FrameTime> advance() override {
    if (frame_ + 1 == scene_frames) return std::nullopt;
    return FrameTime{static_cast<double>(++frame_) / scene_rate, 1.0 / scene_rate};
  }

  Image picture(Size size) override {
    constexpr double pi = std::numbers::pi;
    const double turn = static_cast<double>(frame_) / scene_frames;
    Canvas canvas = Canvas::to_overwrite(size);
    const auto pan =
        static_cast<int>((parts_[0].size().width - size.width) * (0.5 + 0.5 * std::sin(2 * pi * turn)));
    for (int y = 0; y < size.height; ++y) std::copy_n(parts_[0].row(y) + pan, size.width, canvas.row(y));
    for (std::size_t i = 0; i < bouncers.size(); ++i) {
      const Bouncer& ball = bouncers[i];
      const int side = parts_[i + 1].size().width;
      const double across = std::abs(2 * std::fmod(ball.crossings * turn + ball.phase, 1.0) - 1);
      const double flight = 2 * std::fmod(ball.bounces * turn + ball.phase, 1.0) - 1;
      const double down = 0.1 + (0.65 + 0.1 * static_cast<double>(i)) * flight * flight;
      lay_over(canvas, parts_[i + 1], static_cast<int>(across * (size.width - side)),
               static_cast<int>(down * (size.height - side)));
    }
    return Image(std::move(canvas));
  }

 private:
  void rewind_to(double seconds) override {
    frame_ = static_cast<int>(std::clamp(seconds * scene_rate, 0.0, scene_frames - 1.0)) - 1;
  }

  std::vector<Image> parts_;
  int frame_ = -1;
};

}  // namespace

Clip moving_scene(Size size, const Progress& progress) {
  const Size wider{size.width + size.width / 8, size.height};
  std::vector<Image> parts{
      render_sample(shrink_to_fit(wider, max_picture_pixels) == wider ? wider : size, progress)};
  for (const Bouncer& ball : bouncers)
    parts.push_back(shaded_ball(
        ball.colour, std::max(1, static_cast<int>(2 * ball.radius * std::min(size.width, size.height)))));
  return {.open = [parts] { return std::make_unique<SceneSource>(parts); },
          .size = size,
          .seconds = static_cast<double>(scene_frames) / scene_rate,
          .rate = scene_rate};
}

}  // namespace warpglass
