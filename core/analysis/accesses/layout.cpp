#include "core/analysis/accesses/layout.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr std::size_t most_layers = 5;

// Neighbouring pixels that a block reaches at the same stage of its work. It never spans two rows.
struct Stroke {
  std::int64_t x;
  std::int64_t y;
  std::int64_t length;
  unsigned stage;
};
using Strokes = std::vector<Stroke>;

// A picture taken as one long row has the width of all its pixels.
Strokes strokes_of(const std::vector<PixelAccess>& accesses, Dim3 block, std::int64_t width) {
  std::vector<std::size_t> totals(static_cast<std::size_t>(block.count()));
  std::vector<std::size_t> made(totals.size());
  for (const PixelAccess& access : accesses) ++totals[access.thread];
  Strokes strokes;
  for (const PixelAccess& access : accesses) {
    const auto stage =
        static_cast<unsigned>((++made[access.thread] * Owner::stages - 1) / totals[access.thread]);
    for (std::int64_t at = access.pixel, end = at + access.length; at < end;) {
      const std::int64_t length = std::min(end - at, width - at % width);
      Stroke* last = strokes.empty() ? nullptr : &strokes.back();
      if (last != nullptr && last->stage == stage && last->y == at / width &&
          last->x + last->length == at % width) {
        last->length += length;
      } else {
        strokes.push_back({at % width, at / width, length, stage});
      }
      at += length;
    }
  }
  return strokes;
}

// In order, with neighbours joined. The stage of a joined stroke is its first part's.
Strokes merged(Strokes strokes, bool across_stages) {
  std::ranges::sort(strokes, {}, [](const Stroke& stroke) { return std::pair(stroke.y, stroke.x); });
  Strokes joined;
  for (const Stroke& stroke : strokes) {
    Stroke* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && last->y == stroke.y && stroke.x <= last->x + last->length &&
        (across_stages || last->stage == stroke.stage)) {
      last->length = std::max(last->length, stroke.x + stroke.length - last->x);
    } else {
      joined.push_back(stroke);
    }
  }
  return joined;
}

// Block 0's strokes, and how far they move with each step of blockIdx.
struct Stencil {
  std::int64_t width;
  std::int64_t height;
  Strokes strokes{};
  std::array<std::int64_t, 3> step_x{};
  std::array<std::int64_t, 3> step_y{};

  void for_block(Dim3 index, const auto& take) const {
    const std::int64_t right = step_x[0] * index.x + step_x[1] * index.y + step_x[2] * index.z;
    const std::int64_t down = step_y[0] * index.x + step_y[1] * index.y + step_y[2] * index.z;
    for (const Stroke& stroke : strokes) {
      const std::int64_t x = std::max<std::int64_t>(stroke.x + right, 0);
      const std::int64_t end = std::min(stroke.x + right + stroke.length, width);
      const std::int64_t y = stroke.y + down;
      if (x < end && y >= 0 && y < height) take(Stroke{x, y, end - x, stroke.stage});
    }
  }
};

using AccessSamples = std::map<std::size_t, std::vector<PixelAccess>>;

std::array<std::size_t, 3> unit_blocks(Dim3 grid) { return {1, grid.x, std::size_t{grid.x} * grid.y}; }

// The first blocks along each axis, the corners, and some from inside.
std::vector<std::size_t> telling_blocks(Dim3 grid) {
  const auto count = static_cast<std::size_t>(grid.count());
  const auto units = unit_blocks(grid);
  std::vector<std::size_t> blocks{0,         units[0],           units[1],
                                  units[2],  grid.x - 1,         count - grid.x,
                                  count - 1, count * 618 / 1000, count * 382 / 1000 + 1};
  std::erase_if(blocks, [&](std::size_t block) { return block >= count; });
  std::ranges::sort(blocks);
  blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
  return blocks;
}

std::optional<Stencil> fit_stencil(const AccessSamples& samples, const Launch& launch, Stencil stencil) {
  std::map<std::size_t, Strokes> covered;
  for (const auto& [block, accesses] : samples) {
    Strokes strokes = merged(strokes_of(accesses, launch.block, stencil.width), false);
    if (block == 0) stencil.strokes = strokes;
    covered[block] = merged(std::move(strokes), true);
  }
  const std::array sides{launch.grid.x, launch.grid.y, launch.grid.z};
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    if (sides[axis] == 1) continue;
    const Strokes& next = covered.at(unit_blocks(launch.grid)[axis]);
    if (next.empty() || stencil.strokes.empty()) return std::nullopt;
    stencil.step_x[axis] = next[0].x - stencil.strokes[0].x;
    stencil.step_y[axis] = next[0].y - stencil.strokes[0].y;
  }
  for (const auto& [block, strokes] : covered) {
    Strokes expected;
    stencil.for_block(index_in(launch.grid, block),
                      [&](const Stroke& stroke) { expected.push_back(stroke); });
    const auto place = [](const Stroke& stroke) { return std::tuple(stroke.x, stroke.y, stroke.length); };
    if (!std::ranges::equal(merged(expected, true), strokes, {}, place, place)) return std::nullopt;
  }
  return stencil;
}

