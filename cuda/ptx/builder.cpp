// A function's statements, labels and frame. operands.cpp has the rest of the builder.
#include "cuda/ptx/builder.hpp"

#include <ranges>

#include "core/base/text.hpp"
#include "cuda/ptx/machine_cost.hpp"
#include "cuda/ptx/vector_ops.hpp"

namespace warpglass::ptx {
namespace {

constexpr std::size_t most_local_bytes = 512U << 10U;

constexpr std::array decoders{decode_move,    decode_memory,     decode_control, decode_arithmetic,
                              decode_barrier, decode_collective, decode_matrix,  decode_texture};

void check_local_memory(const Function& function) {
  std::size_t bytes = 0;
  for (const auto* list : {&function.declarations, &function.parameters, &function.results}) {
    for (const Declaration& declared : *list) {
      if (declared.space <= StateSpace::local) bytes += std::min(declared.bytes, std::size_t{1} << 40U);
    }
  }
  if (bytes <= most_local_bytes + (1U << 16U)) return;
  throw Failure(
      Cause::invalid_launch,
      fmt::format("Each thread of {} needs {} of local memory, and CUDA allows 512 KiB. Use smaller arrays.",
                  printable(short_name(function.name)), bytes_text(bytes)))
      .on_line(function.line);
}

}  // namespace

Builder::Builder(Linker& linker, const Function& function, std::size_t routine)
    : linker_(&linker), function_(&function), routine_(routine) {
  check_local_memory(function);
  const DebugInfo& debug = linker.program->debug_info();
  if (const auto known = debug.find(function.name); known != debug.end()) variables_ = known->second;
  for (const SourceVariable& variable : variables_)
    named_registers_.insert(variable.registers.begin(), variable.registers.end());
  for (const auto* list : {&function.parameters, &function.results, &function.declarations}) {
    for (const Declaration& declared : *list) {
      declarations_[{declared.scope, declared.name}] = &declared;
      if (declared.space == StateSpace::local && declared.name.starts_with("__local_depot"))
        depot_ = &declared;
    }
  }
  for (const Statement& statement : function.statements) {
    if (!statement.label.empty()) labels_[{statement.scope, statement.label}] = {&statement, new_block()};
  }
}

// The caller puts the arguments after the two slots that every frame has, and finds the results after them.
void Builder::lay_out_parameters() {
  first_free_slot_ = WarpState::line_slot + 1;
  const auto place = [&](const std::vector<Declaration>& list) {
    for (const Declaration& declared : list) {
      Register& made = registers_[register_of(declared, declared.name)];
      made.pinned = true;
      made.slot =
          std::exchange(first_free_slot_, first_free_slot_ + static_cast<unsigned>((declared.bytes + 3) / 4));
    }
  };
  if (!function_->is_kernel) place(function_->parameters);
  linker_->kernel.routines[routine_].first_variable = first_free_slot_;
  place(function_->results);
}

std::size_t Builder::new_block() {
  blocks_.push_back({.position = statement_number()});
  return blocks_.size() - 1;
}

std::uint32_t Builder::statement_number() const {
  return linker_->kernel.routines[routine_].first_statement +
         static_cast<std::uint32_t>(statement_ != nullptr ? statement_ - function_->statements.data() : 0);
}

Op& Builder::emit(Run run, Effect effect, Value result, std::initializer_list<Value> sources) {
  DraftOp draft{{}, result, {}};
  std::ranges::copy(sources, draft.sources.begin());
  draft.op.run = run;
  draft.op.effect = effect;
  draft.op.line = statement_ != nullptr ? statement_->line : 0;
  draft.op.statement = statement_number();
  draft.op.is_glue = statement_ == nullptr || statement_->is_glue || statement_->opcode.empty();
  draft.op.starts_instruction = !std::exchange(statement_has_op_, true);
  if (statement_ != nullptr && draft.op.starts_instruction) note_machine_cost(*statement_, draft.op);
  return blocks_[current_].ops.emplace_back(draft).op;
}

Value Builder::compute(std::string_view opcode, Value result, std::initializer_list<Value> sources) {
  emit(vector_ops().by_opcode.at(opcode), opcode.starts_with("selp") ? Effect::select : Effect::compute,
       result, sources);
  return result;
}

void Builder::note_repeated_load() {
  constexpr std::size_t furthest = 64;
  std::vector<DraftOp>& ops = blocks_[current_].ops;
  const auto key = [](const DraftOp& load) {
    return std::tuple(load.op.run, load.op.ordering, load.sources[0].number, load.sources[0].constant,
                      load.op.immediate, load.op.form.mode, load.op.form.flags);
  };
  DraftOp& last = ops.back();
  for (const DraftOp& earlier :
       ops | std::views::reverse | std::views::drop(1) | std::views::take(furthest)) {
    const Effect effect = earlier.op.effect;
    if (effect == Effect::none || effect >= Effect::store || earlier.op.finish != nullptr ||
        (earlier.result.bytes != 0 && earlier.result.number == last.sources[0].number))
      return;
    last.op.repeats_load =
        last.op.repeats_load || (key(earlier) == key(last) && last.op.ordering == Ordering::plain);
  }
}

void Builder::branch(Value predicate, bool negated, std::size_t to) {
  emit(run_branch, Effect::branch, {}, {predicate}).form.flags = negated ? Form::negated : 0;
  const std::size_t next = new_block();
  BasicBlock& block = blocks_[std::exchange(current_, next)];
  block.taken = to;
  block.next = next;
  block.line = statement_->line;
}

void Builder::jump(std::size_t to) {
  // A line such as `break;` must still be seen to run, although the jump itself may come to nothing.
  const bool starts_line =
      statement_ != function_->statements.data() && statement_->opcode.starts_with("bra") &&
      !statement_->is_glue &&
      (blocks_[current_].ops.empty() || blocks_[current_].ops.back().op.line != statement_->line);
  if (starts_line && !variables_.empty()) emit(run_jump, Effect::none).immediate = 1;
  BasicBlock& block = blocks_[current_];
  block.next = to;
  block.jump_is_written = !std::exchange(statement_has_op_, true);
  block.line = statement_->line;
  end_block();
}

void Builder::decode_instruction(const Statement& statement) {
  Opcode opcode(statement);
  const std::size_t block = current_;
  const std::size_t ops_before = blocks_[block].ops.size();
  try {
    require(std::ranges::any_of(decoders, [&](auto decoder) { return decoder(*this, opcode); }) &&
            opcode.understood());
  } catch (const Unsupported&) {
    current_ = block;
    blocks_[block].ops.resize(ops_before);
    blocks_[block].taken = blocks_[block].next = std::nullopt;
    std::vector<std::string>& missing = linker_->kernel.missing;
    emit(run_missing, Effect::none).immediate = std::ssize(missing);
    // All that a move can lack is a special register.
    const bool is_move = statement.opcode.starts_with("mov.") && statement.arguments.size() == 2 &&
                         !statement.arguments[1].name.empty();
    missing.push_back(is_move ? "the register " + printable(statement.arguments[1].name.substr(0, 100))
                              : "the instruction " + printable(statement.opcode.substr(0, 100)));
    end_block();
  }
}

void Builder::decode(const Statement& statement) {
  statement_ = &statement;
  statement_has_op_ = statement.opcode.empty();
  if (statement.opcode.empty()) {
    const std::size_t block = labels_.at({statement.scope, statement.label}).second;
    jump(block);
    // A label that is given twice cannot lead anywhere sensible.
    if (labels_.at({statement.scope, statement.label}).first == &statement) current_ = block;
    blocks_[current_].position = statement_number();
    return;
  }
  if (!statement.guard) {
    decode_instruction(statement);
    return;
  }
  try {
    const Value predicate = read({.name = statement.guard->name}, Type::pred);
    if ((statement.opcode == "bra" || statement.opcode == "bra.uni") && statement.arguments.size() == 1) {
      branch(predicate, statement.guard->negated, block_of(statement.arguments[0]));
      return;
    }
    // The other lanes go round it.
    const std::size_t after = new_block();
    branch(predicate, !statement.guard->negated, after);
    decode_instruction(statement);
    jump(after);
    current_ = after;
  } catch (const Unsupported&) {
    decode_instruction({"@" + std::string(statement.guard->name) + " " + statement.opcode});
  }
}

void Builder::append_ops(const std::vector<std::size_t>& order, Routine& routine) {
  std::vector<Op>& ops = linker_->kernel.ops;
  const auto operand = [&](Value value) -> Operand {
    if (value.bytes == 0) return {};
    const unsigned slot = (value.constant ? value.number : *registers_[value.number].slot) + value.offset / 4;
    if (!value.constant)
      routine.slots_with_arguments = std::max(routine.slots_with_arguments, slot + (value.bytes + 3) / 4);
    return {slot, static_cast<std::uint8_t>(value.bytes), static_cast<std::uint8_t>(value.offset % 4),
            value.constant};
  };
  std::vector<std::size_t> starts(blocks_.size());
  std::vector<std::pair<std::size_t, std::size_t>> jumps;  // an instruction, and the block that it goes to
  for (std::size_t place = 0; place < order.size(); ++place) {
    BasicBlock& block = blocks_[order[place]];
    const std::size_t following = place + 1 < order.size() ? order[place + 1] : blocks_.size();
    starts[order[place]] = ops.size();
    for (DraftOp& draft : block.ops) {
      draft.op.result = operand(draft.result);
      std::ranges::transform(draft.sources, draft.op.sources.begin(), operand);
      ops.push_back(draft.op);
    }
    if (block.taken && block.taken == following) {
      std::swap(block.taken, block.next);
      ops.back().form.flags ^= Form::negated;
    }
    if (block.taken) jumps.emplace_back(ops.size() - 1, *block.taken);
    if (!block.next || (block.next == following && !block.closes_loop)) continue;
    jumps.emplace_back(ops.size(), *block.next);
    Op& jump = ops.emplace_back();
    jump.run = block.closes_loop ? run_loop : run_jump;
    jump.line = block.line;
    jump.statement = routine.first_statement;
    jump.is_glue = true;
    jump.issue_quarters = block.jump_is_written ? 2 : 0;
    jump.starts_instruction = block.jump_is_written;
  }
  for (const auto& [op, block] : jumps) ops[op].immediate = static_cast<std::int64_t>(starts[block] - op);
}

void Builder::build() {
  Routine& routine = linker_->kernel.routines[routine_];
  routine.line = function_->line;
  routine.first_statement = routine_ == 0 ? 0 : linker_->kernel.routines[routine_ - 1].end_statement;
  routine.end_statement =
      routine.first_statement + static_cast<std::uint32_t>(function_->statements.size()) + 1;
  lay_out_parameters();
  for (const Statement& statement : function_->statements) decode(statement);
  statement_has_op_ = true;
  emit(run_return, Effect::none);
  const std::vector<std::size_t> order = order_blocks(blocks_);
  Kernel& kernel = linker_->kernel;
  registers_[0].slot = 0;
  assign_slots(registers_, blocks_, order, first_free_slot_, routine);
  registers_[0].slot = routine.slots;
  routine.slots_with_arguments = routine.slots + WarpState::line_slot + 1;
  routine.first_op = kernel.ops.size();
  append_ops(order, routine);
  name_variables(routine);
  for (const auto& [declared, array] : local_arrays_)
    kernel.local_arrays[array.number].place += 4 * std::size_t{*registers_[array.in_register].slot};
}

}  // namespace warpglass::ptx
