#pragma once

#include <future>

#include "app/worker/protocol.hpp"
#include "core/run/planning.hpp"
#include "cuda/capture/module_loader.hpp"

namespace warpglass::worker {

struct SessionSetup {
  std::string folder;
  bool with_gpu = false;
  Services (*make_services)(bool with_gpu) = nullptr;
  capture::CubinLoader load_cubin = nullptr;
  std::unique_ptr<Backend> (*load_fortran)(const LoneKernel&, const std::string& library,
                                           bool offloads) = nullptr;
};

// The child's side: it builds or loads one kernel, and runs it as asked.
class Session {
 public:
  explicit Session(SessionSetup setup);

  // `picture` is the last that was sent. Sets `outputs` if the answer has any.
  Answer answer(WorkerRequest request, const Image& picture, BufferSet& outputs);

 private:
  void warm_up(const WorkerRequest& request);
  void load(Answer& answer);
  void load_fortran(Answer& answer);
  [[nodiscard]] Capture watch(const WorkerRequest& request) const;
  PlanPtr plan_for(RunRequest job);
  void screen_small_picture(RunRequest job);
  // Fails unless a run on the interpreter shows that the launch is safe.
  PlanPtr checked_plan(const RunRequest& job);
  Computed compute(const Plan& plan, Pixel poison);
  void note_launches();
  void run(const WorkerRequest& request, Answer& answer, BufferSet& outputs);

  SessionSetup setup_;
  std::future<Services> starting_;
  Services services_;
  user::Build build_;
  std::shared_ptr<Plan> plan_;  // the last that passed
  bool has_probes_ = false;
  bool writes_every_byte_ = false;  // as a filter has shown, with this picture and launch
};

void send_answer(const Answer& answer, const BufferSet& outputs);

// What the program does when it is started with worker_flag.
[[noreturn]] void serve(const SessionSetup& setup);

}  // namespace warpglass::worker
