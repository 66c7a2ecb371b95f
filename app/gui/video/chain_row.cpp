#include "app/gui/video/video_panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

bool has_readings(const Snapshot& lab) {
  return lab.chain_readings.picture == lab.picture.image && lab.chain_readings.chain == lab.chain.jobs();
}

struct StageNote {
  std::string text;
  ImU32 colour = palette().muted;
};

StageNote note_for(const Snapshot& lab, std::size_t index) {
  const Stage& stage = lab.chain.stages[index];
  if (stage.unread) return {"not run", palette().warning};
  const bool plays = !lab.video.lanes.empty();
  const std::vector<double>& times = plays ? lab.video.lanes[0].kernel_us : lab.chain_readings.kernel_us;
  if (times.size() != lab.chain.stages.size() || (!plays && !has_readings(lab))) return {};
  if (!plays && !lab.chain_readings.correct[index]) return {"wrong", palette().bad};
  if (stage.job.backend == "emulator") return {duration_text(times[index]) + " emulated", palette().emulated};
  return {duration_text(times[index]), stage.job.backend == "cpu" ? palette().cpu : palette().gpu};
}

void stage_card(Frame& frame, Rect card, std::size_t index, float pitch) {
  const ChainChoice& chain = frame.lab.chain;
  const Stage& stage = chain.stages[index];
  const bool selected = index == chain.selected;
  const Rect cross = Rect(card).cut_top(px(24)).cut_right(px(24));
  const Touch removal = touch(fmt::format("Remove stage {}", index + 1), cross);
  const Touch body = touch(fmt::format("Stage {}", index + 1), card);
  if (removal.clicked) frame.send(command::RemoveStage{index});
  const float dragged = ImGui::GetIO().MousePos.x - card.centre().x;
  const auto to = static_cast<std::size_t>(std::clamp(static_cast<float>(index) + std::round(dragged / pitch),
                                                      0.0f, static_cast<float>(chain.stages.size() - 1)));
  if (ImGui::IsItemDeactivated() && to != index) {
    frame.send(command::MoveStage{index, to});
  } else if (body.clicked) {
    frame.send(command::SelectStage{index});
  }
  if (body.held && to != index) {
    const ImVec2 shift{(static_cast<float>(to) - static_cast<float>(index)) * pitch, 0};
    ImGui::GetForegroundDrawList()->AddRect(card.min + shift, card.max + shift, palette().text, px(8), 0,
                                            px(2));
  }
  tooltip(card, "A click shows this stage's output and its controls. Drag it to another place in the chain.");

  const ImU32 plain = body.hovered ? palette().raised : palette().card;
  fill(card, selected ? blended(palette().panel, palette().gpu, 0.18f) : plain, px(8));
  if (selected) outline(card, palette().gpu, px(8), px(1.5f));
  draw_text(cross, "×", removal.hovered ? Style{Font::strong, palette().bad} : faint(Font::body),
            Align::centre);
  Rect inside = card.inset(px(10), px(3));
  Rect title = inside.cut_top(px(22));
  title.cut_right(px(14));
  title.cut_left(draw_text(title, stage.unread ? stage.unread->op : stage.job.op, {Font::strong}) + px(7));
  if (title.width() > px(36))
    draw_text(title, stage.unread ? stage.unread->variant : stage.job.variant, muted());
  const StageNote note = note_for(frame.lab, index);
  draw_text(inside, note.text, {Font::small, note.colour});
}

}  // namespace

void add_stage_button(Frame& frame, Rect area) {
  if (button(area, "Add a stage", frame.lab.chain.stages.size() < most_stages ? Look::quiet : Look::disabled))
    ImGui::OpenPopup("Stages");
  tooltip(area, "Run another operation on this one's output.");
  if (!ImGui::IsPopupOpen("Stages")) return;
  ImGui::SetNextWindowPos({area.min.x, area.max.y + px(4)});
  if (!ImGui::BeginPopup("Stages", ImGuiWindowFlags_NoMove)) return;
  for (const Operation* operation : operations_with_filter()) {
    if (can_be_stage(*operation) && menu_item(operation->name))
      frame.send(command::AddStage{operation->name});
  }
  ImGui::EndPopup();
}

void chain_row(Frame& frame, Rect area) {
  const ClipTo clip(area);
  area.cut_bottom(px(8));
  Rect row = area.inset(px(12), px(1));
  const std::size_t count = frame.lab.chain.stages.size();
  const float gap = px(count > 4 ? 12 : 26);
  const float pitch = std::floor(std::min(px(206), (row.width() + gap) / static_cast<float>(count)));
  for (std::size_t i = 0; i < count; ++i) {
    stage_card(frame, row.cut_left(pitch - gap), i, pitch);
    const Rect between = row.cut_left(gap).inset(px(3), 0);
    if (i + 1 < count) draw_arrow(between.left_middle(), between.right_middle(), palette().muted, px(1.5f));
  }
}

void switches_panel(Frame& frame, Rect& area) {
  const Snapshot& lab = frame.lab;
  const ChainReadings& readings = lab.chain_readings;
  draw_heading(area, "THE WHOLE CHAIN");
  const bool is_current = has_readings(lab) && readings.switches == lab.chain.switches;
  const auto is_elsewhere = [](const Stage& stage) {
    return stage.job.backend != "cuda" || stage.job.kernel;
  };
  if (is_current && readings.failure)
    draw_paragraph(area, readings.failure->message(), {Font::small, palette().bad});
  if (std::ranges::any_of(lab.chain.stages, is_elsewhere)) {
    draw_paragraph(
        area,
        lab.plan->on_cuda()
            ? "Your kernel runs in a process of its own, so its stage's data goes through the host."
            : "With a CUDA GPU, switches here show what copying back after each stage costs, and what streams and a graph save.",
        faint());
    area.cut_top(px(8));
    return;
  }
  for (const auto& [label, member] : {std::pair{"Copy back after each stage", &ChainSwitches::copy_back},
                                      {"Three streams", &ChainSwitches::streams},
                                      {"A CUDA graph", &ChainSwitches::graph}}) {
    Rect row = area.cut_top(px(24));
    ChainSwitches switches = lab.chain.switches;
    switches.*member = !(switches.*member);
    if (toggle(row.cut_right(px(40)), label, lab.chain.switches.*member))
      frame.send(command::SetSwitches{switches});
    draw_text(row, label, {Font::small});
  }
  const Rect row = area.cut_top(px(28));
  tooltip(
      row,
      "The real time, measured over 16 frames in a row. It includes each frame's upload and download. Plain is one stream, with one copy in each direction.");
  if (!is_current || readings.plain_us <= 0) return;
  draw_text(
      row,
      readings.switched_us > 0 ? "Plain: " + duration_text(readings.plain_us) : "Each frame, with copies",
      muted());
  draw_text(row, duration_text(readings.switched_us > 0 ? readings.switched_us : readings.plain_us),
            {Font::strong, palette().gpu}, Align::right);
}

}  // namespace warpglass::gui
