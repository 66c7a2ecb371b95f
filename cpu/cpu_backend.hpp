#pragma once

#include "core/model/backends.hpp"

namespace warpglass {

void add_cpu_backend(Backends& backends);

}  // namespace warpglass
