#pragma once

#include "core/base/file_system.hpp"
#include "core/base/worker.hpp"
#include "core/lab/notices.hpp"

namespace warpglass {

// Keeps the user's draft, follows its file, and builds and reviews it in the background.
class EditorController {
 public:
  using OnBuild = std::function<void(const BuiltKernel&, bool first_of_draft)>;

  // Drafts are kept in `folder`, unless that is empty. The newest that is there is opened again.
  EditorController(const Services& services, const Snapshot& state, EditorState& editor, Notices& notices,
                   std::string folder, std::string exercises_folder, OnBuild on_build,
                   std::function<void()> wake);

  // Each sets any unsaved draft aside. A file is run at once, and a text only when the user says so.
  void open_file(const std::string& path, const std::string& op, bool may_be_filter);
  void open_text(const std::string& text, const std::string& op);
  void run();
  // Of a whole program, which has a controller of its own.
  void take_review(const Review& review, bool running);
  void apply(const command::ForEditor& any);

  // Returns whether anything changed. The review waits until `results_are_in`.
  bool update(bool results_are_in);
  [[nodiscard]] bool working() const { return worker_.busy(); }
  [[nodiscard]] bool settled() const { return !working() && !review_is_due(); }
  // When update() next has something to look at, on the clock of now_us().
  [[nodiscard]] double next_due_us() const;

 private:
  void start_new(const command::NewKernel& make);
  void open_exercise(const std::string& name);
  void take_grading(const Grading& grading);
  void restore(const std::string& autosave_path);
  void edit(const std::string& text, const std::string& op);
  void discard();
  void take_build(const KernelSource& source, const BuiltKernel& built);
  // To its own file, if `path` is empty; then it runs.
  void save(const std::string& path);
  Draft& draft();
  void replace_draft(std::optional<Draft> fresh);
  bool follow_file();
  [[nodiscard]] std::optional<RunRequest> job_to_review() const;
  [[nodiscard]] bool review_is_due() const;
  void start_review(const RunRequest& job);

  const Services* services_;
  const Snapshot* state_;
  EditorState* editor_;
  Notices* notices_;
  std::string folder_;
  std::string exercises_folder_;
  OnBuild on_build_;
  bool first_of_draft_ = true;
  bool may_be_filter_ = false;  // nobody has chosen the draft's operation
  std::string saved_text_;
  FileStatus loaded_{};
  FileStatus seen_{};
  double next_look_us_ = 0;
  BuiltKernel built_;
  std::optional<RunRequest> reviewed_;
  std::optional<RunRequest> waiting_;  // for the sliders to come to rest
  double waiting_since_us_ = 0;
  Worker worker_;
};

}  // namespace warpglass
