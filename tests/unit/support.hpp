#pragma once

#include <gtest/gtest.h>

#include <string>

#include "core/run/runner.hpp"

namespace warpglass::test {

const Services& services();
// Why the back end cannot be tested here; empty if it can.
std::string why_unavailable(const std::string& backend);

// Seeded noise in all four channels.
Image noise(Size size, unsigned seed = 1);
Image flat(Size size, Pixel colour);
Result check(const RunRequest& job);
// The message of the Failure that the action must throw.
std::string failure_of(const std::function<void()>& action);
testing::AssertionResult contains(const std::string& text, const std::string& part);

// A folder that is deleted with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::string path(const std::string& name = "") const { return root_ + "/" + name; }
  // Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes);

 private:
  std::string root_;
};

}  // namespace warpglass::test
