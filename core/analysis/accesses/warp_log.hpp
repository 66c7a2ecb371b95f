#pragma once

#include <deque>
#include <map>

#include "core/model/workspace.hpp"

namespace warpglass {

// Counts what a block costs: its instructions, its sectors and its bank conflicts.
class CostCounter final : public Observer {
 public:
  CostCounter() { want_every_instruction(); }

  Cost record(OpenLaunch& open, std::size_t block);
  // Of the blocks so far, by all lanes.
  [[nodiscard]] double accesses() const { return accesses_; }

 private:
  void instruction(const WarpState& warp, const Instruction& instruction) override;
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;

  Cost cost_;
  std::array<double, warp_size> issued_{};  // by warp
  double accesses_ = 0;
};

// Lists one warp's requests to global and shared memory, by the instruction that makes them.
class WarpLog : public Observer {
 public:
  struct Stream {
    Request form;  // all but the offsets
    unsigned region = 0;
    std::deque<std::array<std::int64_t, warp_size>> kept{};  // the first requests
    std::size_t last_visit = 0;

    [[nodiscard]] Request request(std::size_t time) const;
  };

  WarpLog(unsigned warp, std::size_t requests_kept)
      : Observer({Effect::load, Effect::store, Effect::atomic}), warp_(warp), requests_kept_(requests_kept) {}

  std::deque<Stream> streams;  // in order of first use

 protected:
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;

 private:
  void instruction(const WarpState& /*warp*/, const Instruction& /*instruction*/) override { ++visits_; }

  unsigned warp_;
  std::size_t requests_kept_;
  std::size_t visits_ = 0;
  std::map<std::pair<const Instruction*, const Region*>, Stream*> by_instruction_;
};

}  // namespace warpglass
