// The keys under which a lab file keeps a program's run. Like those of fields.hpp, they stay as they are.
#pragma once

#include "core/documents/labs/archive.hpp"
#include "core/model/capture.hpp"

namespace warpglass {

template <>
inline constexpr bool store::stored_raw<Occurrence> = true;
template <>
inline constexpr bool store::stored_raw<PixelRun> = true;

constexpr auto names_of(MemoryKind /*tag*/) { return std::array{"device", "pinned", "managed", "variable"}; }
constexpr auto names_of(CapturedStep::Kind /*tag*/) {
  return std::array{"allocation", "release", "copy", "fill", "launch", "library", "wait"};
}

void fields(CapturedBuffer& value, auto&& visit) {
  visit("name", value.name);
  visit("bytes", value.bytes);
  visit("kind", value.kind);
  visit("line", value.line);
  visit("type", value.type);
  visit("columns", value.columns);
}

void fields(SavedBuffer& value, auto&& visit) {
  visit("buffer", value.buffer);
  visit("address", value.address);
  visit("before", value.before);
  visit("after", value.after);
  visit("is_argument", value.is_argument);
}

void fields(SavedLaunch& value, auto&& visit) {
  visit("repeat", value.repeat);
  visit("symbol", value.symbol);
  visit("grid", value.grid);
  visit("block", value.block);
  visit("shared_bytes", value.shared_bytes);
  visit("arguments", value.arguments);
  visit("textures", value.textures);
  visit("buffers", value.buffers);
}

void fields(CapturedStep& value, auto&& visit) {
  visit("kind", value.kind);
  visit("name", value.name);
  visit("line", value.line);
  visit("stream", value.stream);
  visit("buffers", value.buffers);
  visit("bytes", value.bytes);
  visit("grid", value.grid);
  visit("block", value.block);
  visit("repeats", value.repeats);
  visit("gpu_us", value.gpu_us);
  visit("saved", value.saved);
  visit("file", value.file);
}

void fields(Race::Side& value, auto&& visit) {
  visit("line", value.line);
  visit("block", value.block);
  visit("thread", value.thread);
}

void fields(Race& value, auto&& visit) {
  visit("sides", value.sides);
  visit("offset", value.offset);
}

void fields(Finding& value, auto&& visit) {
  visit("kind", value.kind);
  visit("message", value.message);
  visit("line", value.line);
  visit("count", value.count);
  visit("block_index", value.block_index);
  visit("thread_index", value.thread_index);
  visit("size", value.size);
  visit("marks", value.marks);
  visit("topic", value.topic);
  visit("column", value.column);
  visit("kernel", value.kernel);
  visit("race", value.race);
  visit("file", value.file);
}

void fields(Marks& value, auto&& visit) {
  visit("cell", value.cell);
  visit("runs", value.runs);
}

void fields(Capture& value, auto&& visit) {
  visit("buffers", value.buffers);
  visit("steps", value.steps);
  visit("occurrences", value.occurrences);
  visit("contents", value.contents);
  visit("launches", value.launches);
  visit("findings", value.findings);
  visit("notes", value.notes);
  visit("prints", value.prints);
  visit("errors", value.errors);
  visit("exit_status", value.exit_status);
  visit("complete", value.complete);
  visit("device", value.device);
  visit("activity", value.activity);
}

}  // namespace warpglass
