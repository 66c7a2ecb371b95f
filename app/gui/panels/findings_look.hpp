#pragma once

#include "app/gui/frame.hpp"
#include "app/gui/panels/placement.hpp"
#include "core/lab/editing/text_buffer.hpp"

namespace warpglass::gui {

inline ImU32 colour_of(const Finding& finding) { return finding.fails() ? palette().bad : palette().warning; }

// A few words on how the user's kernel stands, and their colour.
std::pair<std::string, ImU32> status_of(const EditorState& editor);

// Where it is in the editor now; nothing if it has no line, or that has been edited since.
std::optional<TextRange> range_of(const Finding& finding, const EditorState& editor);

// The review of the kernel that the lab is running; null if it runs another, or there is none yet.
const Review* review_on_show(const Snapshot& lab);

// The pixels of the chosen finding, if it is of a picture of this size.
void draw_finding_marks(const Frame& frame, const Placement& place);

}  // namespace warpglass::gui
