// The keys under which a lab file keeps things. Files that users have saved depend on every one, so a key
// stays as it is when its member is renamed.
#pragma once

#include "core/documents/labs/archive.hpp"
#include "core/documents/labs/capture_fields.hpp"
#include "core/documents/labs/lab_file.hpp"

namespace warpglass {

template <>
inline constexpr bool store::stored_raw<BlockRun> = true;

constexpr auto names_of(Origin /*tag*/) { return std::array{"gpu", "cpu", "emulated", "simulated"}; }
constexpr auto names_of(SweepPoint::State /*tag*/) {
  return std::array{"waiting", "right", "wrong", "refused"};
}
constexpr auto names_of(Pattern /*tag*/) { return std::array{"sample", "noise", "flat", "moving"}; }
constexpr auto names_of(Transfer /*tag*/) { return std::array{"pageable", "pinned", "overlapped"}; }

void fields(Size& value, auto&& visit) {
  visit("width", value.width);
  visit("height", value.height);
}

void fields(Dim3& value, auto&& visit) {
  visit("x", value.x);
  visit("y", value.y);
  visit("z", value.z);
}

void fields(LaunchRequest& value, auto&& visit) {
  visit("block", value.block);
  visit("grid", value.grid);
  visit("shared_bytes", value.shared_bytes);
}

void fields(Setup& value, auto&& visit) {
  visit("op", value.op);
  visit("variant", value.variant);
  visit("backend", value.backend);
  visit("settings", value.settings);
  visit("launch", value.launch);
  visit("size", value.size);
  visit("picture", value.picture);
  visit("origin", value.origin);
  visit("device", value.device);
  visit("date", value.date);
  visit("source", value.source);
  visit("arrays", value.arrays);
}

void fields(InputArray& value, auto&& visit) {
  visit("path", value.path);
  visit("shape", value.shape);
  visit("parts", value.parts);
  visit("checksum", value.checksum);
}

void fields(Medians& value, auto&& visit) {
  visit("cpu_plain", value.cpu_plain);
  visit("cpu_best", value.cpu_best);
  visit("round_trip", value.round_trip);
  visit("kernel", value.kernel);
}

void fields(Pin& value, auto&& visit) {
  visit("setup", value.setup);
  visit("correct", value.correct);
  visit("times", value.times);
  visit("spread_us", value.spread_us);
  visit("transfer", value.transfer);
}

void fields(SweepPoint& value, auto&& visit) {
  visit("block", value.block);
  visit("grid", value.grid);
  visit("state", value.state);
  visit("median_us", value.median_us);
  visit("spread_us", value.spread_us);
  visit("note", value.note);
  visit("estimated_us", value.estimated_us);
}

void fields(Sweep& value, auto&& visit) {
  visit("setup", value.setup);
  visit("points", value.points);
  visit("estimate_label", value.estimate_label);
}

void fields(ScalingPoint& value, auto&& visit) {
  visit("size", value.size);
  visit("measured", value.measured);
  visit("times", value.times);
  visit("note", value.note);
  visit("estimated_us", value.estimated_us);
}

void fields(Scaling& value, auto&& visit) {
  visit("setup", value.setup);
  visit("points", value.points);
  visit("estimate_label", value.estimate_label);
  visit("unit", value.unit);
}

void fields(LaidOutLaunch& value, auto&& visit) {
  visit("name", value.name);
  visit("grid", value.grid);
  visit("block", value.block);
  visit("first_block", value.first_block);
  visit("layer", value.layer);
}

void fields(Layout& value, auto&& visit) {
  visit("passes", value.launches);
  visit("layers", value.layers);
}

void fields(Schedule& value, auto&& visit) {
  visit("runs", value.runs);
  visit("every", value.every);
  visit("multiprocessors", value.multiprocessors);
  visit("tick_ns", value.tick_ns);
}

void fields(Trace& value, auto&& visit) {
  visit("setup", value.setup);
  visit("layout", value.layout);
  visit("schedule", value.schedule);
  visit("kernel_us", value.kernel_us);
}

void fields(GpuModel& value, auto&& visit) {
  visit("name", value.name);
  visit("multiprocessors", value.multiprocessors);
  visit("threads", value.threads);
  visit("blocks", value.blocks);
  visit("shared_bytes", value.shared_bytes);
  visit("shared_reserve", value.shared_reserve);
  visit("registers", value.registers);
  visit("lanes", value.lanes);
}

void fields(Occupancy& value, auto&& visit) {
  visit("blocks", value.blocks);
  visit("warps", value.warps);
  visit("most_warps", value.most_warps);
  visit("limit", value.limit);
}

void fields(Ceilings& value, auto&& visit) {
  visit("gigabytes_per_second", value.gigabytes_per_second);
  visit("gigaflops", value.gigaflops);
}

void fields(Cost& value, auto&& visit) {
  visit("blocks", value.blocks);
  visit("warp_instructions", value.warp_instructions);
  visit("lane_instructions", value.lane_instructions);
  visit("longest_warp", value.longest_warp);
  visit("arithmetic", value.arithmetic);
  visit("requests", value.requests);
  visit("load_sectors", value.load_sectors);
  visit("store_sectors", value.store_sectors);
  visit("bytes_used", value.bytes_used);
  visit("bytes_read", value.bytes_read);
  visit("atomics", value.atomics);
  visit("shared_requests", value.shared_requests);
  visit("shared_turns", value.shared_turns);
  visit("bank_conflicts", value.bank_conflicts);
}

void fields(LimitTime& value, auto&& visit) {
  visit("limit", value.limit);
  visit("us", value.us);
}

void fields(Estimate& value, auto&& visit) {
  visit("gpu", value.gpu);
  visit("is_checked", value.is_checked);
  visit("us", value.us);
  visit("terms", value.terms);
  visit("cause", value.cause);
}

void fields(PerformanceReport& value, auto&& visit) {
  visit("setup", value.setup);
  visit("gpu", value.gpu);
  visit("pass_name", value.launch_name);
  visit("passes", value.launches);
  visit("grid", value.grid);
  visit("block", value.block);
  visit("registers", value.registers);
  visit("shared_bytes", value.shared_bytes);
  visit("occupancy", value.occupancy);
  visit("sampled_blocks", value.sampled_blocks);
  visit("cost", value.cost);
  visit("input_bytes", value.input_bytes);
  visit("arithmetic", value.arithmetic);
  visit("bytes", value.bytes);
  visit("ceilings", value.ceilings);
  visit("empty_launch_us", value.empty_launch_us);
  visit("estimate", value.estimate);
  visit("kernel_us", value.kernel_us);
}

void fields(History& value, auto&& visit) {
  visit("pins", value.pins);
  visit("traces", value.traces);
  visit("whys", value.reports);
  visit("sweeps", value.sweeps);
  visit("scalings", value.scalings);
}

void fields(LabKernel& value, auto&& visit) {
  visit("op", value.op);
  visit("text", value.text);
}

void fields(LabFile& value, auto&& visit) {
  visit("job", value.job);
  visit("transfer", value.transfer);
  visit("pattern", value.pattern);
  visit("pixels", value.pixels);
  visit("notebook", value.history);
  visit("editor", value.editor);
  visit("run", value.run);
  visit("arrays", value.arrays);
  visit("stages", value.stages);
  visit("selected_stage", value.selected_stage);
}

}  // namespace warpglass
