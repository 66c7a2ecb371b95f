#pragma once

#include "core/model/finding.hpp"
#include "core/model/plan.hpp"

namespace warpglass::emulator {

enum class Depth : std::uint8_t {
  quick,     // a few blocks of the first pass: is it safe to launch?
  thorough,  // every block that time allows, with advice on speed
};

// Runs the plan's recording build under watch. Its launcher has to refuse bad launches, by a Failure with a
// line.
Diagnosis diagnose(const Plan& plan, Depth depth);

}  // namespace warpglass::emulator
