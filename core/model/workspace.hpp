// A plan's memory and launches on the interpreter, for analyses to run block by block.
#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <stop_token>

#include "core/model/code_listing.hpp"
#include "core/model/observer.hpp"
#include "core/model/plan.hpp"

namespace warpglass {

// A launch that is ready to run.
class OpenLaunch {
 public:
  enum class Treatment : std::uint8_t { skip, run, watch };

  explicit OpenLaunch(const Launch& opened) : launch(opened) {}
  OpenLaunch(const OpenLaunch&) = delete;
  OpenLaunch& operator=(const OpenLaunch&) = delete;
  virtual ~OpenLaunch() = default;

  Launch launch;
  std::size_t static_shared_bytes = 0;
  double most_watched_steps = std::numeric_limits<double>::infinity();  // in one block
  std::atomic<bool> has_waited{false};  // a block that was run alone needed others to run
  bool is_users_own = true;             // and not a kernel from a library's headers

  [[nodiscard]] std::size_t blocks() const { return static_cast<std::size_t>(launch.grid.count()); }

  // Of the optimised code. Several threads may call it at once.
  virtual void run_block(std::size_t number, Observer& observer) = 0;
  // Of the debug build. It fails with Detail::endless after `most_steps` instructions.
  virtual void run_debug_block(std::size_t number, Observer& observer, double most_steps) = 0;
  // The text that its lines count in, where that is not the variant's.
  [[nodiscard]] virtual std::string_view source() const = 0;
  [[nodiscard]] virtual const SourceMap& source_files() const = 0;
  // For a GPU such as 90. The listings take much longer than the figures.
  [[nodiscard]] virtual KernelCode code(int architecture, bool with_listings) const = 0;
  // In order. Neighbours that are only run share the cores. A block that is watched runs on this thread, in
  // the debug build, in which the compiler has removed and moved nothing. A block fails with Detail::endless
  // once it has run `most_steps` instructions. A skipped block is run after all if another one waits for it.
  virtual void run_blocks(const std::function<Treatment(std::size_t)>& choose,
                          std::span<Observer* const> observers, double most_steps) = 0;
};

// What the compiler has found, of which the PTX shows no trace.
struct SourceFlaw {
  bool unset = false;  // a variable is used before it is set; or else a constant index is outside its array
  int line = 0;
  std::string name{};
  Use use = Use::read;
};

class Workspace {
 public:
  using Visit = std::function<void(OpenLaunch&)>;

  explicit Workspace(Plan plan) : plan_(std::move(plan)) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  virtual ~Workspace() = default;

  // If set, open() may run only the first of a built-in rung's many launches. That gives a later launch data
  // of the right kind, which is enough for a sample of its costs.
  bool may_skip_launches = false;

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] virtual std::span<const SourceFlaw> source_flaws() const = 0;

  // Runs the earlier launches, unless their results still stand, and calls `visit`.
  virtual void open(std::size_t launch, const std::stop_token& stop, const Visit& visit) = 0;
  // Runs the host code from the start, and leaves every launch to `visit`. The observer sees its allocations
  // and copies.
  virtual void open_all(Observer& of_host, const Visit& visit) = 0;

 private:
  Plan plan_;
};

using WorkspaceMaker = std::unique_ptr<Workspace> (*)(const Plan&);

}  // namespace warpglass
