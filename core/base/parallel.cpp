#include "core/base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

struct Loop {
  std::size_t count;
  std::size_t grain;
  const std::function<void(std::size_t, std::size_t)>* body;
  std::atomic<std::size_t> next{0};
  std::atomic_flag failed{};
  std::exception_ptr error{};

  // Returns whether there was a piece left.
  bool work_once() {
    const std::size_t begin = next.fetch_add(grain);
    if (begin >= count) return false;
    try {
      (*body)(begin, std::min(begin + grain, count));
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) error = std::current_exception();
    }
    return true;
  }

  void work() {
    while (work_once()) {
    }
  }
};

class Pool {
 public:
  Pool() {
    // Short of memory or of threads, the loop still runs on those that did start.
    attempt([this] {
      while (helpers_.size() + 1 < thread_count()) {
        helpers_.emplace_back([this](const std::stop_token& stop) { help(stop); });
      }
    });
  }

  void run(Loop& loop) {
    // The helpers serve one loop at a time. Meanwhile another goes on with its caller's thread alone.
    std::unique_lock turn(turn_, std::defer_lock);
    while (!turn.try_lock()) {
      if (!loop.work_once()) return;
    }
    std::unique_lock lock(mutex_);
    loop_ = &loop;
    lock.unlock();
    wake_.notify_all();
    loop.work();
    lock.lock();
    loop_ = nullptr;
    done_.wait(lock, [this] { return busy_ == 0; });
  }

 private:
  void help(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [this] { return loop_ != nullptr && loop_->next < loop_->count; })) {
      Loop& loop = *loop_;
      ++busy_;
      lock.unlock();
      loop.work();
      lock.lock();
      if (--busy_ == 0) done_.notify_one();
    }
  }

  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::condition_variable done_;
  Loop* loop_ = nullptr;
  int busy_ = 0;
  std::vector<std::jthread> helpers_;
};

unsigned find_thread_count() {
  if (const char* text = std::getenv("WARPGLASS_THREADS"); text != nullptr && *text != '\0') {
    const double wanted = parse_number(text).value_or(0);
    if (wanted < 1 || wanted > 1024) {
      fail(Cause::bad_request, "WARPGLASS_THREADS takes a number from 1 to 1,024; not \"{}\".",
           printable(text));
    }
    return static_cast<unsigned>(wanted);
  }
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

unsigned thread_count() {
  static const unsigned count = find_thread_count();
  return count;
}

void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& body) {
  Loop loop{count, std::max<std::size_t>(grain, 1), &body};
  if (count <= loop.grain) {
    loop.work();
  } else {
    static Pool pool;
    pool.run(loop);
  }
  if (loop.error) std::rethrow_exception(loop.error);
}

void parallel_rows(int rows, int width, const std::function<void(int, int)>& body) {
  constexpr int pixels_in_band = 1 << 16;
  parallel_for(
      static_cast<std::size_t>(rows), static_cast<std::size_t>(pixels_in_band / width + 1) / 2 * 2,
      [&](std::size_t begin, std::size_t end) { body(static_cast<int>(begin), static_cast<int>(end)); });
}

}  // namespace warpglass
