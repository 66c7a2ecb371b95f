#include "app/worker/remote_program.hpp"

#include <cmath>

#include "app/worker/remote_kernel.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/program_review.hpp"

namespace warpglass::worker {
namespace {

constexpr std::size_t most_output_bytes = 64U << 20U;
constexpr std::size_t most_input_bytes = 256U << 20U;  // that are kept for the run on the GPU

// The input of the first run is kept, since the second has to get the same.
class Input {
 public:
  explicit Input(const ProgramListener& listener) : listener_(&listener), has_ended_(!listener.input) {}

  void rewind() { given_ = 0; }

  void feed(const ChildProcess& child) {
    if (given_ == text_.size() && !has_ended_) {
      const std::optional<std::string> more = listener_->input();
      has_ended_ = !more;
      text_ += more.value_or("");
      if (text_.size() > most_input_bytes)
        fail(Cause::unavailable, "Its input is over {}. Let it read a file.", bytes_text(most_input_bytes));
    }
    if (given_ < text_.size()) given_ += child.give_program_input(std::string_view(text_).substr(given_));
    if (given_ == text_.size() && has_ended_) child.end_program_input();
  }

 private:
  const ProgramListener* listener_;
  std::string text_;
  std::size_t given_ = 0;
  bool has_ended_;
};

Finding finding_for_end(const Failure& failure, double seconds) {
  switch (failure.cause()) {
    case Cause::cancelled:
      return {FindingKind::unchecked, "It was stopped before its end. This is what was found until then."};
    case Cause::too_slow:
      return {
          FindingKind::unchecked,
          fmt::format(
              "It was still running after {:.0f} s, and was stopped. `warpglass watch` has no such limit.",
              seconds)};
    case Cause::failed: return {FindingKind::crash, failure.message()};
    default: return {FindingKind::unchecked, failure.message()};
  }
}

class RemoteProgram final : public UserProgram {
 public:
  explicit RemoteProgram(user::Build build) : build_(std::move(build)) {}

  [[nodiscard]] Capture run(const ProgramRequest& request, const ProgramListener& listener,
                            const std::stop_token& stop) const override {
    Input input(listener);
    const bool on_gpu = request.on_gpu && !build_.gpu.bytes.empty();
    const bool interprets = request.on_interpreter || !on_gpu;
    Capture capture = run_once(request, !interprets, input, listener, stop);
    if (!interprets) {
      add_gpu_run(capture, Capture(capture));
      capture.findings.push_back(
          {FindingKind::unchecked,
           "It ran only on the GPU, so nothing has looked for stray accesses, races or unset memory."});
    } else if (on_gpu && !is_safe_for_gpu(capture)) {
      capture.notes.emplace_back("Because of its faults, it was not run on the GPU.");
    } else if (on_gpu && !stop.stop_requested()) {
      capture.activity = "on the GPU";
      if (listener.progress) listener.progress(capture);
      input.rewind();
      add_gpu_run(capture, run_once(request, true, input,
                                    {.progress =
                                         [&](const Capture& /*on_gpu*/) {
                                           if (listener.progress) listener.progress(capture);
                                         }},
                                    stop));
    }
    capture.activity.clear();
    conclude(capture, build_.all_text);
    return capture;
  }

  [[nodiscard]] std::shared_ptr<UserKernel> kernel_for(const ChosenLaunch& launch) const override {
    return make_remote_kernel({.source = build_.source,
                               .toolkit = build_.toolkit,
                               .form = user::Form::program,
                               .modules = build_.modules,
                               .sources = build_.sources,
                               .all_text = build_.all_text,
                               .launch = launch},
                              {}, 0, nullptr);
  }

 private:
  Capture run_once(ProgramRequest request, bool on_gpu, Input& input, const ProgramListener& listener,
                   const std::stop_token& stop) const {
    request.on_gpu = on_gpu;
    const double seconds = request.unattended ? 8 * deadline_seconds() : HUGE_VAL;
    Capture capture;
    std::string prints;
    std::string errors;
    const auto take_streams = [&](const ChildProcess& child) {
      const std::string output = child.take_program_output();
      if (listener.output && !output.empty()) listener.output(output);
      if (prints.size() < most_output_bytes) prints += output;
      std::string said;
      child.take_output(said, SIZE_MAX);
      if (listener.errors && !said.empty()) listener.errors(said);
      errors += said;
      errors.erase(0, errors.size() - std::min(errors.size(), most_printed_bytes));
      input.feed(child);
    };
    const auto take_capture = [&](Capture newer) {
      capture = std::move(newer);
      capture.prints = prints.substr(0, 1U << 16U);
      if (listener.progress && capture.contents.empty()) listener.progress(capture);
    };
    const auto failure = attempt([&] {
      Child(false).follow({.action = Action::watch, .build = build_, .program = request}, seconds,
                          take_streams, take_capture, stop);
    });
    if (failure) {
      const Finding end = finding_for_end(*failure, seconds);
      capture.findings.insert(end.fails() ? capture.findings.begin() : capture.findings.end(), end);
    }
    if (prints.size() >= most_output_bytes)
      capture.notes.push_back(
          fmt::format("Only the first {} of its output are kept.", bytes_text(prints.size())));
    capture.prints = std::move(prints);
    capture.errors = std::move(errors);
    return capture;
  }

  user::Build build_;
};

}  // namespace

std::shared_ptr<const UserProgram> make_remote_program(user::Build build) {
  return std::make_shared<RemoteProgram>(std::move(build));
}

}  // namespace warpglass::worker
