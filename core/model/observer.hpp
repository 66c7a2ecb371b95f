// What the interpreter reports of a launch. Each event is about a whole warp.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "core/base/geometry.hpp"
#include "core/model/symbols.hpp"

namespace warpglass {

// The first four hold global memory. `variable` is a __device__ variable.
enum class Space : std::uint8_t { input, output, scratch, variable, shared, constant, local, parameter };
enum class Use : std::uint8_t { read, write, atomic };

constexpr bool is_global(Space space) { return space <= Space::variable; }

// A bit for each lane.
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~0U;

constexpr unsigned first_lane(LaneMask lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return (lanes >> lane & 1U) != 0; }

template <class Visit>
void for_lanes(LaneMask lanes, Visit&& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

// One 32-bit word of each lane. A warp's registers and local memory are a stack of slots, and a wider value
// takes several in a row.
struct alignas(64) Slot {
  std::uint32_t lane[warp_size];
};

struct Operand {
  std::uint32_t slot = 0;  // in the function's frame, or among the constants
  std::uint8_t bytes = 0;  // zero if there is no such operand
  std::uint8_t first_byte = 0;
  bool constant = false;

  [[nodiscard]] unsigned slots() const { return (bytes + 3U) / 4; }
};

enum class Effect : std::uint8_t {
  none,
  compute,
  compute_double,
  divide,     // integers; the second source is the divisor
  pick_bits,  // the result may depend on only some of a source's bytes
  move,       // byte for byte; any further bytes of the result are filled in
  select,     // the first source where the third is true, and else the second
  shuffle,
  // For these three, the first source is the address and the second is the value.
  load,
  store,
  atomic,
  print,  // its accesses read the values that it prints
  branch,
  fence,
  commit_copies,  // cp.async
};

// How an access takes part in synchronising.
enum class Ordering : std::uint8_t {
  plain,
  is_volatile,
  relaxed,
  compare_and_swap,
  exchange,
  asynchronous,  // the store of a cp.async
};

// The unit of an SM that carries out an instruction.
enum class Pipe : std::uint8_t { none, integer, integer_multiply, single, double_precision, special, tensor };

// One step of the interpreter. A PTX instruction takes one or several.
struct Instruction {
  Operand result{};
  std::array<Operand, 4> sources{};
  int line = 0;                 // of the user's file; zero in a function from a header
  std::uint32_t statement = 0;  // of the PTX, counted through all of the kernel's functions
  Effect effect = Effect::none;
  Ordering ordering = Ordering::plain;
  // These two are of the whole PTX instruction, and are set where it starts.
  Pipe pipe = Pipe::none;
  std::uint8_t issue_quarters = 0;  // four times the machine instructions that it usually becomes
  bool starts_instruction : 1 = false;
  bool touches_local_memory : 1 = false;  // at a fixed place, which makes it a move
  bool repeats_load : 1 = false;          // so a GPU's assembler leaves it out
  bool compares_integers : 1 = false;
  bool is_glue : 1 = false;      // the compiler's own move or jump, which is part of no line
  std::uint16_t arithmetic = 0;  // operations for each lane
};

// A buffer or an array.
struct Region {
  Space space = Space::scratch;
  std::string name{};  // empty for dynamic shared memory, and for anything else that has none
  std::size_t bytes = 0;
  unsigned id = 0;                 // tells the regions of global memory apart
  const Symbol* symbol = nullptr;  // of a shared array, in a debug build
};

// A function's part of the stack.
struct Frame {
  struct Variable {
    unsigned first_byte;
    unsigned bytes;
    std::string name;
    bool in_memory;
  };

  // The slots that are unset as the function starts.
  unsigned first_variable = 0;
  unsigned end_of_variables = 0;
  unsigned slots = 0;
  std::vector<Variable> variables{};  // those that the debug information names
  int line = 0;                       // zero for a function from a header
  std::uint32_t first_statement = 0;
  std::uint32_t end_statement = 0;
  std::vector<LocalSymbol> symbols{};
};

struct BlockState {
  std::size_t number = 0;
  // Blocks that wait for each other take turns. This is small, and differs between blocks that have not
  // ended.
  unsigned resident = 0;
  unsigned warps = 0;
  std::size_t shared_bytes = 0;
  std::size_t stack_slots = 0;  // of each warp
  double steps = 0;             // instructions so far, in all warps
  double most_steps_in_warp = 0;
  // The region that an address belongs to, which may be null, and the offset in it.
  std::function<std::pair<const Region*, std::int64_t>(std::uint64_t)> locate;
};

struct WarpState {
  // A call leaves these at the start of the new frame.
  static constexpr unsigned return_slot = 0;
  static constexpr unsigned line_slot = 1;

  std::array<Slot*, 2> banks{};  // the frame and the constants
  LaneMask active = 0;
  unsigned frame = 0;  // its first slot in the stack
  unsigned index = 0;
  const BlockState* block = nullptr;

  [[nodiscard]] Slot* at(Operand operand) const { return banks[operand.constant] + operand.slot; }
  // Up to eight bytes of it.
  [[nodiscard]] std::uint64_t value(Operand operand, unsigned lane) const {
    const Slot* slots = at(operand);
    if (operand.bytes > 4) return slots[0].lane[lane] | std::uint64_t{slots[1].lane[lane]} << 32U;
    return slots[0].lane[lane] >> 8U * operand.first_byte & ((std::uint64_t{1} << 8U * operand.bytes) - 1);
  }
  // In a function from a header, it is the line of the call.
  [[nodiscard]] int line_of(const Instruction& instruction) const {
    return instruction.line != 0 ? instruction.line
                                 : static_cast<int>(banks[0][line_slot].lane[first_lane(active)]);
  }
};

// The lanes of one instruction that touch one region. It is reported before it is made.
struct Access {
  const Region* region = nullptr;
  Use use = Use::read;
  unsigned bytes = 0;  // for each lane
  LaneMask lanes = 0;
  bool outside = false;  // the region is only the nearest, and there is one lane
  std::int64_t origin = 0;
  const Slot* offsets = nullptr;    // from the origin
  std::size_t place = 0;            // of the region, in a block's shared memory or in a thread's stack
  const std::byte* data = nullptr;  // of the region; null for local memory

  [[nodiscard]] std::int64_t offset(unsigned lane) const { return origin + offsets->lane[lane]; }
};

// What ends a launch on a GPU too.
struct Fault {
  enum class Kind : std::uint8_t { no_such_memory, misaligned, read_only };
  Kind kind;
  unsigned lane;
  Use use;
  std::uint64_t address;
  const Region* region = nullptr;
};

// The first access outside its region, by blocks that ran with no observer.
struct Stray {
  Region region;
  Use use;
  std::int64_t offset;
  int line;
  std::size_t block;
  unsigned thread;
};

// Gets the events of the blocks that one host thread runs. It may throw, to end the launch.
class Observer {
 public:
  // It is told of the instructions that have one of these effects.
  explicit Observer(std::initializer_list<Effect> effects = {}) {
    for (const Effect effect : effects) effects_ |= 1U << static_cast<unsigned>(effect);
  }
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  [[nodiscard]] bool wants(Effect effect) const {
    return (effects_ >> static_cast<unsigned>(effect) & 1U) != 0;
  }

  // What host code does to global memory. `from` is null unless the bytes come from another region.
  virtual void allocation(const Region& /*region*/) {}
  virtual void copy(const Region& /*to*/, std::size_t /*to_offset*/, const Region* /*from*/,
                    std::size_t /*from_offset*/, std::size_t /*bytes*/) {}

  virtual void release(const Region& /*region*/) {}

  // All that is known of blocks that ran with no observer.
  virtual void written_unwatched(const Region& /*region*/) {}
  virtual void stray(const Stray& /*stray*/) {}
  // It runs too long to be watched to its end, so there will be no more events of it.
  virtual void leave_block(const BlockState& /*block*/) {}

  virtual void begin_block(const BlockState& /*block*/) {}
  virtual void end_block(const BlockState& /*block*/) {}
  virtual void enter(const WarpState& /*warp*/, const Frame& /*function*/) {}
  // Before it runs.
  virtual void instruction(const WarpState& /*warp*/, const Instruction& /*instruction*/) {}
  virtual void access(const WarpState& /*warp*/, const Instruction& /*by*/, const Access& /*access*/) {}
  virtual void fault(const WarpState& /*warp*/, const Instruction& /*by*/, const Fault& /*fault*/) {}
  // `sources` has the lane whose value each lane gets.
  virtual void shuffle(const WarpState& /*warp*/, const Instruction& /*by*/, const Slot& /*sources*/) {}
  // The active lanes come to a barrier of the whole block.
  virtual void arrive(const WarpState& /*warp*/, const Instruction& /*barrier*/) {}
  virtual void block_synchronised(const BlockState& /*block*/) {}
  virtual void lanes_synchronised(const WarpState& /*warp*/, LaneMask /*lanes*/) {}
  // The active lanes wait until no more than `groups` of their cp.async groups are unfinished.
  virtual void await_copies(const WarpState& /*warp*/, unsigned /*groups*/) {}

 protected:
  void want_every_instruction() { effects_ = ~0U; }

 private:
  unsigned effects_ = 0;
};

}  // namespace warpglass
