#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

constexpr double good_news_lasts_us = 5e6;

// Cut off the top of the area. Returns the label of the button that was pressed, if any was.
std::string_view banner(Rect& area, std::string_view text, ImU32 colour,
                        std::initializer_list<std::string_view> actions) {
  float button_room = px(4);
  for (const std::string_view action : actions) button_room += button_width(action) + px(8);
  const float text_height = text_size(text, Font::body, area.width() - px(32) - button_room).y;
  const Rect card = area.cut_top(std::max(text_height, px(30)) + px(22));
  area.cut_top(px(8));
  // A window of its own, so that the stage under it does not take its clicks.
  const ScrollArea layer(std::string(*actions.begin()).c_str(), card, {0, 0});
  fill(card, blended(palette().panel, colour, 0.12f), px(9));
  outline(card, colour, px(9));
  Rect inside = card.inset(px(16), (card.height() - text_height) / 2);
  inside.cut_right(button_room);
  draw_paragraph(inside, text, {});

  Rect row = card.inset(px(16), card.height() / 2 - px(15));
  std::string_view pressed;
  for (const std::string_view action : actions) {
    if (button_at_right(row, action,
                        actions.size() > 1 && action == *actions.begin() ? Look::primary : Look::plain))
      pressed = action;
  }
  return pressed;
}

void draw_activity(Frame& frame, Rect& area, const Activity& activity) {
  const Rect card = area.cut_top(px(58)).inset(std::max(0.0f, (area.width() - px(420)) / 2), 0);
  const ScrollArea layer("activity", card, {0, 0});
  fill(card, palette().panel, px(9));
  outline(card, palette().raised, px(9));
  Rect inside = card.inset(px(16), px(10));
  if (activity.can_be_stopped && button_at_right(inside, "Stop")) frame.send(command::StopSaving{});
  const Rect track = inside.cut_bottom(px(6));
  inside.cut_bottom(px(6));
  draw_text(inside, activity.text);
  fill(track, palette().raised, px(3));
  // If a decoder reports no progress, a moving bar shows activity without a percentage.
  const bool known = activity.progress > 0;
  const float from = known ? 0 : 0.375f * (1 + static_cast<float>(std::sin(ImGui::GetTime() * 3)));
  const float to = known ? activity.progress : from + 0.25f;
  fill({{track.min.x + track.width() * from, track.min.y}, {track.min.x + track.width() * to, track.max.y}},
       palette().gpu, px(3));
}

void draw_compiler_offer(Frame& frame, Rect& area) {
  const CompilerOffer& offer = frame.lab.compiler_offer;
  std::string_view answer;
  if (offer.state == CompilerOffer::State::open) {
    answer = banner(
        area,
        "There is no CUDA compiler here. NVIDIA's finds more mistakes, and needs no GPU and no root. It takes about 500 MB in your cache folder.",
        palette().gpu, {"Download it", "Not now"});
  } else if (offer.state == CompilerOffer::State::downloading) {
    answer = banner(area, "Setting up the compiler: " + offer.progress, palette().gpu, {"Stop"});
  }
  if (!answer.empty()) frame.send(command::AnswerCompilerOffer{answer == "Download it"});
}

void draw_colour_warning(Frame& frame, Rect& area) {
  const Picture& picture = frame.lab.picture;
  const std::string warning = picture.colour_warning();
  if (warning.empty() || frame.view.colour_warning_seen_for == picture.path) return;
  const std::string_view answer = picture.colours.brightest != 0 && !picture.choice.stretch
                                      ? banner(area, warning, palette().warning, {"Stretch it", "Leave it"})
                                      : banner(area, warning, palette().warning, {"OK"});
  if (answer == "Stretch it") frame.send(command::ChooseColours{{picture.choice.raw, true}});
  if (!answer.empty()) frame.view.colour_warning_seen_for = picture.path;
}

}  // namespace

void notices(Frame& frame, Rect area) {
  const Snapshot& lab = frame.lab;
  area = area.inset(std::max(px(16), (area.width() - px(720)) / 2), px(16));
  if (lab.device_fault) {
    const std::string text =
        *lab.device_fault + " The emulator has taken over. A restart brings the GPU back.";
    if (!banner(area, text, palette().bad, {"Restart"}).empty()) frame.view.restart = frame.view.quit = true;
  }
  if (std::string& device = frame.view.gl_offer; !device.empty()) {
    const std::string_view answer = banner(
        area,
        fmt::format("There is no CUDA here, but {} can run compute shaders, with real GPU times.", device),
        palette().gpu, {"Use it", "Not now"});
    if (answer == "Use it") frame.send(command::SelectBackend{"gl"});
    if (!answer.empty()) device.clear();
  }
  draw_compiler_offer(frame, area);
  draw_colour_warning(frame, area);
  if (const auto& offer = lab.offer) {
    const std::string accept = "Work at " + with_times_sign(size_text(offer->size));
    const std::string_view answer = banner(area, offer->reason, palette().warning, {accept, "Cancel"});
    if (!answer.empty()) frame.send(command::AnswerOffer{answer == accept});
  }
  if (const auto& notice = lab.notice) {
    const bool expired = !notice->is_error && now_us() - notice->since_us > good_news_lasts_us;
    const ImU32 colour = notice->is_error ? palette().bad : palette().good;
    if (!banner(area, notice->text, colour, {"Dismiss"}).empty() || expired)
      frame.send(command::DismissNotice{});
  }
  if (lab.activity) draw_activity(frame, area, *lab.activity);
}

}  // namespace warpglass::gui
