// Finds uses of one place by two streams, or by a stream and the host, that nothing puts in order.
#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "core/model/observer.hpp"
#include "cuda/capture/runtime.hpp"

namespace warpglass::capture {

// Past a limit it takes no more, so it may hold too few bytes, and never too many.
class ByteRanges {
 public:
  void add(std::size_t begin, std::size_t end);
  [[nodiscard]] bool overlaps(std::size_t begin, std::size_t end) const;
  [[nodiscard]] bool overlaps(const ByteRanges& other) const;
  [[nodiscard]] const std::map<std::size_t, std::size_t>& ends() const { return ends_; }

 private:
  std::map<std::size_t, std::size_t> ends_;  // by their beginnings
};

// What a launch's watched blocks touch in global memory.
class Footprints final : public Observer {
 public:
  // By region, and in the order of Use.
  std::unordered_map<unsigned, std::pair<const Region*, std::array<ByteRanges, 3>>> regions;

 private:
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
};

class StreamOrder {
 public:
  struct Touch {
    std::string what;  // "the kernel add", "the copy"
    int line = 0;
    Use use = Use::read;
    ByteRanges bytes{};
    Timeline stream = default_stream;
    std::uint64_t time = 0;
  };

  void order(Timeline earlier, Timeline later);
  void forget(Timeline event) { clocks_.erase(event); }
  void use_stream(Timeline stream) { stream_ = stream; }
  [[nodiscard]] Timeline stream() const { return stream_; }
  // Of the work under way. Returns an earlier touch that it races with.
  std::optional<Touch> touch(unsigned region, Touch made);
  void release(unsigned region) { pending_.erase(region); }
  // Those that the host has not waited for.
  [[nodiscard]] std::span<const Touch> pending(unsigned region) const;

 private:
  // How far each stream is known to have come.
  using Clock = std::map<Timeline, std::uint64_t>;

  [[nodiscard]] bool is_known_to(Timeline timeline, const Touch& touch);

  std::map<Timeline, Clock> clocks_;
  std::map<unsigned, std::vector<Touch>> pending_;  // by region
  Timeline stream_ = default_stream;
  std::uint64_t time_ = 0;
};

}  // namespace warpglass::capture
