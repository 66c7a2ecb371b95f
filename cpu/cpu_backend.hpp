#pragma once

#include "core/backend.hpp"

namespace warpglass {

void add_cpu_backend(Backends& backends);

}  // namespace warpglass
