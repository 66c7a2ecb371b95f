#pragma once

#include <string>

#include "core/base/dynamic_library.hpp"
#include "core/base/failure.hpp"

namespace warpglass {

// A loaded library that GCC has built with OpenACC, and the runtime that comes with it.
struct OpenAccModule {
  void* library = nullptr;

  template <class Signature>
  [[nodiscard]] Signature* function(const std::string& name) const {
    void* address = find_function(library, name.c_str());
    if (address == nullptr) fail(Cause::unavailable, "The OpenACC runtime has no {}.", name);
    return reinterpret_cast<Signature*>(address);
  }

  [[nodiscard]] std::string gpu_name() const {
    constexpr int nvidia = 5;
    constexpr int name_property = 0x10001;
    const char* name =
        function<const char*(int, int, int)>("acc_get_property_string")(0, nvidia, name_property);
    return name != nullptr ? name : "a GPU";
  }
};

}  // namespace warpglass
