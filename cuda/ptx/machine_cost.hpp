// What NVIDIA's assembler usually makes of a PTX instruction.
#pragma once

#include "core/model/observer.hpp"
#include "cuda/ptx/module.hpp"

namespace warpglass::ptx {

// Sets the pipe, the machine instructions, and whether it compares integers.
void note_machine_cost(const Statement& statement, Instruction& instruction);

}  // namespace warpglass::ptx
