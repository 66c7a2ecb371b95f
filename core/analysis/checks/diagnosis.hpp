#pragma once

#include "core/model/finding.hpp"
#include "core/model/workspace.hpp"

namespace warpglass {

enum class Depth : std::uint8_t {
  quick,     // a few blocks of the first pass: is it safe to launch?
  thorough,  // every block that time allows, with advice on speed
};

// Runs the workspace's plan with every checker watching. Its launcher has to refuse bad launches, by a
// Failure with a line.
Diagnosis diagnose(Workspace& workspace, Depth depth);

}  // namespace warpglass
