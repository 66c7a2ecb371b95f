#include "app/gui/kit/imgui_compat.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#if IMGUI_VERSION_NUM < 19200
#include <imgui_freetype.h>
#endif

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>
#include <functional>
#include <map>
#include <utility>

namespace warpglass::gui::compat {
namespace {

// ImGui before 1.87 samples input once a frame, and so loses a click or a key that is quicker than a
// slow frame. Events wait here, and each one that changes a state gets a frame to itself.
struct Event {
  std::function<void()> deliver;
  bool ends_frame;
};

struct Input {
  GLFWwindow* window = nullptr;
  std::map<int, GLFWcursor*> cursors;  // GLFW frees them when it ends
  ImGuiMouseCursor cursor = ImGuiMouseCursor_Arrow;
  std::deque<Event> events;
  std::vector<KeyPress> pressed;
  ImVec2 pointer{-FLT_MAX, -FLT_MAX};
  std::array<bool, 3> buttons{};
};

Input& input() {
  static Input state;
  return state;
}

// GLFW names keys by their places on a US keyboard. This gives the key that is labelled so in the user's
// layout.
int key_in_layout(int key, int scancode) {
  const char* label = key < GLFW_KEY_ESCAPE ? glfwGetKeyName(key, scancode) : nullptr;
  // With Cyrillic or Greek letters, people expect the shortcuts where a US keyboard has them.
  if (label == nullptr || label[0] == '\0' || label[1] != '\0') return key;
  if (label[0] == '+') return GLFW_KEY_EQUAL;
  // A French keyboard has its digits on the same keys, with Shift.
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9 && label[0] != '-') return key;
  return std::toupper(label[0]);  // GLFW's codes are ASCII
}

void pass_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
  const int labelled = key_in_layout(key, scancode);
  if (action != GLFW_RELEASE) input().pressed.push_back({labelled, modifiers});
  // Newer back ends look at the layout themselves.
  ImGui_ImplGlfw_KeyCallback(window, IMGUI_VERSION_NUM >= 18700 ? key : labelled, scancode, action,
                             modifiers);
#if IMGUI_VERSION_NUM >= 18900
  // The back end reads the modifiers as they are now, not as they were when the key was pressed.
  if (key >= GLFW_KEY_LEFT_SHIFT) return;
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, (modifiers & GLFW_MOD_CONTROL) != 0);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, (modifiers & GLFW_MOD_SHIFT) != 0);
#endif
}

void on_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
  const bool types_character = key < GLFW_KEY_ESCAPE && (modifiers & GLFW_MOD_CONTROL) == 0;
  const bool shift = key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT;
  // What was typed before a shortcut must reach the lab first.
  if ((modifiers & GLFW_MOD_CONTROL) != 0 && !input().events.empty()) input().events.back().ends_frame = true;
  input().events.push_back(
      {[=] { pass_key(window, key, scancode, action, modifiers); }, !types_character && !shift});
}

void pass_character(GLFWwindow* window, unsigned character) {
  ImGui_ImplGlfw_CharCallback(window, character);
  // Some layouts need Shift for these, so only the character tells which is meant.
  std::vector<KeyPress>& pressed = input().pressed;
  if (pressed.empty() || (pressed.back().modifiers & GLFW_MOD_SHIFT) == 0) return;
  if (character == '.' || character == ',' || character == '=')
    pressed.back() = {static_cast<int>(character), 0};
}

void on_character(GLFWwindow* window, unsigned character) {
  input().events.push_back({[=] { pass_character(window, character); }, false});
}

void on_scroll(GLFWwindow* window, double x, double y) {
  input().events.push_back({[=] { ImGui_ImplGlfw_ScrollCallback(window, x, y); }, false});
}

void on_focus(GLFWwindow* window, int focused) {
  input().events.push_back({[=] { ImGui_ImplGlfw_WindowFocusCallback(window, focused); }, false});
}

void on_pointer(GLFWwindow* /*window*/, double x, double y) {
  input().events.push_back(
      {[=] { input().pointer = {static_cast<float>(x), static_cast<float>(y)}; }, false});
}

