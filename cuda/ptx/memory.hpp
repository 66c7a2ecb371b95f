// The interpreted GPU's global memory. Its addresses mean nothing to the host, so host code that follows one
// crashes as it would beside a real GPU. Regions lie far apart, so that a stray access is known by the
// nearest.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "core/base/page_buffer.hpp"
#include "core/model/memory_kind.hpp"
#include "core/model/observer.hpp"
#include "cuda/ptx/texture.hpp"

namespace warpglass::ptx {

struct Segment : Region {
  std::uint64_t address = 0;
  std::uint64_t margin = 0;  // of addresses, on either side
  std::byte* data = nullptr;
  std::size_t guard = 0;  // bytes on either side that a stray access really reaches
  bool read_only = false;
  MemoryKind kind = MemoryKind::device;
  mutable std::atomic<bool> written{false};
  PageBuffer pages;
  PageBuffer host_view;         // of memory that the host uses too, with its margins
  std::size_t freed_bytes = 0;  // see Memory::retire()

  [[nodiscard]] std::uint64_t end() const { return address + bytes + freed_bytes + margin; }
};

// Nothing is added or removed while a launch runs.
class Memory {
 public:
  static constexpr std::size_t capacity = std::size_t{8} << 30U;

  // Zeroed. Null if there is no room.
  Segment* allocate(Space space, std::string name, std::size_t bytes);
  // Memory that the caller owns. It may be read up to the next multiple of four bytes.
  Segment& map(Space space, std::string name, void* data, std::size_t bytes, std::uint64_t address = 0);
  // Memory that the host and the GPU know by one address.
  Segment* allocate_for_both(std::size_t bytes);
  void release(const Segment& segment);
  // Frees its memory, and keeps its addresses for a while, so that a later use is known for what it is.
  void retire(Segment& segment);
  [[nodiscard]] std::size_t bytes_in_use() const { return bytes_in_use_; }

  // The segment that the address lies in or near; null if there is none.
  [[nodiscard]] Segment* find(std::uint64_t address) const;
  // The host's view of the bytes; null unless they lie within one segment.
  [[nodiscard]] std::byte* bytes_at(std::uint64_t address, std::size_t bytes) const;
  [[nodiscard]] const std::vector<std::unique_ptr<Segment>>& segments() const { return segments_; }
  // Linux puts nothing of a process there.
  [[nodiscard]] static bool is_device_address(std::uint64_t address) {
    return address >= first_address && address < 5 * first_address;
  }

  // What malloc() in a kernel hands out. Any thread may call the last two.
  void create_heap();
  std::uint64_t take_from_heap(std::size_t bytes);
  void return_to_heap(std::uint64_t address);

  // A module's variables, which its debug and its optimised build share.
  std::map<std::string, Segment*, std::less<>> variables;
  std::map<std::uint64_t, Texture> textures;
  // Where the blocks of a cooperative launch meet; zero for any other launch.
  std::uint64_t grid_workspace = 0;

 private:
  static constexpr std::uint64_t first_address = 0x1000'0000'0000;

  [[nodiscard]] std::uint64_t free_address(std::size_t bytes, std::uint64_t margin) const;
  Segment& add(Region region, void* data, std::uint64_t address = 0);

  std::vector<std::unique_ptr<Segment>> segments_;  // in order of address
  std::deque<const Segment*> retired_;
  unsigned next_id_ = 0;
  std::size_t bytes_in_use_ = 0;
  std::mutex heap_mutex_;
  const Segment* heap_ = nullptr;
  std::map<std::uint64_t, std::size_t> heap_blocks_;
};

}  // namespace warpglass::ptx
