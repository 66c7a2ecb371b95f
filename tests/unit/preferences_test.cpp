#include "core/documents/preferences.hpp"

#include <gtest/gtest.h>

#include <filesystem>

namespace warpglass {
namespace {

TEST(Preferences, TwoWindowsKeepEachOthersChanges) {
  const std::string path = testing::TempDir() + "warpglass-settings-" + std::to_string(getpid());
  PreferenceFile first(path);
  PreferenceFile second(path);
  first.save({.light_theme = true});
  second.save({.zoom = 150});
  first.save({.light_theme = true, .window = Size{800, 600}});
  EXPECT_EQ(PreferenceFile(path).saved(),
            (Preferences{.light_theme = true, .zoom = 150, .window = Size{800, 600}}));
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace warpglass
