#include "tests/unit/support.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <random>

#include "app/wiring.hpp"

namespace warpglass::test {

namespace {

std::optional<Services>& started() {
  static std::optional<Services> all;
  return all;
}

// Drivers unload before a static object would be destroyed.
class Shutdown final : public testing::Environment {
  void TearDown() override { started().reset(); }
};

const bool shuts_down = []() noexcept {
  return testing::AddGlobalTestEnvironment(new (std::nothrow) Shutdown) != nullptr;
}();

}  // namespace

const Services& services() {
  std::optional<Services>& all = started();
  return all ? *all : all.emplace(make_services());
}

std::string why_unavailable(const std::string& backend) {
  const auto failure = attempt([&] { static_cast<void>(services().backends.get(backend)); });
  return failure ? failure->message() : "";
}

Image noise(Size size, unsigned seed) {
  Canvas canvas(size);
  std::mt19937 random(seed);
  for (Pixel& pixel : canvas.pixels()) pixel = std::bit_cast<Pixel>(static_cast<std::uint32_t>(random()));
  return Image(std::move(canvas));
}

Image flat(Size size, Pixel colour) {
  Canvas canvas(size);
  std::ranges::fill(canvas.pixels(), colour);
  return Image(std::move(canvas));
}

Result check(const RunRequest& job) { return Runner(services()).check(make_plan(job, services()), {}); }

std::string failure_of(const std::function<void()>& action) {
  const auto failure = attempt(action);
  return failure ? failure->message() : "(no failure)";
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

TemporaryFolder::TemporaryFolder() : root_(std::filesystem::temp_directory_path() / "warpglass-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) fail(Cause::failed, "Cannot make {}.", root_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

}  // namespace warpglass::test
