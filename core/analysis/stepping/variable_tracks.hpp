#pragma once

#include <map>

#include "core/model/step_record.hpp"

namespace warpglass {

// The tracks of a function's variables, for its calls at one depth of the stack.
class VariableTracks {
 public:
  struct Place {
    unsigned byte;  // in the frame, or among the constants
    unsigned bytes;
    std::uint32_t track;
    const LocalSymbol* local;
  };

  // Adds them to the record.
  VariableTracks(const Frame& function, StepRecord& record);

  [[nodiscard]] const Frame& function() const { return *function_; }
  [[nodiscard]] bool holds(const Instruction& instruction) const {
    return instruction.statement >= function_->first_statement &&
           instruction.statement < function_->end_statement;
  }
  // In order of their bytes.
  [[nodiscard]] const std::vector<Place>& places() const { return places_; }
  [[nodiscard]] const std::vector<Place>& parameters() const { return parameters_; }
  [[nodiscard]] std::span<const Place> overlapping(std::size_t byte, std::size_t bytes) const;
  // Whether it may only carry the track's value from one of its registers to another, as the compiler does
  // where branches join.
  [[nodiscard]] bool may_only_move(const Instruction& instruction, std::uint32_t track) const;
  // The number, in the record, of the list of tracks that are in scope there.
  std::uint32_t scope_at(const Instruction& instruction, StepRecord& record);

 private:
  const Frame* function_;
  std::uint32_t first_track_;
  std::vector<std::string> names_;  // of the function's symbols
  std::vector<Place> places_;
  std::vector<Place> parameters_;
  std::map<std::uint32_t, std::uint32_t> scope_of_statement_;
  std::map<std::vector<std::uint32_t>, std::uint32_t> scopes_;
};

}  // namespace warpglass
