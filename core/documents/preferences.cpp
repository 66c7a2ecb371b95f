#include "core/documents/preferences.hpp"

#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/text_file.hpp"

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
  if (!file_status(path_).exists) return;
  const auto failure = attempt([this] { saved_ = parse_preferences(read_text_file(path_)); });
  if (!failure) return;
  saved_.welcomed = true;
  notice_ =
      fmt::format("The settings are the defaults, because of \"{}\"{}: {}", printable(path_),
                  failure->line() != 0 ? fmt::format(", line {}", failure->line()) : "", failure->message());
  const bool newer = failure->cause() == Cause::unavailable;
  if (newer || !rename_file(path_, path_ + ".damaged")) {
    path_.clear();
    return;
  }
  notice_ += " It is kept as settings.damaged.";
  save(std::exchange(saved_, {}));
}

void PreferenceFile::save(const Preferences& now) {
  const Preferences before = std::exchange(saved_, now);
  if (before == now || path_.empty()) return;
  // Another window may have changed the others.
  Preferences merged = now;
  const auto unread = attempt([&] { merged = parse_preferences(read_text_file(path_)); });
  if (unread && unread->cause() == Cause::unavailable) return;  // a newer Warpglass has written it
  const auto take_changed = [&](auto... setting) {
    ((merged.*setting = before.*setting != now.*setting ? now.*setting : merged.*setting), ...);
  };
  take_changed(&Preferences::light_theme, &Preferences::zoom, &Preferences::mode, &Preferences::window,
               &Preferences::welcomed);
  attempt([&] {
    make_folder_for(path_);
    write_file(path_, [&](OutputFile& file) {
      file.write(fmt::format("warpglass settings 1\ntheme {}\nzoom {}\nview {}\nwelcomed {}\n",
                             theme_name(merged.light_theme), merged.zoom, mode_name(merged.mode),
                             yes_or_no(merged.welcomed)));
      if (merged.window)
        file.write(fmt::format("window {}x{}\n", merged.window->width, merged.window->height));
    });
  });
}

}  // namespace warpglass
