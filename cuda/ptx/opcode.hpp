#pragma once

#include <algorithm>
#include <exception>

#include "cuda/ptx/kernel.hpp"
#include "cuda/ptx/module.hpp"

namespace warpglass::ptx {

// Thrown while decoding an instruction that the interpreter lacks, or that is not valid.
struct Unsupported : std::exception {};

inline void require(bool condition) {
  if (!condition) throw Unsupported();
}

// An instruction whose modifiers are taken off one by one. One that is left over is not understood.
class Opcode {
 public:
  explicit Opcode(const Statement& statement);

  std::string_view mnemonic;

  bool take(std::string_view modifier);
  // The place in the list of the first that it has.
  std::optional<std::uint8_t> take_one_of(std::initializer_list<std::string_view> modifiers);
  void drop(std::initializer_list<std::string_view> modifiers);
  // The rest of the first modifier that starts so; empty if there is none.
  std::string_view take_starting(std::string_view start);
  Type take_type();
  // Up to three types, the rounding, and all flags.
  Form take_form();
  [[nodiscard]] bool understood() const { return modifiers_.empty(); }

  [[nodiscard]] std::size_t size() const { return arguments_->size(); }
  [[nodiscard]] const Argument& operator[](std::size_t i) const {
    require(i < size());
    return (*arguments_)[i];
  }

 private:
  std::vector<std::string_view> modifiers_;
  const std::vector<Argument>* arguments_;
};

}  // namespace warpglass::ptx
