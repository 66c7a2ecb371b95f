// What a program's text says about its calls and its buffers.
#pragma once

#include <map>
#include <span>

#include "core/model/capture.hpp"

namespace warpglass::capture {

class HostSource {
 public:
  explicit HostSource(std::string_view text);
  HostSource(const HostSource&) = delete;
  HostSource& operator=(const HostSource&) = delete;
  ~HostSource() = default;

  // Gives it a name, a line and perhaps a type. `lines` are those of the calls that allocate it, the
  // innermost first.
  void describe(CapturedBuffer& buffer, std::span<const int> lines);
  // Of a __device__ or __constant__ one.
  [[nodiscard]] std::optional<ValueType> type_of_variable(std::string_view name) const;
  // Whether the call is a statement of its own.
  [[nodiscard]] bool ignores_result(int line, std::string_view function) const;

 private:
  // The whole of the one that the line is part of.
  [[nodiscard]] std::string_view statement_at(int line) const;
  [[nodiscard]] std::optional<ValueType> declared_type(std::string_view name, int line) const;

  std::string code_;
  std::vector<std::size_t> line_starts_;
  std::map<int, std::size_t> allocations_by_line_;
};

// How many elements a row has, by a launch's shape and its integer arguments; zero if they do not tell.
std::size_t likely_columns(std::size_t elements, const Launch& launch, std::span<const std::size_t> integers);

}  // namespace warpglass::capture
