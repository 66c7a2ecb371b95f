#include "core/lab/request_controller.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/model/array_inputs.hpp"
#include "core/model/filter.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass {

RequestController::RequestController(const Services& services, Selection& selection,
                                     const EditorState& editor, Notices& notices,
                                     std::function<void()> on_plan)
    : services_(&services),
      selection_(&selection),
      editor_(&editor),
      notices_(&notices),
      on_plan_(std::move(on_plan)) {
  selection.backends = services.backends.infos();
}

void RequestController::apply(const command::ForRequests& any) {
  const RunRequest current = selection_->plan->job;
  std::visit(
      Overloaded{
          [&](const command::SelectOperation& select) { select_operation(select.name); },
          [&](const command::SelectVariant& select) { switch_to(current.op, select.name, current.backend); },
          [&](const command::SelectBackend& select) { select_backend(select.name, select.device); },
          [&](command::StartBackends) { start_backends(); },
          [&](const command::SetLaunch& to) { change([&](RunRequest& job) { job.launch = to.launch; }); },
          [&](const command::SetSetting& to) {
            change([&](RunRequest& job) { job.settings[to.name] = to.value; });
          },
          [&](const command::CloseArray& close) {
            change([&](RunRequest& job) { job.arrays.erase(close.name); });
          },
          [&](const command::SelectStage& select) {
            edit_chain([&](ChainChoice& chain) { chain.selected = select.stage; });
          },
          [&](const command::AddStage& add) { add_stage(add.op); },
          [&](const command::RemoveStage& remove) {
            edit_chain([&](ChainChoice& chain) {
              if (!chain.is_chain() || remove.stage >= chain.stages.size()) return;
              chain.stages.erase(chain.stages.begin() + static_cast<std::ptrdiff_t>(remove.stage));
              if (chain.selected > 0 && chain.selected >= remove.stage) --chain.selected;
            });
          },
          [&](const command::MoveStage& move) {
            edit_chain([&](ChainChoice& chain) {
              const Stage moved = chain.stages.at(move.stage);
              chain.stages.erase(chain.stages.begin() + static_cast<std::ptrdiff_t>(move.stage));
              chain.selected = std::min(move.to, chain.stages.size());
              chain.stages.insert(chain.stages.begin() + static_cast<std::ptrdiff_t>(chain.selected), moved);
            });
          },
          [&](const command::SetSwitches& set) { selection_->chain.switches = set.switches; },
          [&](const command::SetTransfer& to) {
            change([&](RunRequest& job) { job.transfer = to.transfer; });
          }},
      any);
}

void RequestController::set_chain(ChainChoice chain, const Picture& picture) {
  RunRequest job = chain.stages.at(chain.selected).job;
  const ChainChoice before = std::exchange(selection_->chain, std::move(chain));
  const auto kernel_before = std::exchange(kernel_, job.kernel ? job.kernel : kernel_);
  if (const auto failure = attempt([&] { set(std::move(job), picture); })) {
    selection_->chain = before;
    kernel_ = kernel_before;
    throw Failure(*failure);
  }
}

void RequestController::edit_chain(const std::function<void(ChainChoice&)>& edit) {
  ChainChoice chain = selection_->chain;
  edit(chain);
  set_chain(std::move(chain), selection_->picture);
}

void RequestController::add_stage(const std::string& op) {
  const bool is_users = op == filter_name && has_filter();
  const RunRequest added =
      is_users ? RunRequest{.op = op, .variant = std::string(users_variant), .kernel = kernel_}
               : without_filter({.op = op, .variant = "textbook"});
  edit_chain([&](ChainChoice& chain) {
    chain.selected = chain.stages.size();
    chain.stages.push_back({moved_to(added, selection_->plan->job.backend)});
  });
}

void RequestController::set_stage_input(const Image& input) {
  stage_input_ = input;
  change([](RunRequest& /*job*/) {});
}

void RequestController::set(RunRequest job, const Picture& picture) {
  if (!selection_->plan) kernel_ = job.kernel;
  job.kernel = kernel_ && kernel_->variant().op == job.op ? kernel_ : nullptr;
  ChainChoice chain = selection_->chain;
  chain.stages.resize(std::max<std::size_t>(chain.stages.size(), 1));
  Stage& stage = chain.stages[chain.selected];
  if (job.kernel || job.op != stage.job.op) stage.unread.reset();
  stage.job = job;
  check_chain(chain.jobs());
  // Until the earlier stages have run, the picture stands in for their output.
  if (chain.selected == 0 || picture.image != selection_->picture.image) stage_input_ = {};
  job.picture = stage_input_ ? stage_input_ : picture.image;
  PlanPtr plan = make_plan(job, *services_);
  if (selection_->device_fault && plan->on_cuda()) {
    fail(Cause::unavailable, "After a fault the GPU cannot be used until Warpglass restarts.");
  }
  stage.job = plan->job;
  stage.job.picture = {};
  selection_->chain = std::move(chain);
  selection_->picture = picture;
  if (selection_->plan && selection_->plan->job == plan->job) return;
  if (seconds_ && plan->operation->moves()) {
    job = plan->job;
    job.settings[time_setting] = *seconds_;
    plan = make_plan(std::move(job), *services_);
  }
  launches_[{plan->job.op, plan->job.variant}] = plan->job.launch;
  settings_[plan->job.op] = plan->job.settings;
  arrays_[plan->job.op] = plan->job.arrays;
  selection_->plan = std::move(plan);
  on_plan_();
}

