#pragma once

#include <deque>

#include "cuda/recorder/flaws.hpp"
#include "cuda/recorder/races.hpp"

namespace warpglass::emulator {

// Watches blocks one after another, on one host thread, so that the first offender is always the same.
class FlawFinder final : public Observer {
 public:
  // Thrown out of the kernel by a flaw that ends the launch.
  struct Ended : std::exception {};

  FlawFinder(Workspace& workspace, bool trust_fences);

  void begin_launch(const Launch& launch);
  // Without `closely`, it only makes sure that the block ends and stays in mapped memory.
  void watch(OpenLaunch open, std::size_t block, bool closely);

  std::deque<Tally> tallies;
  int write_line = 0;
  double steps = 0;  // basic blocks and accesses, in all
  double most_steps_in_thread = 0;
  std::size_t static_shared_bytes = 0;  // of the arrays that this pass has used

 private:
  struct Thread {
    unsigned barriers = 0;
    unsigned warp_barriers = 0;
    int barrier_line = 0;
    int write_line = 0;  // of its last write to the output since then
    std::uint32_t steps = 0;
    Tally* suspect = nullptr;  // what it writes next may be spoilt by this
  };

  // A write that races unless it turns out to have changed nothing.
  struct PendingWrite {
    Place place;
    const std::byte* address;
    int bytes;
    std::array<std::byte, 16> before;
    int line;
    RaceDetector::Conflict conflict;
  };

  void access(std::uintptr_t address, std::size_t bytes, Use use) override;
  void misaligned(std::uintptr_t address, Use use) override;
  void basic_block() override;
  void barrier() override;
  void warp_barrier() override;

  Thread& current();
  void check_unknown(std::uintptr_t address, Use use);
  void count_shared_array(const Place& place);
  void check_race(const Place& place, std::uintptr_t address, int bytes, Use use);
  void settle_pending_writes();
  void end_block();
  Tally& note(Flaw flaw, int line, const Place& place = {}, Use use = Use::read, int other_line = 0);
  [[noreturn]] void end_with(Flaw flaw, Use use);
  void mark(Tally& tally, const Place& place) const;

  Workspace* workspace_;
  bool trust_fences_;
  Launch launch_;
  std::optional<RaceDetector> races_;
  double steps_allowed_ = 0;
  double deadline_ = 0;            // in steps
  std::uintptr_t host_stack_ = 0;  // the host code's own variables lie above this
  bool closely_ = true;
  std::uint32_t block_ = 0;
  std::uint32_t blocks_watched_ = 0;
  std::vector<Thread> threads_;
  unsigned running_ = 0;
  std::vector<Site> barriers_;  // the first that any thread came to, for each turn
  std::vector<PendingWrite> pending_writes_;
  std::vector<unsigned> shared_arrays_;
  std::array<std::uintptr_t, 64> mapped_pages_{};
};

}  // namespace warpglass::emulator
