// What the compiled file shows, beyond the compiler's messages.
#pragma once

#include "cuda/compiler/reading.hpp"
#include "cuda/ptx/module.hpp"

namespace warpglass::user {

// Its symbol, and its signature with the types that typedefs and templates stand for.
std::pair<std::string, Signature> find_lone_kernel(const ptx::Module& module, const Reading& reading);

// What NVIDIA's assembler would refuse, for clang's PTX, which does not go through it.
std::optional<Finding> assembler_error(const ptx::Module& module, std::string_view text);

}  // namespace warpglass::user
