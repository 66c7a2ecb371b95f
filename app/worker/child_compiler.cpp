#include "app/worker/child_compiler.hpp"

#include <future>
#include <mutex>

#include "app/worker/remote_kernel.hpp"
#include "app/worker/remote_program.hpp"

namespace warpglass::worker {
namespace {

Finding finding_for_load(const Failure& failure) {
  switch (failure.cause()) {
    case Cause::bad_file: return {FindingKind::compile_error, failure.message(), failure.line()};
    case Cause::unavailable:
    case Cause::out_of_memory:
      return {FindingKind::unchecked, "It could not be loaded here. " + failure.message()};
    default: return {FindingKind::crash, "It fails as it is loaded. " + failure.message()};
  }
}

// A child that has loaded the compiler and started the GPU, which takes longer than a small build.
class SpareChild {
 public:
  SpareChild() = default;
  SpareChild(const SpareChild&) = delete;
  SpareChild& operator=(const SpareChild&) = delete;
  ~SpareChild() { closing_.request_stop(); }

  void start(int architecture, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (child_.valid()) return;
    child_ =
        std::async(std::launch::async, [architecture, like = std::string(text), stop = closing_.get_token()] {
          Ready ready{nullptr, architecture};
          attempt([&] {
            const user::Build build{{like}, find_toolkit()};
            auto child = std::make_unique<Child>(architecture != 0);
            throw_failure(child
                              ->call({.action = Action::warm_up,
                                      .build = build,
                                      .architecture = build.toolkit.builds_for_gpu() ? architecture : 0},
                                     stop)
                              .answer);
            ready.child = std::move(child);
          });
          return ready;
        });
  }

  // A new one, if there is no spare that suits.
  std::unique_ptr<Child> take(int architecture) {
    std::unique_lock lock(mutex_);
    std::future<Ready> spare = std::move(child_);
    lock.unlock();
    Ready ready = spare.valid() ? spare.get() : Ready{};
    const bool suits = ready.child && ready.architecture == architecture && ready.child->is_alive();
    return suits ? std::move(ready.child) : std::make_unique<Child>(architecture != 0);
  }

 private:
  struct Ready {
    std::unique_ptr<Child> child;
    int architecture = 0;
  };

  std::mutex mutex_;
  std::stop_source closing_;
  std::future<Ready> child_;
};

void require_compilers(const Toolkit& toolkit, std::vector<std::string>& notes) {
  if (toolkit.cxx.empty())
    fail(Cause::unavailable, "That takes g++, and none was found. Install it: sudo apt install g++");
  if (!toolkit.nvcc.empty()) return;
  if (toolkit.clang.empty())
    fail(
        Cause::unavailable,
        "That takes a CUDA compiler, which `warpglass setup` downloads, or else clang: sudo apt install clang");
  notes.emplace_back(
      "There is no CUDA compiler, so clang has built it, for the emulator. `warpglass setup` downloads one.");
}

BuiltKernel build_in_child(const KernelSource& source, int architecture, SpareChild& spare,
                           const std::stop_token& stop) {
  std::unique_ptr<Child> child;
  const auto call_child = [&](const WorkerRequest& what) {
    Answer answer = child->call(what, stop).answer;
    throw_failure(answer);
    return answer;
  };
  user::Build build{source};
  BuiltKernel built;
  // None of the user's code runs yet, and its errors come back as findings. So a failure is this computer's.
  auto failure = attempt([&] {
    const Toolkit toolkit = build.toolkit = find_toolkit();
    const bool is_cuda = language_of(source.text, source.name) == Language::cuda;
    built.setup_would_help = is_cuda && toolkit.nvcc.empty();
    if (is_cuda) require_compilers(toolkit, built.notes);
    if (architecture != 0 && !toolkit.builds_for_gpu() && !built.setup_would_help) {
      built.notes.emplace_back(
          "It ran on the emulator. For the GPU, both Warpglass and your kernel have to be built with CUDA 12.8 or newer.");
    }
    child = spare.take(architecture);
    build = call_child({.action = Action::build,
                        .build = build,
                        .architecture = toolkit.builds_for_gpu() ? architecture : 0})
                .build;
    build.source.exercise = source.exercise;  // in place of the child's copy, which the window would not know
  });
  throw_if_cancelled(stop);
  if (failure) {
    built.findings = {{FindingKind::unchecked, "It could not be built here. " + failure->message()}};
    return built;
  }
  built.findings = build.findings;
  built.binding = build.binding;
  built.notes.insert(built.notes.end(), build.notes.begin(), build.notes.end());
  built.form = names_of(build.form)[static_cast<std::size_t>(build.form)];
  if (!build.runs()) return built;
  if (build.form == user::Form::program) {
    built.program = make_remote_program(std::move(build));
    return built;
  }
  failure = attempt([&] {
    Description description = call_child({.action = Action::load, .build = build}).description;
    built.kernel =
        make_remote_kernel(std::move(build), std::move(description), architecture, std::move(child));
  });
  throw_if_cancelled(stop);
  if (failure) built.findings = {finding_for_load(*failure)};
  return built;
}

class ChildCompiler final : public KernelCompiler {
 public:
  explicit ChildCompiler(int architecture) : architecture_(architecture) {}

  [[nodiscard]] BuiltKernel build(const KernelSource& source, bool for_gpu,
                                  const std::stop_token& stop) const override {
    return build_in_child(source, for_gpu ? architecture_ : 0, spare_, stop);
  }

  void prepare(bool for_gpu, std::string_view text) const override {
    spare_.start(for_gpu ? architecture_ : 0, text);
  }

  std::string install(const std::function<void(std::string_view)>& say,
                      const std::stop_token& stop) const override {
    return "CUDA " + install_toolkit({}, say, stop).version;
  }

 private:
  int architecture_;
  mutable SpareChild spare_;
};

}  // namespace

std::unique_ptr<KernelCompiler> make_compiler(int architecture) {
  return std::make_unique<ChildCompiler>(architecture);
}

}  // namespace warpglass::worker
