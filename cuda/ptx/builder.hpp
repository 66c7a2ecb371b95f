// Turns PTX's instructions into the interpreter's.
#pragma once

#include <set>
#include <span>

#include "cuda/ptx/draft.hpp"
#include "cuda/ptx/opcode.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::ptx {

Kernel decode_kernel(const Program& program, const Function& function);

// What the functions of one kernel have in common.
class Linker {
 public:
  Linker(const Program& of, const Function& entry);

  const Program* program;
  Kernel kernel;

  Value constant(std::uint64_t bits, unsigned bytes);
  Value shared_address(const Declaration& array, std::uint64_t offset, unsigned bytes);
  Value reserved_shared_address();
  // Its number among the routines. It will be decoded.
  std::size_t routine_of(const Function& function);
  void note_call(std::size_t caller, std::optional<std::size_t> callee);
  Kernel link() &&;

 private:
  [[nodiscard]] std::size_t stack_slots() const;
  [[nodiscard]] const Symbol* symbol_of(const Declaration& array) const;

  std::vector<const Function*> functions_;
  std::map<const Function*, std::size_t> routines_;
  std::map<std::uint64_t, unsigned> constants_;
  std::map<const Declaration*, std::size_t> shared_arrays_;
  std::vector<std::pair<unsigned, std::size_t>>
      shared_constants_;  // a slot, and the array that it points into
  std::set<std::pair<std::size_t, std::size_t>> calls_;
  bool calls_indirectly_ = false;
};

// An address as an instruction gives it.
struct Address {
  Value base;
  std::int64_t offset = 0;
  bool in_shared = false;
};

// Decodes one function.
class Builder {
 public:
  Builder(Linker& linker, const Function& function, std::size_t routine);

  // Adds it to the kernel.
  void build();

  [[nodiscard]] Linker& linker() const { return *linker_; }
  [[nodiscard]] const Function& function() const { return *function_; }
  [[nodiscard]] std::size_t routine() const { return routine_; }

  Value constant(std::uint64_t bits, unsigned bytes = 4) { return linker_->constant(bits, bytes); }
  Value temporary(unsigned bytes);
  Value carry_flag();
  // The bytes of the type. Any above them in the slot may hold anything.
  Value read(const Argument& argument, Type type);
  // A register, with at least `bytes` bytes.
  Value target(const Argument& argument, unsigned bytes);
  // The elements of a list one after another, as memory holds them.
  Value packed(const Argument& list, Type type);
  void unpack(const Argument& list, Type type, Value from);
  Address address(const Argument& argument, bool in_shared);
  // The bytes of a parameter, or of local memory, if the address names them outright.
  std::optional<Value> in_frame(const Argument& address, unsigned bytes);
  // A parameter or a register that is passed to a function, or gets its result.
  Value passed(const Argument& argument);
  // Bytes of the next frame, which a call fills and reads.
  [[nodiscard]] static Value next_frame(unsigned slot, unsigned bytes) {
    return {0, 4 * slot, bytes, false, true};
  }
  // Whether the argument is %SP or %SPL, which stand for the function's local memory.
  [[nodiscard]] bool is_frame_pointer(const Argument& argument) const;
  Value address_in_frame(std::uint64_t offset);
  [[nodiscard]] bool is_predicate(const Argument& argument) const;

  Op& emit(Run run, Effect effect, Value result = {}, std::initializer_list<Value> sources = {});
  // One of VectorOps::by_opcode. It returns the result.
  Value compute(std::string_view opcode, Value result, std::initializer_list<Value> sources);
  // Marks the load that was emitted last, if one just before it has loaded the same bytes.
  void note_repeated_load();
  void assign(Value to, Value from, bool is_signed = false);
  Value widened(Value value, bool is_signed);

  std::size_t block_of(const Argument& label);
  [[nodiscard]] const std::vector<Argument>& targets_of(const Argument& label) const;
  void branch(Value predicate, bool negated, std::size_t to);
  void jump(std::size_t to);
  // After an instruction that nothing follows.
  void end_block() { current_ = new_block(); }

 private:
  using Name = std::pair<unsigned, std::string_view>;  // with its scope

  struct LocalArray {
    std::size_t number;  // among the kernel's
    unsigned in_register;
  };

  template <class Entry>
  const Entry* look_up(const std::map<Name, Entry>& table, std::string_view name) const;
  [[nodiscard]] const Declaration* declaration_of(std::string_view name) const;
  unsigned register_of(const Declaration& declared, std::string_view name);
  Value address_of(const Argument& symbol, unsigned bytes);
  Value local_address(const Declaration& declared, std::uint64_t offset);
  std::size_t new_block();
  [[nodiscard]] std::uint32_t statement_number() const;
  void lay_out_parameters();
  void decode(const Statement& statement);
  void decode_instruction(const Statement& statement);
  [[nodiscard]] std::uint32_t statement_at(std::string_view label, std::uint32_t otherwise) const;
  void name_variables(Frame& frame) const;
  void append_ops(const std::vector<std::size_t>& order, Routine& routine);

  Linker* linker_;
  const Function* function_;
  std::size_t routine_;
  std::span<const SourceVariable> variables_;
  std::set<std::string_view> named_registers_;
  std::map<Name, const Declaration*> declarations_;
  std::map<Name, std::pair<const Statement*, std::size_t>> labels_;  // and their blocks
  std::map<Name, unsigned> register_numbers_;
  const Declaration* depot_ = nullptr;          // where the compiler keeps the function's arrays
  std::vector<Register> registers_{{0, true}};  // number 0 is the next frame
  std::optional<Value> carry_;
  std::map<std::pair<const Declaration*, std::size_t>, LocalArray> local_arrays_;
  std::vector<BasicBlock> blocks_{1};
  std::size_t current_ = 0;
  unsigned first_free_slot_ = 0;
  const Statement* statement_ = nullptr;
  bool statement_has_op_ = false;
};

// Each returns whether the instruction is of its kind. They are defined in instructions/.
bool decode_arithmetic(Builder& builder, Opcode& opcode);
bool decode_collective(Builder& builder, Opcode& opcode);
bool decode_barrier(Builder& builder, Opcode& opcode);
bool decode_control(Builder& builder, Opcode& opcode);
bool decode_matrix(Builder& builder, Opcode& opcode);
bool decode_memory(Builder& builder, Opcode& opcode);
bool decode_move(Builder& builder, Opcode& opcode);
bool decode_texture(Builder& builder, Opcode& opcode);
// A call of printf, assert, malloc or a mathematical function. Returns whether it is one.
bool decode_library_call(Builder& builder, std::string_view name, Value result,
                         const std::vector<Value>& arguments);
// Nothing unless it is the name of a special register. An index or a shape goes to `into`, if that is a word.
std::optional<Value> read_special_register(Builder& builder, std::string_view name, Value into = {});

const Op* run_branch(Warp& warp, const Op* op);
const Op* run_jump(Warp& warp, const Op* op);
const Op* run_loop(Warp& warp, const Op* op);
const Op* run_return(Warp& warp, const Op* op);
const Op* run_missing(Warp& warp, const Op* op);
const Op* run_local_address(Warp& warp, const Op* op);

}  // namespace warpglass::ptx
