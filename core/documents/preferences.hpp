// What the window remembers from one run to the next.
#pragma once

#include <optional>
#include <string>

#include "core/base/geometry.hpp"
#include "core/documents/views.hpp"

namespace warpglass {

struct Preferences {
  static constexpr int least_zoom = 70;
  static constexpr int most_zoom = 200;

  bool light_theme = false;
  int zoom = 100;  // per cent
  CompareMode mode = CompareMode::wipe;
  std::optional<Size> window{};
  bool welcomed = false;

  bool operator==(const Preferences&) const = default;
};

// A failure has the line and the cause.
Preferences parse_preferences(std::string_view text);

class PreferenceFile {
 public:
  // $XDG_CONFIG_HOME/warpglass/settings
  static std::string usual_path();

  // An empty path keeps nothing. A damaged file is set aside, and a newer one is left alone.
  explicit PreferenceFile(std::string path);

  [[nodiscard]] const Preferences& saved() const { return saved_; }
  // Why the defaults are in use; empty if nothing is wrong.
  [[nodiscard]] const std::string& notice() const { return notice_; }
  // Best effort. Only those that have changed are written.
  void save(const Preferences& now);

 private:
  std::string path_;
  Preferences saved_;
  std::string notice_;
};

}  // namespace warpglass
