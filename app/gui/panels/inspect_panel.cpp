#include "app/gui/panels/inspector_overlay.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/analysis/requests.hpp"
#include "core/base/text.hpp"
#include "core/documents/glossary.hpp"

namespace warpglass::gui {
namespace {

// A close view of the block, whatever the stage's zoom.
void draw_loupe(Rect area, const Inspection& found, const Image& image) {
  Rect key = area.cut_bottom(px(24));
  for (const auto& [name, colour] :
       {std::pair{"block", palette().gpu}, {"warp", palette().warning}, {"spare", palette().bad}}) {
    fill(key.cut_left(px(10)).inset(0, px(7)), colour);
    key.cut_left(px(5));
    key.cut_left(draw_text(key, name, muted()) + px(10));
  }
  const double zoom = std::max(5.0f, std::floor(area.width() / 36));
  const Placement place{area, image.size(), std::round(area.centre().x - (found.pixel.x + 0.5) * zoom),
                        std::round(area.centre().y - (found.pixel.y + 0.5) * zoom), zoom};
  const ClipTo clip(area);
  fill(area, palette().stage);
  const PixelAt first = place.pixel_at(area.min);
  const PixelAt last = place.pixel_at(area.max);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const Rect cell = place.on_screen(x, y, 1, 1);
      fill({cell.min, cell.max - ImVec2(1, 1)}, faded(ink_of(image.row(y)[x]), 0.8f));
    }
  }
  draw_threads(place, found);
}

void draw_identity(Rect row, const Inspection& found) {
  const std::array<std::tuple<const char*, std::string, ImU32>, 4> facts{
      {{"blockIdx", index_text(found.block_index, found.launch.grid), palette().gpu},
       {"threadIdx", index_text(found.thread_index, found.launch.block), palette().text},
       {"warp", std::to_string(found.warp), palette().warning},
       {"lane", std::to_string(found.lane), palette().text}}};
  for (const auto& [name, value, colour] : facts) {
    tooltip(row.cut_left(draw_text(row, name, muted(Font::small)) + px(6)), meaning_of(name));
    row.cut_left(draw_text(row, value, {Font::strong, colour}) + px(16));
  }
}

// A box for each sector, filled where the warp uses it. A gap parts sectors that are not neighbours.
void draw_sectors(Rect strip, const Request& request, unsigned lane, float sector_width) {
  const std::int64_t own = request.offsets[lane];
  std::optional<std::int64_t> before;
  for (const Sector& sector : sectors_of(request)) {
    if (before && sector.number != *before + 1) strip.cut_left(sector_width * 0.2f);
    before = sector.number;
    Rect box = strip.cut_left(sector_width);
    box.max.x -= 1;
    fill(box, palette().raised);
    const auto x_of = [&](std::int64_t byte) {
      return box.min.x + box.width() * static_cast<float>(byte) / sector_bytes;
    };
    for (int byte = 0; byte < sector_bytes;) {
      const int length = std::countr_one(sector.used >> byte);
      if (length != 0)
        fill({{x_of(byte), box.min.y}, {std::max(x_of(byte + length), x_of(byte) + 1), box.max.y}},
             palette().warning);
      byte += std::max(length, 1);
    }
    if (own == Request::idle || own >> 5U != sector.number) continue;
    const std::int64_t first = own & (sector_bytes - 1);
    fill({{x_of(first), box.min.y - px(2)},
          {std::max(x_of(first + request.bytes), x_of(first) + 2), box.max.y + px(2)}},
         palette().text);
  }
}

// A column for each bank, and a cell in it for each turn that the bank takes.
void draw_banks(Rect area, const Request& request, unsigned lane) {
  const auto turns = bank_turns(request);
  const int ways = conflict_ways(request);
  const float width = area.width() / bank_count;
  const float height = area.height() / static_cast<float>(ways);
  const auto column = [&](int bank) {
    const float left = area.min.x + width * static_cast<float>(bank);
    return Rect{{std::round(left), area.min.y}, {std::round(left + width) - 1, area.max.y}};
  };
  for (int bank = 0; bank < bank_count; ++bank) fill(column(bank), palette().card);
  for (unsigned i = 1; i <= warp_size; ++i) {
    const unsigned each = (lane + i) % warp_size;  // the inspected lane last, on top
    for (int word = 0; turns[each] >= 0 && word < (request.bytes + 3) / 4; ++word) {
      Rect cell = column(bank_of(request.offsets[each] + 4 * word));
      cell.max.y -= height * static_cast<float>(turns[each]);
      cell.min.y = cell.max.y - height + (height > 3 ? 1 : 0);
      const ImU32 colour = turns[each] > 0 ? palette().bad : palette().warning;
      fill(cell, each == lane ? palette().text : colour);
    }
  }
}

float height_of(const Request& request) {
  if (request.space != Space::shared) return px(42);
  return px(conflict_ways(request) > 1 ? 66 : 42);
}

