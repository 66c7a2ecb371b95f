#pragma once

#include <set>
#include "core/model/user_program.hpp"
#include "cuda/capture/interpreted_launch.hpp"
#include "cuda/capture/program/host_source.hpp"
#include "cuda/capture/program/launch_saver.hpp"
#include "cuda/capture/program/run_state.hpp"
#include "cuda/capture/program/stream_order.hpp"

namespace warpglass::capture {

// The device of a whole program. It logs every call, and turns a mistake into a finding and the error that a
// GPU gives.
class ProgramDevice final : public Device {
 public:
  ProgramDevice(const user::Build& build, RunState& run, std::unique_ptr<LaunchChecker> checker,
                const ProgramRequest& request);

  // The host has touched an address that it may not. Returns whether it can go on. If not, and the cause is
  // known, a finding is logged.
  bool explain_fault(std::uintptr_t address, int line);
  // Once the program has come to its end.
  void note_what_is_left();
  void add_results(Capture& capture, bool with_contents) const;

 private:
  using Step = CapturedStep;

  struct Allocation {
    ptx::Segment* segment;
    std::size_t buffer;
    bool is_guarded = false;
    bool has_raced = false;
  };

  struct UnseenError {
    std::string function;
    int line;
    Error error;
  };

  Error call(const char* name, const std::function<Error()>& body) override;
  void note_error_seen() override;
  [[noreturn]] void lacks(const char* what) override;
  void use_stream(Timeline stream) override { order_.use_stream(stream); }
  void order(Timeline earlier, Timeline later) override;
  void forget(Timeline event) override { order_.forget(event); }
  void* allocate(std::size_t bytes, MemoryKind kind, std::size_t row_bytes) override;
  bool release(void* pointer) override;
  void release_all() override;
  void* library_access(const void* pointer, std::size_t bytes, bool writing) override;
  void copy(Rows to, Rows from, std::size_t width, std::size_t height, Direction direction) override;
  void fill(Rows to, int byte, std::size_t width, std::size_t height) override;
  void launch(const Launch& launch, void** arguments, bool cooperative) override;

  Error error_for(const Failure& failure);
  void note_error(Error error);
  Step step(Step::Kind kind, bool on_stream = true);
  std::size_t buffer_of(const ptx::Segment& segment);
  void refuse_if_freed(const void* pointer, const char* role);
  Side checked_side(Rows rows, std::size_t width, std::size_t height, bool must_be_on_device,
                    const char* role);
  void note_rows(const Side& side, std::size_t pitch, std::size_t width, std::size_t height, Use use);
  // In program_launches.cpp
  std::vector<const ptx::Segment*> read_arguments(const InterpretedLaunch& launch);
  bool begin_saving(const InterpretedLaunch& launch, std::size_t step,
                    std::span<const ptx::Segment* const> arguments);
  // In program_races.cpp
  void touch(const ptx::Segment& segment, StreamOrder::Touch made);
  void guard_host_memory();
  bool explain_guard(Allocation& allocation, std::size_t offset, int line);

  RunState* run_;
  HostSource source_;
  std::unique_ptr<LaunchChecker> checker_;
  std::optional<LaunchSaver> saver_;
  std::optional<std::size_t> launches_before_last_;
  StreamOrder order_;
  std::map<unsigned, Allocation> allocations_;  // by segment
  std::map<unsigned, std::size_t> buffers_;     // by segment; also of variables
  std::deque<std::pair<unsigned, int>> freed_;  // segments, with the lines that freed them
  std::vector<UnseenError> unseen_errors_;
  int launch_line_ = 0;
  std::set<std::string> names_;  // of kernels, which findings point to
  // A kernel's fault shows once the host waits, and then in every call.
  Error fault_ = success;
  bool fault_is_known_ = false;
  // What kernels print shows once the host waits, too.
  std::mutex prints_mutex_;
  std::string prints_;
  ptx::Segment* grid_workspace_ = nullptr;
  bool has_host_memory_ = false;

  // Of the call under way.
  const char* function_ = "";
  std::optional<Step> library_step_;
};

}  // namespace warpglass::capture