void on_enter(GLFWwindow* window, int entered) {
  if (entered == 0 && glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_RELEASE)
    on_pointer(window, -FLT_MAX, -FLT_MAX);
}

void on_button(GLFWwindow* /*window*/, int button, int action, int /*modifiers*/) {
  if (button >= std::ssize(input().buttons)) return;
  std::deque<Event>& events = input().events;
  // An item has to be hovered for a frame before it can be pressed.
  if (!events.empty()) events.back().ends_frame = true;
  events.push_back({[=] { input().buttons[static_cast<std::size_t>(button)] = action == GLFW_PRESS; }, true});
}

void show_cursor(ImGuiMouseCursor cursor) {
  if (std::exchange(input().cursor, cursor) == cursor) return;
  int shape = GLFW_ARROW_CURSOR;
  if (cursor == ImGuiMouseCursor_TextInput) shape = GLFW_IBEAM_CURSOR;
  if (cursor == ImGuiMouseCursor_ResizeEW) shape = GLFW_HRESIZE_CURSOR;
  if (cursor == ImGuiMouseCursor_ResizeNS) shape = GLFW_VRESIZE_CURSOR;
  GLFWcursor*& image = input().cursors[shape];
  if (image == nullptr) image = glfwCreateStandardCursor(shape);
  glfwSetCursor(input().window, image);
}

void pass_pointer(float scale) {
  ImGuiIO& io = ImGui::GetIO();
  const ImVec2 at = input().pointer;
  const ImVec2 pointer = at.x == -FLT_MAX ? at : ImVec2(at.x * scale, at.y * scale);
#if IMGUI_VERSION_NUM >= 18700
  io.AddMousePosEvent(pointer.x, pointer.y);
  for (int i = 0; const bool down : input().buttons) io.AddMouseButtonEvent(i++, down);
#else
  io.MousePos = pointer;
  for (int i = 0; const bool down : input().buttons) io.MouseDown[i++] = down;
#endif
}

}  // namespace

ImGuiSession::ImGuiSession(GLFWwindow* window) {
  input() = {};
  input().window = window;
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // the queue above does that
#endif
  ImGui_ImplGlfw_InitForOpenGL(window, false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  glfwSetKeyCallback(window, on_key);
  glfwSetCharCallback(window, on_character);
  glfwSetScrollCallback(window, on_scroll);
  glfwSetWindowFocusCallback(window, on_focus);
  glfwSetCursorPosCallback(window, on_pointer);
  glfwSetCursorEnterCallback(window, on_enter);
  glfwSetMouseButtonCallback(window, on_button);
#if IMGUI_VERSION_NUM < 19200
  ImGui::GetIO().Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  ImGui::GetIO().Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  ImGui_ImplOpenGL3_CreateDeviceObjects();
#endif
}

ImGuiSession::~ImGuiSession() {
  input().events.clear();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

std::vector<KeyPress> begin_frame(Size window, Size framebuffer) {
  std::deque<Event>& events = input().events;
  for (bool more = true; more && !events.empty(); events.pop_front()) {
    events.front().deliver();
    more = !events.front().ends_frame;
  }
  ImGui_ImplOpenGL3_NewFrame();
  // In place of the GLFW back end's own NewFrame, which asks the X server several questions every frame.
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(std::max(framebuffer.width, 1)),
                    static_cast<float>(std::max(framebuffer.height, 1))};
  io.DeltaTime = std::max(1e-6f, static_cast<float>(glfwGetTime() - ImGui::GetTime()));
  show_cursor(ImGui::GetMouseCursor());
  pass_pointer(io.DisplaySize.x / static_cast<float>(std::max(window.width, 1)));
  ImGui::NewFrame();
  return std::exchange(input().pressed, {});
}

void draw_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool input_pending() { return !input().events.empty(); }

void upload_fonts() {
#if IMGUI_VERSION_NUM < 19200
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

void push_font(ImFont* font, [[maybe_unused]] float size) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, size);
#else
  ImGui::PushFont(font);
#endif
}

}  // namespace warpglass::gui::compat
