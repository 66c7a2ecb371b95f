#pragma once

#include <deque>
#include <map>

#include "core/model/workspace.hpp"

namespace warpglass {

// Whether it is a request to global or shared memory on a GPU.
bool is_counted(const Access& access, const Instruction& by);
Request request_of(const Access& access);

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
