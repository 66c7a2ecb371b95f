#include "core/documents/lessons/experiment.hpp"

namespace warpglass {
namespace {

constexpr Effort effort{.least = 1, .most = 31, .budget_us = 60'000};

double median_of(const Samples& samples) {
  if (samples.empty()) fail(Cause::unavailable, "This back end does not measure that.");
  return median(samples);
}

}  // namespace

RunRequest runnable_job(RunRequest job, const Services& services, const std::string& otherwise) {
  if (job.backend != "auto" && services.backends.has(job.backend)) return job;
  job.backend = otherwise;
  const Variant& wanted = find_variant(job.op, job.variant, job.backend);
  if (!wanted.runs_on(job.backend) || !wanted.why_unavailable().empty()) job.variant = "textbook";
  return job;
}

const Launch& Experiment::launch() const {
  if (plan_->launches.empty()) fail(Cause::bad_request, "{} has no launch of its own.", plan_->job.variant);
  return *plan_->main_launch();
}

const Result& Experiment::result() {
  if (!result_) result_ = runner_->check(plan_, progress_.stop);
  if (const auto& failure = result_->failure) throw Failure(*failure);
  return *result_;
}

const PerformanceReport& Experiment::why() {
  check_analyzable(*plan_);
  if (!why_) why_ = explain(plan_, nullptr, usual_accesses, progress_);
  return *why_;
}

// Branches follow the data, so the usual few blocks can give half of the true share.
double Experiment::idle_lanes() {
  check_analyzable(*plan_);
  return explain(plan_, nullptr, 200 * usual_accesses, progress_).cost.idle_lanes();
}

double Experiment::estimated_us() {
  const auto estimate = estimate_of(plan_, nullptr, progress_);
  if (!estimate || estimate->us <= 0) fail(Cause::unavailable, "{} has no estimate.", plan_->job.variant);
  return estimate->us;
}

Backend& Experiment::checked_backend() {
  if (!result().correct() && plan_->variant->spec.kind != Kind::trap)
    fail(Cause::failed, "The result of {} is wrong, so it is not timed.", plan_->job.variant);
  return *plan_->backend;
}

double Experiment::kernel_us() {
  return median_of(checked_backend().time(*plan_, Method::warm, effort, progress_.stop));
}

double Experiment::cpu_us(const std::string& variant) {
  return median_of(runner_->time_cpu(*plan_, variant, effort, progress_.stop));
}

double Experiment::device_copy_us() {
  return median_of(plan_->backend->time_device_copy(*plan_, Method::warm, effort));
}

double Experiment::trip_us(Samples RoundTrip::* part) {
  if (!trip_) trip_ = checked_backend().time_round_trip(*plan_, effort);
  return median_of(*trip_.*part);
}

double Experiment::host_step_us(std::size_t step) {
  if (!steps_) steps_ = checked_backend().time_host_steps(*plan_, effort);
  return median_of(steps_->at(step));
}

}  // namespace warpglass
