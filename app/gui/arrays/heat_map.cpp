#include "app/gui/arrays/array_stage.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

bool shows_numbers(const Placement& place) { return place.zoom >= px(34); }

// With as many digits as fit.
void draw_number(Rect cell, std::optional<double> value, Pixel behind) {
  outline({cell.min, cell.max + ImVec2(1, 1)}, faded(palette().stage, 0.6f));
  const Font face = cell.width() > px(100) ? Font::code : Font::small_code;
  const int characters = static_cast<int>((cell.width() - px(3)) / text_size("0", face).x);
  std::string text = value ? fmt::format("{:.10g}", *value) : "–";
  for (int digits = 7; value && digits > 0 && std::ssize(text) > characters; --digits)
    text = fmt::format("{:.{}g}", *value, digits);
  const bool is_bright = 3 * behind.r + 6 * behind.g + behind.b > 1300;
  if (std::ssize(text) <= characters || !value)
    draw_text(cell.centre(), text, {face, is_bright ? IM_COL32(0, 0, 0, 230) : IM_COL32(255, 255, 255, 235)},
              Align::centre);
}

// `paint` gets the canvas, and the cell that lies at a point of it.
void show_painted(Frame& frame, const Placement& place, const Buffer& buffer, const auto& paint) {
  const Rect shown = place.visible();
  if (shown.width() <= 0 || shown.height() <= 0) return;
  ArrayTextures::Painted& painted = frame.arrays.painted[buffer.type().name];
  const double left = std::round(shown.min.x) - place.origin_x;
  const double top = std::round(shown.min.y) - place.origin_y;
  const std::tuple wanted(buffer.id(), left, top, place.zoom, canvas_size(shown));
  if (std::exchange(painted.shows, wanted) != wanted) {
    const Canvas canvas(canvas_size(shown));
    paint(canvas, left, top);
    painted.texture.upload(canvas.size(), canvas.data());
  }
  frame.panes.push_back(pane_filling(shown, painted.texture));
}

std::size_t cell_at(double on_screen, double zoom, int length) {
  return static_cast<std::size_t>(std::clamp(on_screen / zoom, 0.0, length - 1.0));
}

}  // namespace

void draw_heat_map(Frame& frame, const Placement& place, const ArrayView& view) {
  const auto width = static_cast<std::size_t>(view.size.width);
  show_painted(frame, place, view.buffer, [&](const Canvas& canvas, double left, double top) {
    for (int y = 0; y < canvas.size().height; ++y) {
      const std::size_t row = cell_at(top + y + 0.5, place.zoom, view.size.height) * width;
      for (int x = 0; x < canvas.size().width; ++x) {
        const Pixel colour = view.colour(row + cell_at(left + x + 0.5, place.zoom, view.size.width));
        canvas.row(y)[x] = colour.a != 0 ? colour : std::bit_cast<Pixel>(palette().stage);
      }
    }
  });
  const Rect shown = place.visible();
  if (!shows_numbers(place) || shown.width() <= 0 || view.buffer.type().element == ElementType::rgba8) return;
  const ClipTo clip(shown);
  const PixelAt first = place.pixel_at(shown.min);
  const PixelAt last = place.pixel_at(shown.max);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const std::size_t index = static_cast<std::size_t>(y) * width + static_cast<std::size_t>(x);
      if (index < view.count) draw_number(place.on_screen(x, y, 1, 1), view.value(index), view.colour(index));
    }
  }
}

void draw_sparse_matrix(Frame& frame, const Placement& place, std::span<const ArrayView> parts) {
  const std::span starts = parts[0].buffer.elements<int>();
  const std::span columns = parts[1].buffer.elements<int>();
  const ArrayView& values = parts[2];
  // Even the lowest value has to stand out from an entry that is not there.
  const auto colour_of = [&](std::size_t entry) {
    const double share = values.high > values.low
                             ? (values.buffer.number(entry) - values.low) / (values.high - values.low)
                             : 1;
    return std::isfinite(share) ? values.colour_at(0.35 + 0.65 * share) : values.colour(entry);
  };
  const auto for_entries = [&](std::size_t row, const auto& take) {
    for (auto i = static_cast<std::size_t>(starts[row]); std::cmp_less(i, starts[row + 1]); ++i) take(i);
  };
  show_painted(frame, place, values.buffer, [&](const Canvas& canvas, double left, double top) {
    const Size size = canvas.size();
    std::ranges::fill(canvas.pixels(), std::bit_cast<Pixel>(palette().card));
    for (int y = 0; y < size.height; ++y) {
      const std::size_t first = cell_at(top + y + 0.5, place.zoom, place.size.height);
      const std::size_t end = std::max(first + 1, cell_at(top + y + 1.5, place.zoom, place.size.height));
      // Where many rows share a line of the screen, a sample of them is drawn.
      for (std::size_t row = first; row < end; row += (end - first) / 64 + 1) {
        for_entries(row, [&](std::size_t entry) {
          const double from = std::round(columns[entry] * place.zoom - left);
          const double to = std::max(from + 2, std::round((columns[entry] + 1) * place.zoom - left));
          const auto within = [&](double x) {
            return canvas.row(y) + static_cast<int>(std::clamp<double>(x, 0, size.width));
          };
          std::fill(within(from), within(to), colour_of(entry));
        });
      }
    }
  });
  const Rect shown = place.visible();
  if (!shows_numbers(place) || shown.width() <= 0) return;
  const ClipTo clip(shown);
  for (int y = place.pixel_at(shown.min).y; y <= place.pixel_at(shown.max).y; ++y) {
    for_entries(static_cast<std::size_t>(y), [&](std::size_t entry) {
      const Rect cell = place.on_screen(columns[entry], y, 1, 1);
      if (cell.max.x > shown.min.x && cell.min.x < shown.max.x)
        draw_number(cell, values.value(entry), colour_of(entry));
    });
  }
}

}  // namespace warpglass::gui