void RequestController::change(const std::function<void(RunRequest&)>& edit) {
  RunRequest job = selection_->plan->job;
  edit(job);
  set(std::move(job), selection_->picture);
}

void RequestController::switch_to(const std::string& op, const std::string& variant,
                                  const std::string& backend, std::optional<int> device) {
  const LaunchRequest launch =
      launches_[{op, variant == users_variant ? variant : find_variant(op, variant, backend).name}];
  Transfer transfer = selection_->plan->job.transfer;
  if (transfer == Transfer::overlapped && (find_operation(op).reach == nullptr || variant == users_variant))
    transfer = Transfer::pinned;
  set({.op = op,
       .variant = variant,
       .backend = backend,
       .settings = settings_[op],
       .launch = launch,
       .transfer = transfer,
       .device =
           device.value_or(backend == selection_->plan->job.backend ? selection_->plan->job.device : -1),
       .arrays = arrays_[op]},
      selection_->picture);
  notices_->dismiss_error();
}

void RequestController::select_operation(const std::string& name) {
  std::string backend = selection_->plan->job.backend;
  if (name == filter_name && has_filter()) {
    run_kernel(kernel_, false);
    return;
  }
  if (variants_on(name, backend).empty()) {
    notices_->note(
        fmt::format("{} has no variant for the {} back end, so this is its CUDA kernel.", name, backend));
    backend = services_->backends.has("cuda") && !selection_->device_fault ? "cuda" : "emulator";
  }
  switch_to(name, "textbook", backend);
}

void RequestController::select_backend(const std::string& name, int device) {
  const Plan& plan = *selection_->plan;
  switch_to(plan.job.op, plan.variant->runs_on(name) ? plan.job.variant : "textbook", name, device);
  for (Stage& stage : selection_->chain.stages) stage.job = moved_to(stage.job, name);
}

void RequestController::start_backends() {
  services_->backends.start_all();
  for (const BackendInfo& info : services_->backends.infos()) {
    BackendInfo& known = *std::ranges::find(selection_->backends, info.name, &BackendInfo::name);
    if (!known.started) known = info;
  }
}

void RequestController::return_to(const Setup& setup, Transfer transfer) {
  RunRequest job{.op = setup.op,
                 .variant = setup.variant,
                 .settings = setup.settings,
                 .launch = setup.launch,
                 .kernel = kernel_};
  if (setup.source.empty()) job = job_for(setup, *services_);
  if (job.variant != setup.variant) fail(Cause::unavailable, "{} cannot run here.", printable(setup.variant));
  const std::string& current = selection_->plan->job.backend;
  if (variant_for(job, job.backend).runs_on(current)) job.backend = current;
  job.transfer = transfer;
  if (!setup.arrays.empty()) job.arrays = arrays_[job.op];
  if (arrays_text(job.arrays) != setup.arrays)
    fail(Cause::bad_request, "That was measured on {}. Open the same files first.", printable(setup.arrays));
  set(std::move(job), selection_->picture);
}

void RequestController::take_array(const std::string& op, const std::string& name,
                                   const OpenedArray& opened) {
  if (op != selection_->plan->job.op) select_operation(op);
  RunRequest job = selection_->plan->job;
  job.arrays[name] = opened.array;
  std::string note = opened.note;
  if (const auto misfit = attempt([&] { lengths_of(find_operation(op), job.arrays); })) {
    note = fmt::format("{} So only {} is from a file now. {}", misfit->message(), name, note);
    job.arrays = {{name, opened.array}};
  }
  set(std::move(job), selection_->picture);
  if (!note.empty()) notices_->note(note);
}

void RequestController::run_kernel(const std::shared_ptr<UserKernel>& kernel, bool first_of_draft) {
  const Variant& variant = kernel->variant();
  const RunRequest* held = first_of_draft ? job_held_for_draft() : nullptr;
  // A new kernel starts with the launch that is on the sliders, unless it has rules of its own.
  if (first_of_draft) {
    const bool free =
        rules_text(variant.spec.rules).empty() && variant.spec.block == selection_->plan->variant->spec.block;
    const LaunchRequest on_sliders = free ? selection_->plan->job.launch : LaunchRequest{};
    launches_[{variant.op, variant.name}] = held != nullptr ? held->launch : on_sliders;
  }
  if (variant.filter) {
    Settings& settings = settings_[variant.op];
    if (first_of_draft) settings = held != nullptr ? held->settings : Settings{};
    // A slider keeps its place, unless its parameter has gone or has another range now.
    std::erase_if(settings, [&](const auto& setting) {
      return attempt([&] { complete_settings(*variant.filter, {setting}); }).has_value();
    });
  }
  held_draft_.reset();
  kernel_ = kernel;
  const std::string& current = selection_->plan->job.backend;
  switch_to(variant.op, variant.name, variant.runs_on(current) ? current : variant.backends().front());
}

void RequestController::hold_for_draft(const RunRequest& job) {
  held_draft_ = editor_->drafts_opened;
  held_job_ = job;
}

const RunRequest* RequestController::job_held_for_draft() const {
  return held_draft_ == editor_->drafts_opened ? &held_job_ : nullptr;
}

void RequestController::leave_device(const Failure& failure) {
  if (selection_->device_fault) return;
  selection_->device_fault = failure.message();
  for (BackendInfo& info : selection_->backends) {
    if (info.name == "cuda" && info.available()) info.reason = "It had a fault. Restart to use it again.";
  }
  if (selection_->plan->on_cuda()) select_backend("emulator", -1);
}

}  // namespace warpglass
