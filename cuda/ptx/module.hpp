// A PTX file, as it is written. All views point into the text that it was parsed from.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/source_map.hpp"
#include "cuda/ptx/types.hpp"

namespace warpglass::ptx {

struct Argument {  // NOLINT(misc-no-recursion): lists are copied with their items
  enum class Kind : std::uint8_t {
    name,  // with `value` added
    integer,
    single,  // `value` has a float's bits
    real,    // `value` has a double's bits
    address,
    list,  // {a, b}, (a, b) or a|b
  };

  Kind kind = Kind::name;
  bool negated = false;
  std::string_view name{};
  std::uint64_t value = 0;
  std::vector<Argument> items{};
};

// An instruction, or a label, which has no opcode.
struct Statement {
  std::string opcode{};
  std::string_view label{};
  std::optional<Argument> guard{};
  std::vector<Argument> arguments{};
  unsigned scope = 0;
  int line = 0;                 // of the user's file
  bool is_from_header = false;  // so its line is only the last that was the user's
  bool is_glue = false;         // as in Instruction
  std::string_view word{};      // the first of it, which tells its place in the text
};

// Some bytes of an address, within initial contents.
struct Reference {
  std::size_t offset;
  std::string_view symbol;
  std::uint64_t addend;
  unsigned bytes;
  unsigned shift;
};

struct Contents {
  std::vector<std::uint8_t> bytes;
  std::vector<Reference> references;  // in order
};

enum class StateSpace : std::uint8_t { reg, param, local, shared, constant, global };

struct Declaration {
  std::string_view name{};
  StateSpace space = StateSpace::reg;
  Type type = Type::none;
  std::size_t bytes = 0;  // zero for an array of no given size
  std::size_t alignment = 1;
  std::size_t numbered = 0;  // %r<5> declares %r0 to %r4
  unsigned scope = 0;
  Contents initial{};
};

struct Function {
  std::string_view name{};
  bool is_kernel = false;
  bool is_defined = false;
  int line = 0;
  unsigned most_threads = 0;  // from __launch_bounds__; zero for none
  std::vector<Declaration> results{};
  std::vector<Declaration> parameters{};
  std::vector<Declaration> declarations{};
  std::vector<Statement> statements{};
  std::vector<unsigned> outer_scope{0};  // of each scope; 0 is the function's own
};

struct Module {
  int architecture = 0;  // 90 for sm_90
  std::vector<Declaration> variables;
  std::map<std::string_view, Function> functions;
  std::map<std::string_view, Contents> sections;
};

// Fails on text that is not PTX.
Module parse(std::string_view text, const SourceMap& sources);

// A literal's bits as a value of the type.
std::uint64_t literal_as(const Argument& literal, Type type);

}  // namespace warpglass::ptx
