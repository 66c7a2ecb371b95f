#pragma once

#include <deque>
#include <functional>

#include "core/model/plan.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "cuda/emulator/observer.hpp"
#include "cuda/emulator/region.hpp"

namespace warpglass::emulator {

// Where an address lies. The offset may be outside the buffer.
struct Place {
  Space space = Space::input;
  const char* name = nullptr;  // null for the stack, constants and anything else
  unsigned buffer = 0;         // tells a workspace's buffers apart
  std::int64_t offset = 0;
  std::size_t size = 0;
};

// A launch of the recording build, ready to run.
struct OpenLaunch {
  const Launch* launch;
  void** arguments;

  [[nodiscard]] std::size_t blocks() const { return static_cast<std::size_t>(launch->grid.count()); }
  void run_block(std::size_t number, Observer& watcher) const;
};

// The memory of one plan, in which any block of any pass can be run on its own.
class Workspace final : private HostLauncher {
 public:
  explicit Workspace(const Plan& plan);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  // Runs the earlier launches, unless their results still stand, and calls `visit`.
  void open(std::size_t launch, const std::stop_token& stop, const std::function<void(OpenLaunch)>& visit);
  // Runs the host code once, and leaves every pass to `visit`.
  void open_all(const std::stop_token& stop, const std::function<void(OpenLaunch)>& visit);
  // The whole job, by the optimised build.
  void run_unwatched();

  // Any thread may ask while a launch is open.
  [[nodiscard]] Place locate(std::uintptr_t address, Use use);
  [[nodiscard]] std::byte* output() const { return regions_[1].data(); }
  using HostLauncher::stop_if_cancelled;

 private:
  void* scratch(std::size_t bytes) override;
  const void* upload(const void* data, std::size_t bytes) override;
  void zero(void* memory, std::size_t bytes) override;
  void launch(const Launch& launch, void** arguments) override;
  void walk(const HostFunction& code, const std::function<void(std::size_t, OpenLaunch)>& on_launch);
  void restart();

  Plan plan_;
  std::deque<Region> regions_;  // the input, the output, and then what the host code asks for
  const std::byte* input_ = nullptr;
  std::size_t regions_used_ = 0;
  std::function<void(std::size_t, OpenLaunch)> on_launch_;
  std::size_t position_ = 0;       // in the current walk: launches so far
  std::size_t launches_done_ = 0;  // whose results are in memory
  std::size_t zero_from_ = 0;      // the positions at which the current walk's clearing is still to do
  std::size_t zero_to_ = 0;
  std::atomic<bool> disturbed_{false};  // a visited block has changed what later passes read
};

// An observer that stops when the work is cancelled, even inside one long block.
class Watcher : public Observer {
 public:
  explicit Watcher(Workspace& workspace) : workspace_(&workspace) {}

  void access(std::uintptr_t address, std::size_t bytes, Use use) final {
    if (++accesses_ % 65'536 == 0) workspace_->stop_if_cancelled();
    if (const Place place = workspace_->locate(address, use); place.name != nullptr)
      touch(place, static_cast<int>(bytes), use);
  }
  [[nodiscard]] std::size_t accesses() const { return accesses_; }

 protected:
  virtual void touch(const Place& place, int bytes, Use use) = 0;

 private:
  Workspace* workspace_;
  std::size_t accesses_ = 0;
};

}  // namespace warpglass::emulator
