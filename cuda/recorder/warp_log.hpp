#pragma once

#include <unordered_map>

#include "cuda/recorder/workspace.hpp"

namespace warpglass::emulator {

// Puts the accesses that a block's threads make one after another back together as its warps would make
// them: the n-th time that each lane comes to a place in the code is one request.
class WarpLog : public Watcher {
 public:
  using LaneCounts = std::array<std::uint32_t, warp_size>;

  struct Stream {
    Request form;  // all but the offsets
    unsigned buffer = 0;
    LaneCounts visits{};
    std::deque<std::array<std::int64_t, warp_size>> kept{};  // the first requests

    [[nodiscard]] Request request(std::size_t time) const;
  };

  struct Warp {
    std::deque<Stream> streams;  // in order of first use
    std::unordered_map<std::uint32_t, Stream*> by_site;
    std::unordered_map<std::uint16_t, std::pair<Site, LaneCounts>> basic_blocks;
  };

  WarpLog(Workspace& workspace, std::size_t requests_kept)
      : Watcher(workspace), requests_kept_(requests_kept) {}

  // With `only`, the other warps are ignored.
  const std::vector<Warp>& record(OpenLaunch open, std::size_t block, std::optional<unsigned> only = {});
  // The declared arrays that any recorded block has used.
  [[nodiscard]] std::size_t static_shared_bytes() const;

 protected:
  void touch(const Place& place, int bytes, Use use) override;
  [[nodiscard]] bool ignored() const;

 private:
  struct Latest {
    unsigned thread = ~0U;
    std::int64_t offset = 0;
    Stream* stream = nullptr;
    std::int64_t* kept = nullptr;
  };

  void basic_block() override;

  std::size_t requests_kept_;
  std::optional<unsigned> only_;
  std::vector<Warp> warps_;
  std::array<Latest, 3> latest_;  // by use
  std::map<unsigned, std::size_t> shared_arrays_;
};

Cost cost_of(const std::vector<WarpLog::Warp>& block);

}  // namespace warpglass::emulator
