// Loads and stores, for the instructions that are made of them.
#pragma once

#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {

// A load of fewer bytes than the result has fills the rest of its slot with zeros.
Op& emit_load(Builder& builder, Value result, const Address& from, unsigned bytes);
Op& emit_store(Builder& builder, const Address& to, Value value);
// The instruction makes its accesses at this address, of this many bytes.
void set_access(Op& op, const Address& address, unsigned bytes);

const Op* run_load(Warp& warp, const Op* op);
const Op* run_store(Warp& warp, const Op* op);
// The instruction's scalar function gives the new value from the old one and the next two sources. Without
// one, it adds 32-bit integers.
const Op* run_atomic(Warp& warp, const Op* op);

// One lane's load of up to eight bytes from a generic address.
std::uint64_t load_lane(Warp& warp, const Op& op, unsigned lane, std::uint64_t address, unsigned bytes);

// Takes the modifier that names a space, if there is one. Returns whether that is shared memory.
bool take_is_shared(Opcode& opcode);

}  // namespace warpglass::ptx
