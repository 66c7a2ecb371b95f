#include "core/base/failure.hpp"

#include <new>

namespace warpglass {

Failure current_failure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return {Cause::out_of_memory, "This computer ran out of memory. Try a smaller picture."};
  } catch (const std::exception& error) {
    return {Cause::failed, error.what()};
  }
}

}  // namespace warpglass
