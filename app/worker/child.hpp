#pragma once

#include "app/worker/protocol.hpp"
#include "core/base/child_process.hpp"

namespace warpglass::worker {

// A second process of this program, with its compilers. Destroying it kills them all, and removes their
// files.
class Child {
 public:
  explicit Child(bool with_gpu);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  struct Reply {
    Answer answer;
    PageBuffer outputs;
    std::string prints;
  };

  // Fails if the child dies, overruns its deadline or its memory, or goes on after a stop. It is then
  // useless.
  Reply call(const WorkerRequest& request, const std::stop_token& stop);
  // For a program: `take` gets each capture, of which the last is whole. `while_waiting` has to take what it
  // prints.
  void follow(const WorkerRequest& request, double seconds,
              const std::function<void(const ChildProcess&)>& while_waiting,
              const std::function<void(Capture)>& take, const std::stop_token& stop);
  [[nodiscard]] bool is_alive() const { return process_.resident_bytes() != 0; }

 private:
  struct Watch;

  void send(const WorkerRequest& request, Watch& watch);
  Reply receive(Watch& watch);
  void transfer(void* data, std::size_t bytes, bool sending, Watch& watch);
  void check_limits(Watch& watch) const;
  [[noreturn]] void fail_as_dead(const Header& crash_report, Watch& watch);

  std::string folder_;
  ChildProcess process_;
  Image picture_;           // that the child has
  bool has_files_ = false;  // in its folder
};

}  // namespace warpglass::worker
