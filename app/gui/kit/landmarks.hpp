#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/gui/kit/rect.hpp"

namespace warpglass::gui {

// Where the controls and the words of one frame are.
struct Landmarks {
  struct Entry {
    std::string name;
    Rect area;
  };
  std::vector<Entry> controls;
  std::vector<Entry> words;
};

// Null stops the recording, which costs nothing then.
void record_landmarks_into(Landmarks* landmarks);
void mark_control(std::string_view name, Rect area);
void mark_last_item(std::string_view name);
void mark_words(std::string_view text, Rect area);

}  // namespace warpglass::gui
