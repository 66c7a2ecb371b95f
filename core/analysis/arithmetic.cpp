#include "core/analysis/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpglass {
namespace {

struct Formula {
  enum class Form : std::uint8_t { tiles, turned_tiles, run };
  Form form;
  std::int64_t across;  // pixels for each thread
  std::int64_t down;
};

class Indexing {
 public:
  Indexing(const Inspection& found, Size size) : found_(&found), size_(size) {}

  [[nodiscard]] PixelAt first_pixel(const Formula& formula, unsigned thread) const {
    const auto at = [](std::int64_t x, std::int64_t y) {
      return PixelAt{static_cast<int>(std::min<std::int64_t>(x, INT32_MAX)),
                     static_cast<int>(std::min<std::int64_t>(y, INT32_MAX))};
    };
    if (formula.form == Formula::Form::run) {
      const std::int64_t index = in_grid(thread) * formula.across;
      return at(index % size_.width, index / size_.width);
    }
    const std::int64_t x = along(&Dim3::x, thread) * formula.across;
    const std::int64_t y = along(&Dim3::y, thread) * formula.down;
    return formula.form == Formula::Form::tiles ? at(x, y) : at(y, x);
  }

  [[nodiscard]] std::vector<std::string> text(const Formula& formula, bool transposes) const {
    const LaidOutLaunch& launch = found_->launch;
    const unsigned thread = number_in(launch.block, found_->thread_index);
    std::vector<std::string> lines;
    const bool turned = formula.form == Formula::Form::turned_tiles;
    const PixelAt pixel = found_->pixel;
    const std::int64_t index = std::int64_t{pixel.y} * size_.width + pixel.x;
    // Such a kernel's x and y are the input's.
    if (turned && transposes && first_pixel(formula, thread) == pixel) {
      return {
          axis_text("x", &Dim3::x, 1), axis_text("y", &Dim3::y, 1),
          fmt::format("output = x * height + y = {} * {} + {} = {}", pixel.y, size_.width, pixel.x, index)};
    }
    if (formula.form != Formula::Form::run) {
      lines.push_back(axis_text(turned ? "y" : "x", &Dim3::x, formula.across));
      lines.push_back(axis_text(turned ? "x" : "y", &Dim3::y, formula.down));
    } else if (launch.block.count() == launch.block.x && launch.grid.count() == launch.grid.x) {
      lines.push_back(axis_text("i", &Dim3::x, formula.across));
    } else {
      lines.push_back(line("i", "block * threads + thread", number_in(launch.grid, found_->block_index),
                           static_cast<unsigned>(launch.block.count()), thread, formula.across));
    }
    const PixelAt first = first_pixel(formula, thread);
    const std::int64_t further = index - in_grid(thread) * formula.across;
    const std::int64_t stride =
        static_cast<std::int64_t>(launch.grid.count() * launch.block.count()) * formula.across;
    if (formula.form != Formula::Form::run) {
      if (first != pixel)
        lines.push_back(fmt::format("this pixel is (x + {}, y + {})", pixel.x - first.x, pixel.y - first.y));
    } else if (further >= stride) {
      lines.push_back(fmt::format("i + {} strides of {}{} = {}", further / stride, stride,
                                  further % stride != 0 ? fmt::format(" + {}", further % stride) : "",
                                  index));
    } else if (further != 0) {
      lines.push_back(fmt::format("i + {} = {}", further, index));
    }
    if (size_.height > 1)
      lines.push_back(
          fmt::format("pixel = y * width + x = {} * {} + {} = {}", pixel.y, size_.width, pixel.x, index));
    return lines;
  }

 private:
  [[nodiscard]] std::int64_t along(unsigned Dim3::* axis, unsigned thread) const {
    const Dim3 block = found_->launch.block;
    return std::int64_t{found_->block_index.*axis} * block.*axis + index_in(block, thread).*axis;
  }

  [[nodiscard]] std::int64_t in_grid(unsigned thread) const {
    return number_in(found_->launch.grid, found_->block_index) *
               static_cast<std::int64_t>(found_->launch.block.count()) +
           thread;
  }

  static std::string line(std::string_view name, std::string_view formula, unsigned block, unsigned size,
                          unsigned thread, std::int64_t factor) {
    const auto scaled = [&](std::string_view sum) {
      return factor == 1 ? std::string(sum) : fmt::format("{} * ({})", factor, sum);
    };
    return fmt::format("{} = {} = {} = {}", name, scaled(formula),
                       scaled(fmt::format("{} * {} + {}", block, size, thread)),
                       factor * (std::int64_t{block} * size + thread));
  }

