// A second process of this program, with a channel to its parent: both sides of it.
#pragma once

#include <cstdint>
#include <optional>
#include <thread>

#include "core/base/process.hpp"

namespace warpglass {

// Destroying it kills it, and every program that it has started.
class ChildProcess {
 public:
  explicit ChildProcess(std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Waits up to 25 ms, and sends or receives what it can. Returns the bytes moved, or nothing once the
  // channel has closed.
  std::optional<std::size_t> transfer_some(void* data, std::size_t bytes, bool sending);
  // Appends what it has printed, up to `most_bytes` in all. It never waits.
  void take_output(std::string& output, std::size_t most_bytes) const;
  // The standard output and input of a program that it runs; see parent::give_streams_to_program(). None
  // waits.
  [[nodiscard]] std::string take_program_output() const;
  // Returns how many bytes it has taken.
  [[nodiscard]] std::size_t give_program_input(std::string_view input) const;
  void end_program_input() const;
  [[nodiscard]] std::size_t resident_bytes() const;
  // Whether it was killed from outside. Only for one whose channel has closed.
  [[nodiscard]] bool was_killed() const;
  // Returns once none of its programs can write a file any more.
  void kill_and_wait();

 private:
  Descriptor channel_;
  Descriptor program_streams_;
  Spawned process_;
};

// The child's side.
namespace parent {

// Whether a ChildProcess has started this one.
bool exists();
// Gives the child its limits and its temporary folder. However the parent ends, the child then kills its
// programs, removes the folder and ends too. `on_crash` runs in a signal handler. If it returns, the
// instruction is tried again.
void attach(const std::string& folder, void (*on_crash)(int signal, std::uintptr_t address));
void send(const void* data, std::size_t bytes);
void receive(void* data, std::size_t bytes);
// For `on_crash`.
[[noreturn]] void send_and_exit(const void* data, std::size_t bytes);
// Whether the parent gets what is printed to standard output. It always gets standard error.
void forward_output(bool on);

// The rest is for running a user's program on a thread of this process.
void give_streams_to_program();
void enter_folder(const std::string& folder);
void catch_crashes_on_this_thread();
// Makes `on_crash` run on it, with a signal of the kind `interrupted`.
void interrupt(std::thread& thread);
// It takes no lock, which a crashed thread might hold.
void flush_output();
// In case a crash has left a lock held.
void die_within(unsigned seconds);
// The thread stops for good, and nothing on its stack is unwound.
[[noreturn]] void stop_this_thread();

}  // namespace parent

enum class CrashKind : std::uint8_t { division, abort, illegal_instruction, bad_address, interrupted };

CrashKind crash_kind(int signal);
// "It divides an integer by zero"
const char* crash_text(CrashKind kind);

}  // namespace warpglass
