// A whole program that runs in child processes.
#pragma once

#include "app/worker/protocol.hpp"

namespace warpglass::worker {

std::shared_ptr<const UserProgram> make_remote_program(user::Build build);

}  // namespace warpglass::worker
