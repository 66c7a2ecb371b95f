// What a debug build says of a function's variables.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/buffer_view.hpp"

namespace warpglass {

// One number within a value.
struct Field {
  enum class Kind : std::uint8_t { number, boolean, pointer };

  std::string path{};  // ".x" or "[2]"; empty for the value itself
  unsigned offset = 0;
  ValueType type = ValueType::uint32;
  Kind kind = Kind::number;
};

struct DataType {
  static constexpr std::size_t most_fields = 64;

  std::size_t bytes = 0;
  std::vector<Field> fields{};
  bool has_more_fields = false;
};

struct Symbol {
  std::string name{};  // empty for a bool whose name is only in the source
  int line = 0;
  DataType type{};
  DataType element{};       // of an array, or what a pointer points to
  std::size_t columns = 0;  // the last dimension of an array that has several
};

// A variable of one function.
struct LocalSymbol {
  const Symbol* symbol = nullptr;
  // Its scope, as in Instruction::statement.
  std::uint32_t first_statement = 0;
  std::uint32_t end_statement = 0;
  // Bytes of the frame. It has the value of whichever of these was written last.
  std::vector<unsigned> places{};
  bool is_parameter = false;  // of the kernel; its one place is among the constants
};

}  // namespace warpglass
