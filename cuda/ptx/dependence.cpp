#include "cuda/ptx/dependence.hpp"

namespace warpglass::ptx {
namespace {

// A bit for each eight bytes of the parameters, and the top one for any other memory.
using Pointers = std::uint64_t;
constexpr Pointers other_memory = Pointers{1} << 63U;

struct Origins {
  Pointers made_from = 0;
  Pointers loaded_through = 0;

  void add(const Origins& more) {
    made_from |= more.made_from;
    loaded_through |= more.loaded_through;
  }
  bool operator==(const Origins&) const = default;
};

class Analysis {
 public:
  explicit Analysis(const Kernel& kernel) : kernel_(&kernel), slots_(kernel.stack_slots) {}

  Pointers run() {
    // A loop carries values back, so it goes on until nothing more is learnt.
    for (std::vector<Origins> before; before != slots_;) {
      before = slots_;
      for (const Op& op : kernel_->ops) follow(op);
    }
    return steering_;
  }

 private:
  [[nodiscard]] Origins origins_of(Operand operand) const {
    Origins all;
    for (unsigned slot = operand.slot; slot < operand.slot + operand.slots(); ++slot) {
      if (!operand.constant) all.add(slots_[slot]);
      if (operand.constant && operand.bytes == 8 && 4 * slot < kernel_->parameter_bytes)
        all.made_from |= Pointers{1} << slot / 2;
    }
    return all;
  }

  void follow(const Op& op) {
    Origins result;
    for (const Operand source : op.sources) result.add(origins_of(source));
    const Origins first = origins_of(op.sources[0]);
    if (op.effect >= Effect::load && op.effect <= Effect::branch) steering_ |= first.loaded_through;
    if (op.effect == Effect::load || op.effect == Effect::atomic)
      result = {op.result.bytes >= 8 ? other_memory : 0,
                first.made_from != 0 && !op.form.has(Form::in_shared) ? first.made_from : other_memory};
    for (unsigned slot = op.result.slot; slot < op.result.slot + op.result.slots(); ++slot) {
      // The slots after the variables are lent out within one basic block, so a write replaces what they
      // held.
      if (slot >= kernel_->routines[0].end_of_variables && op.result.first_byte == 0) slots_[slot] = {};
      slots_[slot].add(result);
    }
  }

  const Kernel* kernel_;
  std::vector<Origins> slots_;
  Pointers steering_ = 0;
};

}  // namespace

std::optional<std::vector<std::size_t>> pointers_that_steer(const Kernel& kernel) {
  if (kernel.routines.size() != 1 || kernel.parameter_bytes > std::size_t{8} * 63 ||
      !kernel.local_arrays.empty())
    return std::nullopt;
  const Pointers steering = Analysis(kernel).run();
  if ((steering & other_memory) != 0) return std::nullopt;
  std::vector<std::size_t> places;
  for (Pointers left = steering; left != 0; left &= left - 1)
    places.push_back(8 * static_cast<std::size_t>(std::countr_zero(left)));
  return places;
}

}  // namespace warpglass::ptx