void draw_request(Rect row, const Request& request, unsigned lane, float sector_width) {
  const bool shared = request.space == Space::shared;
  tooltip(
      row,
      shared
          ? "Shared memory's 32 banks. Each cell is one access to a bank. The bright cell belongs to the inspected lane."
          : "Each box is a 32-byte sector that must be moved. The filled parts are the bytes that the warp uses. The inspected lane's bytes are highlighted.");
  const Font face = row.height() >= px(76) && row.width() >= px(500) ? Font::middle : Font::small;
  Rect words = row.cut_top(font_size(face) + px(5));
  const std::vector<Sector> sectors = sectors_of(request);
  const bool poor =
      shared ? conflict_ways(request) > 1 : bytes_used(sectors) * 2 < std::ssize(sectors) * sector_bytes;
  words.cut_right(
      draw_text(words, cost_text(request), {face, poor ? palette().bad : palette().good}, Align::right) +
      px(8));
  draw_text(words,
            fmt::format("line {}: {} {}, {} B a lane{}", request.line, use_name(request.use),
                        printable(request.buffer), request.bytes,
                        request.repeats > 1
                            ? fmt::format(", {} times", grouped(static_cast<double>(request.repeats)))
                            : ""),
            {face});
  row.cut_bottom(std::round(row.height() * 0.25f));
  if (shared) {
    draw_banks(row, request, lane);
  } else {
    draw_sectors(row, request, lane, sector_width);
  }
}

void draw_requests(Rect area, const Inspection& found) {
  float height = 0;
  std::size_t most_sectors = 8;
  for (const Request& request : found.requests) {
    height += height_of(request);
    if (request.space != Space::shared) most_sectors = std::max(most_sectors, sectors_of(request).size());
  }
  const float stretch = std::clamp(area.height() / height, 1.0f, 2.6f);
  ScrollArea scroll("requests", area, {0, std::floor(height * stretch) - 1});
  const float sector_width = scroll.content.width() / (1.2f * static_cast<float>(most_sectors));
  for (const Request& request : found.requests) {
    const Rect row = scroll.content.cut_top(std::floor(height_of(request) * stretch));
    if (row.max.y > area.min.y && row.min.y < area.max.y)
      draw_request(row, request, found.lane, sector_width);
  }
}

}  // namespace

void inspect_panel(Frame& frame, Rect area) {
  const Study<Inspection>& study = frame.lab.studies.inspection;
  const Result* result = frame.lab.result();
  if (const Operation& operation = *frame.lab.plan->operation;
      !operation.takes_picture() && operation.yields_totals()) {
    draw_text(area, fmt::format("{} has no pixels or cells to point at.", operation.name), muted(Font::body),
              Align::centre);
    return;
  }
  if (frame.view.dock_maximised) {
    const Plan& plan = *frame.lab.plan;
    point_inspector(frame, std::nullopt, false, plan.inspected_size());
  }
  if (!study.answer || result == nullptr || !result->outputs) {
    draw_absence(frame, area, result != nullptr && result->failure ? result->failure : study.failure,
                 "Recording the kernel's accesses");
    return;
  }
  const Inspection& found = *study.answer;
  if (!found.found) {
    draw_text(
        area,
        fmt::format("No thread {} {} ({}, {}).", found.by_reading ? "reads" : "writes",
                    result->plan->operation->takes_arrays() ? "cell" : "pixel", found.pixel.x, found.pixel.y),
        {Font::body, palette().warning}, Align::centre);
    return;
  }
  area.cut_bottom(px(4));
  if (result->plan->operation->takes_picture()) {
    draw_loupe(area.cut_left(std::min(px(250), area.width() * 0.3f)), found,
               found.by_reading ? result->plan->inputs.picture() : result->outputs.picture());
    area.cut_left(px(16));
  }
  draw_identity(area.cut_top(px(28)), found);
  Rect foot = area.cut_bottom(px(36));
  if (button(foot.cut_right(button_width("Step through")).inset(0, px(3)), "Step through")) {
    frame.send(command::OpenBlock{
        {.launch = found.launch_index, .block = found.block_index, .thread = found.thread_index}});
    frame.view.show(Tab::step);
  }
  std::string total = fmt::format("The warp reads {} of the input",
                                  counted(static_cast<double>(found.sectors_read), "sector"));
  if (frame.lab.plan->variant->program_bytes != 0)
    total = "The warp writes " + counted(static_cast<double>(found.sectors_written), "sector") +
            " of this buffer";
  if (found.spare_threads != 0) total += "; the block has " + counted(found.spare_threads, "spare thread");
  tooltip(foot, "All of this comes from running the block on the interpreter, with every access recorded.");
  foot.cut_right(px(8));
  draw_paragraph(foot, total + (frame.view.inspection_held ? ". Click to release." : ". Click to hold."),
                 muted());
  draw_requests(area, found);
}

}  // namespace warpglass::gui
