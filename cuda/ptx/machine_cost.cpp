#include "cuda/ptx/machine_cost.hpp"

#include "core/base/text.hpp"

namespace warpglass::ptx {
namespace {

// Fewer than one instruction means that it is often merged into a neighbour.
struct MachineCost {
  Pipe pipe;
  double instructions;
};

class CostLookup {
 public:
  explicit CostLookup(const Statement& statement)
      : statement_(&statement),
        opcode_(statement.opcode),
        mnemonic_(opcode_.substr(0, opcode_.find('.'))),
        wide_(has("64")) {}

  [[nodiscard]] MachineCost cost() const {
    if (is("cvta ret exit") || has(".param")) return {Pipe::none, is("ret exit") ? 1.0 : 0.0};
    if (is("mov")) return {Pipe::none, reads_thread_index() ? 1 : 0.25};
    if (is("ld ldu st atom red cp tex shfl bar barrier bra call vote membar fence ldmatrix"))
      return {Pipe::none, 1};
    if (is("mma wmma")) return {has(".load") || has(".store") ? Pipe::none : Pipe::tensor, 2};
    if (is("cvt")) return conversion();
    if (has(".pred")) return {Pipe::integer, 0.25};
    if (is("selp")) return {Pipe::integer, wide_ ? 2.0 : 1.0};
    if (has(".f64")) return {Pipe::double_precision, is("div rcp sqrt rsqrt") ? 10.0 : 1.0};
    return has(".f32") || has("f16") ? of_floats() : of_integers();
  }

  [[nodiscard]] bool compares_integers() const { return is("setp") && !has(".f") && !has(".bf"); }

 private:
  [[nodiscard]] bool is(std::string_view mnemonics) const { return is_listed(mnemonics, mnemonic_); }
  [[nodiscard]] bool has(std::string_view part) const { return opcode_.find(part) != std::string_view::npos; }
  [[nodiscard]] bool reads_thread_index() const {
    return statement_->arguments.size() == 2 &&
           statement_->arguments[1].name.find("id") != std::string_view::npos;
  }
  [[nodiscard]] bool last_is_constant() const {
    return !statement_->arguments.empty() && statement_->arguments.back().kind == Argument::Kind::integer;
  }

  [[nodiscard]] MachineCost conversion() const {
    if (!has(".f") && !has(".bf")) return {Pipe::integer, 0.25};
    // An integer is first taken out of its word, if it is narrower.
    if ((has(".f32.s") || has(".f32.u")) && !has(".sat") && !wide_)
      return {Pipe::integer, opcode_.ends_with("32") ? 1.0 : 1.5};
    return {has("f16") || has(".sat.f32.f32") ? Pipe::integer : Pipe::special, 1};
  }

  [[nodiscard]] MachineCost of_floats() const {
    if (is("div rcp sqrt rsqrt ex2 lg2 sin cos tanh"))
      return {Pipe::special, has(".approx") || has(".full") ? 2.5 : 9};
    if (is("neg abs")) return {Pipe::none, 0.25};
    return {is("add sub mul fma mad") ? Pipe::single : Pipe::integer, 1};
  }

  [[nodiscard]] MachineCost of_integers() const {
    if (is("div rem")) {
      if (last_is_constant()) return {Pipe::integer_multiply, 4};
      return {Pipe::special, wide_ ? 30.0 : 18.0};
    }
    if (is("mul mad mul24 mad24 dp4a dp2a")) return {Pipe::integer_multiply, wide_ ? 3.0 : 1.0};
    if (is("popc clz brev bfind")) return {Pipe::special, 1};
    if (mnemonic_.starts_with('v')) return {Pipe::integer, 6};
    // Either unit can add and shift left, so these go to whichever is free.
    if (is("add sub shl")) return {Pipe::none, wide_ ? 1 : 0.75};
    if (is("and or xor not")) return {Pipe::integer, wide_ ? 1.5 : 0.75};
    return {Pipe::integer, wide_ ? 2.0 : 1.0};
  }

  const Statement* statement_;
  std::string_view opcode_;
  std::string_view mnemonic_;
  bool wide_;
};

}  // namespace

void note_machine_cost(const Statement& statement, Instruction& instruction) {
  const CostLookup lookup(statement);
  const MachineCost cost = lookup.cost();
  instruction.pipe = cost.pipe;
  instruction.issue_quarters = static_cast<std::uint8_t>(4 * cost.instructions);
  instruction.compares_integers = lookup.compares_integers() && !statement.guard;
}

}  // namespace warpglass::ptx
