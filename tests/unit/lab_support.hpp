#pragma once

#include <thread>

#include "core/lab/lab.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {

inline void run_until(Lab& lab, const std::function<bool()>& done) {
  const double deadline = now_us() + 120e6;
  for (lab.update(); !done(); lab.update()) {
    ASSERT_LT(now_us(), deadline) << "the lab is stuck";
    lab.dispatch();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

class LabTest : public testing::Test {
 protected:
  LabTest() { after({command::SetPaused{true}}); }

  const Snapshot& after(std::initializer_list<Command> commands) {
    for (const Command& command : commands) lab.send(command);
    run_until(lab, [&] { return lab.settled(); });
    return lab.snapshot();
  }

  Lab lab{services(), open_picture("", Size{160, 90}), {.variant = "textbook", .backend = "emulator"}};
};

}  // namespace warpglass::test
