#include "app/gui/kit/landmarks.hpp"

namespace warpglass::gui {
namespace {

Landmarks* recording = nullptr;

}  // namespace

void record_landmarks_into(Landmarks* landmarks) { recording = landmarks; }

void mark_control(std::string_view name, Rect area) {
  if (recording != nullptr) recording->controls.push_back({std::string(name), area});
}

void mark_last_item(std::string_view name) {
  mark_control(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
}

void mark_words(std::string_view text, Rect area) {
  if (recording != nullptr) recording->words.push_back({std::string(text), area});
}

}  // namespace warpglass::gui
