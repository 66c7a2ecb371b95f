#pragma once

#include <future>

#include "app/worker/protocol.hpp"

namespace warpglass::worker {

// The child's side: it builds or loads one kernel, and runs it as asked.
class Session {
 public:
  Session(std::string folder, bool with_gpu);

  // `picture` is the last that was sent. Sets `output` if the answer has one.
  Answer answer(Ask ask, const Image& picture, Image& output);

 private:
  void load(Answer& answer);
  PlanPtr plan_for(Job job);
  // Fails unless the emulator finds it safe to run.
  PlanPtr screened(const Job& job);
  Computed compute(const Plan& plan, Pixel poison);
  void note_launches();
  void run(const Ask& ask, Answer& answer, Image& output);

  std::string folder_;
  bool with_gpu_;
  std::future<Backends> starting_;
  Backends backends_;
  user::Build build_;
  std::shared_ptr<Plan> plan_;  // the last that passed
  bool has_probes_ = false;
};

// What the program does when it is started with worker_flag.
[[noreturn]] void serve(const std::string& folder, bool with_gpu);

}  // namespace warpglass::worker
