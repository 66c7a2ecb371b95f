#include "core/analysis/replay/replay_painter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpglass {
namespace {

constexpr Pixel night{10, 12, 17, 255};
constexpr unsigned waiting_shade = 170;
constexpr Pixel white{255, 255, 255, 255};
constexpr Pixel never_written{120, 100, 36, 255};

// The layer of the launch that is shown, or of the last one before it that has a layer.
std::optional<std::size_t> launch_on_show(const Replay& replay, double ns) {
  const auto& launches = replay.trace().layout.launches;
  for (std::size_t launch = replay.launch_at(ns) + 1; launch-- > 0;) {
    if (launches[launch].layer >= 0) return launch;
  }
  return std::nullopt;
}

// Two taps on a diagonal take the worst off a reduced picture's shimmer.
Pixel sample(const Image& image, PixelAt first, PixelAt second) {
  const Pixel a = image.row(first.y)[first.x];
  const Pixel b = image.row(second.y)[second.x];
  return mixed(night, mixed(a, b, 128), (a.a + b.a) / 2U + 1);
}

struct Look {
  bool written = false;
  Pixel tint = night;
  unsigned weight = waiting_shade;
  unsigned edge = 0;
};

// Of a pixel that its block comes to at `share` of the way through its work.
Look look_at(const Replay& replay, std::uint32_t block, double share, double ns) {
  const Schedule& schedule = replay.trace().schedule;
  const BlockRun& run = schedule.run_of(block);
  if (ns < run.start) return {};
  const Pixel colour = replay.colour_of(block / schedule.every);
  const double duration = run.end - run.start;
  if (ns >= run.start + duration * share) {
    // A finished pixel keeps enough of its colour to tell a start or a duration by.
    const double settled_tint = replay.colouring() == ColourBy::sm ? 0 : 90;
    const double glow = std::clamp(1 - (ns - run.end) * 12 / replay.span_ns(), 0.0, 1.0);
    return {true, colour, static_cast<unsigned>(std::lerp(settled_tint, 130, glow)), ns < run.end ? 110U : 0};
  }
  // A block that strides over the picture may be far from this pixel yet.
  const bool near = share == 1 || share - (ns - run.start) / duration < 0.08;
  return near ? Look{false, colour, 215, 190} : Look{false, mixed(night, colour, 60), waiting_shade, 30};
}

}  // namespace

Size ReplayPainter::size_at(const Replay& replay, const ReplayPictures& pictures, double ns) {
  const Layout& layout = replay.trace().layout;
  const auto launch = launch_on_show(replay, ns);
  return launch ? layout.layers[static_cast<std::size_t>(layout.launches[*launch].layer)].size()
                : pictures.input.size();
}

void ReplayPainter::look_up(const Image& layer, const Image& before, const Image& after, Pixel poison,
                            const Viewport& view) {
  const std::array identities{layer.id(), before.id(), after.id()};
  if (identities == looked_up_ && view == view_) return;
  looked_up_ = identities;
  view_ = view;
  const Size size = layer ? layer.size() : before.size();
  const auto place = [&](double start, double offset, int length) {
    return static_cast<int>(std::clamp(start + offset * view.pixels_apart, 0.0, length - 1.0));
  };
  const double spread = view.pixels_apart > 1.5 ? 0.5 : 0;
  const auto width = static_cast<std::size_t>(view.canvas.width);
  std::vector<std::pair<int, int>> columns;
  columns.reserve(width);
  for (int x = 0; x < view.canvas.width; ++x)
    columns.emplace_back(place(view.left, x + 0.5, size.width),
                         place(view.left, x + 0.5 + spread, size.width));
  cells_.resize(view.canvas.pixels());
  Cell* cell = cells_.data();
  for (int y = 0; y < view.canvas.height; ++y) {
    const int top = place(view.top, y + 0.5, size.height);
    const int bottom = place(view.top, y + 0.5 + spread, size.height);
    for (const auto& [left, right] : columns) {
      cell->owner = layer ? std::bit_cast<Owner>(layer.row(top)[left]) : Owner{};
      cell->before =
          before.size() == size ? sample(before, {left, top}, {right, bottom}) : mixed(night, white, 40);
      cell->after = after.size() == size ? sample(after, {left, top}, {right, bottom}) : cell->before;
      if (after.size() == size && after.row(top)[left] == poison) cell->after = never_written;
      cell->before.a = 0;
      ++cell;
    }
  }
  const auto on_edge = [&](std::size_t i) {
    const std::uint32_t block = cells_[i].owner.block();
    return (i % width != 0 && cells_[i - 1].owner.block() != block) ||
           (i >= width && cells_[i - width].owner.block() != block);
  };
  std::size_t edges = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) edges += cells_[i].before.a = on_edge(i) ? 1 : 0;
  // Blocks too small to outline would be all edge.
  if (edges > cells_.size() * 45 / 100) {
    for (Cell& each : cells_) each.before.a = 0;
  }
}

void ReplayPainter::paint(const Replay& replay, const ReplayPictures& pictures, const Viewport& view,
                          double ns, std::optional<std::uint32_t> lit, std::span<Pixel> canvas) {
  const Trace& trace = replay.trace();
  const auto shown = launch_on_show(replay, ns);
  const int layer = shown ? trace.layout.launches[*shown].layer : -1;
  const std::uint32_t first_block = layer > 0 ? trace.layout.launches[*shown].first_block : 0;
  look_up(shown ? trace.layout.layers[static_cast<std::size_t>(layer)] : Image{}, pictures.input,
          layer == 0 ? pictures.output : Image{}, pictures.poison, view);

  // Neighbours mostly share an owner, so what depends on the owner alone is worked out when it changes.
  Owner owner;
  Look look;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const Cell& cell = cells_[i];
    if (cell.owner.word != owner.word) {
      owner = cell.owner;
      look = owner.exists() ? look_at(replay, first_block + owner.block(), owner.share(), ns) : Look{};
      if (owner.exists() && first_block + owner.block() == lit) look = {look.written, white, 230, 0};
    }
    const Pixel pixel = mixed(look.written ? cell.after : cell.before, look.tint, look.weight);
    canvas[i] = cell.before.a != 0 ? mixed(pixel, white, look.edge) : pixel;
  }
}

}  // namespace warpglass
