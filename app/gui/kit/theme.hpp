#pragma once

#include <imgui.h>

namespace warpglass::gui {

// The CPU is orange and the GPU blue everywhere: a pair that every kind of colour vision tells apart.
struct Palette {
  ImU32 stage, panel, card, raised, border;
  ImU32 text, muted, faint, on_accent;
  ImU32 cpu, gpu, emulated, estimate;
  ImU32 good, warning, bad;
  ImU32 keyword, builtin, number, comment, function;
};

const Palette& palette();
// A length in the design's units, in pixels at the current scale.
float px(float length);

// Call outside a frame.
void apply_theme(bool light, float scale);

ImU32 faded(ImU32 colour, float opacity);
ImU32 blended(ImU32 from, ImU32 to, float share);

}  // namespace warpglass::gui
