#include <atomic>

#include "cuda/dialect/emulator_hooks.hpp"
#include "cuda/emulator/block_runner.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

using emulator::block_barrier;
using emulator::threadIdx;
using emulator::warp_exchange;

void launch(unsigned blocks, unsigned threads, std::function<void()> kernel,
            const std::stop_token& stop = {}) {
  const auto call = +[](void* function) { (*static_cast<std::function<void()>*>(function))(); };
  void* argument = &kernel;
  EmulatorLauncher launcher;
  launcher.begin(stop);
  launcher.launch({"test", {blocks}, {threads}, 0, reinterpret_cast<const void*>(call)}, &argument);
}

TEST(Emulator, StartsFibersOnlyForKernelsThatWait) {
  const std::size_t before = emulator::fibers_started();
  EXPECT_TRUE(check({noise({64, 64}), "gray", "textbook", "emulator"}).correct());
  EXPECT_EQ(emulator::fibers_started(), before);
  launch(1, 64, block_barrier);
  EXPECT_EQ(emulator::fibers_started(), before + 63);
}

TEST(Emulator, DoesNotWaitForThreadsThatHaveReturned) {
  std::atomic<int> passed{0};
  launch(3, 96, [&] {
    if (threadIdx.x % 3 != 1) return;
    block_barrier();
    if (std::popcount(warp_exchange(~0U, 0).lanes) >= 10) ++passed;
  });
  EXPECT_EQ(passed, 3 * 32);
}

TEST(Emulator, ReportsADeadlockAndRunsTheNextKernel) {
  const auto deadlock = [] {
    if (threadIdx.x < 16) {
      block_barrier();
    } else {
      warp_exchange(~0U, 0);
    }
  };
  EXPECT_TRUE(contains(failure_of([&] { launch(4, 32, deadlock); }), "wait for each other"));
  EXPECT_TRUE(check({noise({64, 64}), "copy", "through-barriers", "emulator"}).correct());
}

TEST(Emulator, CarriesATrapOutOfAFiber) {
  const auto traps = [] {
    block_barrier();
    if (threadIdx.x == 5) emulator::trap();
    block_barrier();
  };
  EXPECT_TRUE(contains(failure_of([&] { launch(1, 32, traps); }), "thread (5, 0, 0)"));
}

TEST(Emulator, StopsWhenCancelled) {
  std::stop_source source;
  std::atomic<int> ran{0};
  const auto kernel = [&] {
    ++ran;
    source.request_stop();
  };
  EXPECT_EQ(failure_of([&] { launch(100'000, 32, kernel, source.get_token()); }), "Cancelled.");
  EXPECT_LT(ran, 3'200'000);
}

}  // namespace
}  // namespace warpglass::test