std::optional<Stencil> find_stencil(OpenLaunch& open, const Target& target) {
  const std::vector<std::size_t> blocks = telling_blocks(open.launch.grid);
  if (open.blocks() <= 2 * blocks.size()) return std::nullopt;
  AccessSamples samples;
  for (const std::size_t block : blocks) samples[block];
  parallel_for(blocks.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
    samples.at(blocks[i]) = PixelLog(target).record(open, blocks[i]);
  });
  const Stencil tiles{target.size.width, target.size.height};
  const Stencil runs{static_cast<std::int64_t>(target.size.pixels()), 1};
  const bool flat_grid = open.launch.grid.y == 1;
  const auto stencil = fit_stencil(samples, open.launch, flat_grid ? runs : tiles);
  return stencil ? stencil : fit_stencil(samples, open.launch, flat_grid ? tiles : runs);
}

void paint(const Canvas& layer, std::int64_t width, const Stroke& stroke, std::size_t block) {
  std::fill_n(layer.data() + stroke.y * width + stroke.x, stroke.length,
              std::bit_cast<Pixel>(Owner::of(static_cast<std::uint32_t>(block), stroke.stage)));
}

void record_every_block(OpenLaunch& open, const Target& target, const Canvas& layer, std::uint32_t first,
                        const Progress& progress) {
  const auto width = static_cast<std::int64_t>(target.size.pixels());
  std::mutex painting;
  parallel_for(open.blocks(), open.blocks() / 256, [&](std::size_t begin, std::size_t end) {
    progress.report(static_cast<double>(begin), static_cast<double>(open.blocks()));
    PixelLog log(target);
    for (std::size_t block = begin; block < end; ++block) {
      const Strokes strokes = strokes_of(log.record(open, block), open.launch.block, width);
      const std::scoped_lock lock(painting);
      for (const Stroke& stroke : strokes) paint(layer, width, stroke, first + block);
    }
  });
}

Canvas empty_layer(Size size) {
  Canvas layer(size);
  parallel_rows(size.height, size.width, [&](int top, int bottom) {
    std::fill(layer.row(top), layer.row(bottom), std::bit_cast<Pixel>(Owner{}));
  });
  return layer;
}

}  // namespace

bool same_step(const Launch& first, const Launch& second) {
  return std::string_view(first.name) == second.name && first.grid == second.grid &&
         first.block == second.block;
}

Survey survey(Workspace& workspace, bool extrapolate, const Progress& progress) {
  const Plan& plan = workspace.plan();
  Survey found;
  std::vector<Canvas> layers;
  layers.push_back(empty_layer(plan.as_drawn(plan.output_size)));
  const auto lay_out_launch = [&](OpenLaunch& open) {
    LaidOutLaunch& laid = found.layout.launches.back();
    auto& target = found.targets.back();
    target = find_target(plan, open, telling_blocks(laid.grid));
    if (!target || (target->space != Space::output && layers.size() == most_layers)) return;
    if (target->space != Space::output) layers.push_back(empty_layer(plan.as_drawn(target->size)));
    laid.layer = target->space == Space::output ? 0 : static_cast<int>(layers.size()) - 1;
    const Canvas& layer = layers[static_cast<std::size_t>(laid.layer)];
    const std::uint32_t first = laid.layer == 0 ? laid.first_block : 0;
    const auto stencil = extrapolate ? find_stencil(open, *target) : std::nullopt;
    if (!stencil) {
      record_every_block(open, *target, layer, first, progress);
      return;
    }
    found.extrapolated = true;
    for (std::size_t block = 0; block < open.blocks(); ++block) {
      stencil->for_block(index_in(laid.grid, block),
                         [&](const Stroke& stroke) { paint(layer, stencil->width, stroke, first + block); });
    }
  };
  for (std::size_t i = 0; i < plan.launches.size(); ++i) {
    const Launch& launch = plan.launches[i];
    const std::size_t first = found.layout.blocks();
    if (static_cast<double>(first) + launch.grid.count() > Owner::most_blocks)
      fail(Cause::too_slow, "A job can be inspected only if it has at most {} in total.",
           counted(Owner::most_blocks, "block"));
    const auto like = static_cast<std::size_t>(
        std::ranges::find_if(plan.launches, [&](const Launch& other) { return same_step(launch, other); }) -
        plan.launches.begin());
    found.layout.launches.push_back(
        {launch.name, launch.grid, launch.block, static_cast<std::uint32_t>(first)});
    found.targets.emplace_back();
    if (like < i && found.layout.launches[like].layer != 0 && i + 1 < plan.launches.size()) {
      found.layout.launches[i].layer = found.layout.launches[like].layer;
      found.targets[i] = found.targets[like];
    } else {
      workspace.open(i, progress.stop, lay_out_launch);
    }
  }
  for (Canvas& layer : layers) found.layout.layers.emplace_back(std::move(layer));
  return found;
}

}  // namespace warpglass