  [[nodiscard]] std::string axis_text(std::string_view name, unsigned Dim3::* axis,
                                      std::int64_t factor) const {
    return line(name,
                fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0}", axis == &Dim3::x ? 'x' : 'y'),
                found_->block_index.*axis, found_->launch.block.*axis, found_->thread_index.*axis, factor);
  }

  const Inspection* found_;
  Size size_;
};

// Near the origin several fit, so the likeliest for the launch's shape come first.
std::vector<Formula> usual_formulas(const LaidOutLaunch& launch, Size size,
                                    const std::vector<PixelAccess>& accesses) {
  const auto own = std::ranges::count(accesses, accesses.front().thread, &PixelAccess::thread);
  const std::int64_t wide = accesses.front().length;
  const std::int64_t rows = (size.height + std::int64_t{launch.grid.y} * launch.block.y - 1) /
                            (std::int64_t{launch.grid.y} * launch.block.y);
  std::vector<Formula> formulas;
  for (const std::int64_t down : {own, rows, std::int64_t{1}})
    formulas.push_back({Formula::Form::tiles, wide, down > 32 ? 1 : down});
  formulas.push_back({Formula::Form::turned_tiles, 1, 1});
  const bool flat =
      launch.grid.y == 1 && (launch.block.y == 1 || size.height > static_cast<int>(launch.block.y));
  formulas.insert(flat ? formulas.begin() : formulas.end(),
                  {{Formula::Form::run, wide, 1}, {Formula::Form::run, own, 1}});
  return formulas;
}

std::vector<PixelRun> runs_of(std::vector<PixelAccess> accesses, int width) {
  constexpr std::size_t most_runs = 100'000;
  std::ranges::sort(accesses, {}, &PixelAccess::pixel);
  std::vector<PixelRun> runs;
  for (const PixelAccess& access : accesses) {
    for (int at = static_cast<int>(access.pixel), end = at + access.length;
         at < end && runs.size() < most_runs; ++at) {
      PixelRun* last = runs.empty() ? nullptr : &runs.back();
      if (last != nullptr && last->y == at / width && at % width <= last->x + last->length) {
        last->length = std::max(last->length, at % width + 1 - last->x);
      } else {
        runs.push_back({at % width, at / width});
      }
    }
  }
  return runs;
}

}  // namespace

void describe_block(Inspection& found, const std::vector<PixelAccess>& accesses,
                    const std::vector<bool>& busy, Size size, bool transposes) {
  found.block_pixels = runs_of(accesses, size.width);
  std::vector<PixelAccess> of_warp = accesses;
  std::erase_if(of_warp, [&](const PixelAccess& access) { return access.thread / warp_size != found.warp; });
  found.warp_pixels = runs_of(std::move(of_warp), size.width);
  found.spare_threads = static_cast<unsigned>(std::ranges::count(busy, false));

  std::map<unsigned, PixelAt> firsts;
  for (const PixelAccess& access : accesses) {
    const int pixel = static_cast<int>(access.pixel);
    firsts.try_emplace(access.thread, PixelAt{pixel % size.width, pixel / size.width});
  }
  const Indexing indexing(found, size);
  for (const Formula& formula : usual_formulas(found.launch, size, accesses)) {
    if (!std::ranges::all_of(firsts, [&](const auto& first) {
          return indexing.first_pixel(formula, first.first) == first.second;
        }))
      continue;
    found.arithmetic = indexing.text(formula, transposes);
    for (unsigned thread = 0; thread < busy.size(); ++thread) {
      const PixelAt at = indexing.first_pixel(formula, thread);
      if (!firsts.contains(thread))
        found.spare_pixels.push_back({at.x, at.y, static_cast<int>(formula.across)});
    }
    if (formula.form == Formula::Form::run) return;
    const auto reach = [&](unsigned Dim3::* axis, std::int64_t each) {
      return static_cast<int>(
          std::min<std::int64_t>(each * found.launch.grid.*axis * found.launch.block.*axis, INT32_MAX));
    };
    found.grid_reach = {reach(&Dim3::x, formula.across), reach(&Dim3::y, formula.down)};
    if (formula.form == Formula::Form::turned_tiles)
      std::swap(found.grid_reach.width, found.grid_reach.height);
    return;
  }
}

}  // namespace warpglass
