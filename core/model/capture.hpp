// What one run of a whole program did.
#pragma once

#include "core/model/buffer_view.hpp"
#include "core/model/finding.hpp"
#include "core/model/memory_kind.hpp"
#include "core/model/workspace.hpp"

namespace warpglass {

// An allocation that a loop makes again and again is one buffer.
struct CapturedBuffer {
  std::string name;  // the program's own
  std::size_t bytes = 0;
  MemoryKind kind = MemoryKind::device;
  int line = 0;
  std::optional<ValueType> type{};  // unless nothing tells it
  std::size_t columns = 0;          // zero if nothing shows that it has rows
};

// A buffer at the time of one launch.
struct SavedBuffer {
  std::size_t buffer = 0;
  std::uint64_t address = 0;
  // In Capture::contents. They are the same if the launch has left it alone.
  std::size_t before = 0;
  std::size_t after = 0;
  bool is_argument = false;
};

// All that it takes to run a launch again.
struct SavedLaunch {
  double repeat = 1;  // which of its step's
  std::string symbol{};
  Dim3 grid{};
  Dim3 block{};
  unsigned shared_bytes = 0;
  std::string arguments{};
  std::string textures{};  // as the interpreter holds them
  std::vector<SavedBuffer> buffers{};
};

// One call of the host code, with its repeats.
struct CapturedStep {
  enum class Kind : std::uint8_t { allocation, release, copy, fill, launch, library, wait };

  Kind kind = Kind::launch;
  std::string name{};  // of the kernel or the call
  int line = 0;
  int stream = -1;  // zero for the default one, and negative for what the host does itself
  std::vector<std::size_t> buffers{};
  std::size_t bytes = 0;  // of a launch, its dynamic shared memory
  Dim3 grid{};
  Dim3 block{};
  double repeats = 1;
  double gpu_us = 0;                 // the mean of the repeats; zero unless a GPU has run it
  std::vector<SavedLaunch> saved{};  // the first repeat and a late one, where there was room
  std::string file{};                // where the line is not one of the main file
};

// One repeat of a launch or a copy.
struct Occurrence {
  std::uint32_t step;
  Dim3 grid;
  Dim3 block;
  float gpu_us;
};

struct Capture {
  static constexpr std::size_t most_occurrences = 100'000;

  std::vector<CapturedBuffer> buffers{};
  std::vector<CapturedStep> steps{};
  std::vector<Occurrence> occurrences{};  // the first ones, in order
  std::vector<std::shared_ptr<const std::string>> contents{};
  double launches = 0;
  Findings findings{};
  std::vector<std::string> notes{};
  std::string prints{};
  std::string errors{};              // the end of its standard error
  std::optional<int> exit_status{};  // unless it never came to its end
  bool complete = false;             // it has run to its end, and nothing was lacking
  std::string device{};              // the GPU that has run it, if one has
  std::string activity{};            // while it runs
};

// One saved launch, with its memory, and the buffer of it that is looked at.
struct ChosenLaunch {
  std::string name;
  int line = 0;
  SavedLaunch launch{};
  std::vector<CapturedBuffer> buffers{};
  std::vector<std::shared_ptr<const std::string>> contents{};  // empty where another launch alone needs them
  std::size_t shown = 0;                                       // among the launch's buffers
  BufferView view{};

  [[nodiscard]] BufferView usual_view() const;
  [[nodiscard]] const std::string& before() const { return *contents[launch.buffers[shown].before]; }
  [[nodiscard]] const std::string& after() const { return *contents[launch.buffers[shown].after]; }
};

// With the buffer that says the most about it on show, as it is usually viewed. A launch that has no buffer
// is given an empty one.
ChosenLaunch choose_launch(const Capture& capture, const CapturedStep& step, const SavedLaunch& saved);

// Looks for the faults of a program's launches.
class LaunchChecker {
 public:
  LaunchChecker() = default;
  LaunchChecker(const LaunchChecker&) = delete;
  LaunchChecker& operator=(const LaunchChecker&) = delete;
  virtual ~LaunchChecker() = default;

  virtual void allocation(const Region& region, MemoryKind kind) = 0;
  virtual void release(const Region& region, int line) = 0;
  virtual void copy(const Region& to, std::size_t to_offset, const Region* from, std::size_t from_offset,
                    std::size_t bytes, int line) = 0;
  // Runs every block. It fails, with a finding noted, where a GPU's launch would. `also` watches too, unless
  // it is null. `on_progress` gets the share that is done.
  virtual void run(OpenLaunch& launch, Observer* also, const std::function<void(double)>& on_progress) = 0;
  virtual void report(Findings& findings, std::vector<std::string>& notes) const = 0;
};

// "d_in", or "the buffer of line 12" if it has no name.
std::string buffer_label(const CapturedBuffer& buffer);

}  // namespace warpglass
