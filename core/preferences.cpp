#include "core/preferences.hpp"

#include <filesystem>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/text_file.hpp"

namespace warpglass {
namespace {

const char* theme_name(bool light) { return light ? "light" : "dark"; }
const char* yes_or_no(bool yes) { return yes ? "yes" : "no"; }

void take(Preferences& into, std::string_view key, std::string_view value) {
  constexpr std::array both{false, true};
  if (key == "theme") {
    into.light_theme = parse_choice(value, key, both, theme_name);
  } else if (key == "zoom") {
    into.zoom = parse_whole(value, key, Preferences::least_zoom, Preferences::most_zoom);
  } else if (key == "view") {
    into.mode = parse_choice(value, key, all_modes, mode_name);
  } else if (key == "window") {
    into.window = parse_size(value, key);
  } else if (key == "welcomed") {
    into.welcomed = parse_choice(value, key, both, yes_or_no);
  } else if (!key.empty()) {
    fail(Cause::bad_file, "There is no setting \"{}\".", key);
  }
}

}  // namespace

Preferences parse_preferences(std::string_view text) {
  Preferences preferences;
  for (const TextLine& line : lines_after_version(text, "settings", 1)) {
    const auto split = first_word(line.text);
    if (const auto failure = attempt([&] { take(preferences, split.first, split.second); }))
      throw failure->on_line(line.number);
  }
  return preferences;
}

std::string PreferenceFile::usual_path() { return user_file("XDG_CONFIG_HOME", ".config", "settings"); }

PreferenceFile::PreferenceFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  if (!std::filesystem::exists(path_, error)) return;
  const auto failure = attempt([this] { saved_ = parse_preferences(read_text_file(path_)); });
  if (!failure) return;
  saved_.welcomed = true;
  notice_ =
      fmt::format("The settings are the defaults, because of \"{}\"{}: {}", printable(path_),
                  failure->line() != 0 ? fmt::format(", line {}", failure->line()) : "", failure->message());
  const bool newer = failure->cause() == Cause::unavailable;
  if (!newer) std::filesystem::rename(path_, path_ + ".damaged", error);
  if (newer || error) {
    path_.clear();
    return;
  }
  notice_ += " It is kept as settings.damaged.";
  save(std::exchange(saved_, {}));
}

void PreferenceFile::save(const Preferences& now) {
  if (std::exchange(saved_, now) == now || path_.empty()) return;
  attempt([&] {
    std::filesystem::create_directories(std::filesystem::path(path_).parent_path());
    write_file(path_, [&](OutputFile& file) {
      file.write(fmt::format("warpglass settings 1\ntheme {}\nzoom {}\nview {}\nwelcomed {}\n",
                             theme_name(now.light_theme), now.zoom, mode_name(now.mode),
                             yes_or_no(now.welcomed)));
      if (now.window) file.write(fmt::format("window {}x{}\n", now.window->width, now.window->height));
    });
  });
}

}  // namespace warpglass
