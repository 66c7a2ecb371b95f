#pragma once

#include <cstddef>
#include <functional>

namespace warpglass {

// The cores that this process may use, or WARPGLASS_THREADS.
unsigned thread_count();

// Calls body(begin, end) over [0, count) in pieces of `grain`, on all threads and the caller's.
// The first exception stops the rest and is thrown here. A body must not call parallel_for.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& body);

// The same over rows, in bands small enough to balance and large enough to be worth waking a thread.
// A band has an even number of rows, unless it is the last.
void parallel_rows(int rows, int width, const std::function<void(int, int)>& body);

}  // namespace warpglass
