#include <algorithm>
#include <set>

#include "cuda/ptx/draft.hpp"

namespace warpglass::ptx {
namespace {

using Edges = std::vector<std::vector<std::size_t>>;

// Sends every edge that goes back to a loop's head through that loop's new block. Returns the blocks reached.
std::vector<bool> close_loops(std::vector<BasicBlock>& blocks) {
  const std::size_t count = blocks.size();
  std::vector<bool> reached(count);
  std::vector<bool> on_path(count);
  std::vector<std::optional<std::size_t>> closer(count);
  std::vector<std::pair<std::size_t, int>> path{{0, 0}};
  reached[0] = on_path[0] = true;
  while (!path.empty()) {
    const auto [block, edges_done] = path.back();
    ++path.back().second;
    if (edges_done == 2) {
      on_path[block] = false;
      path.pop_back();
      continue;
    }
    const auto edge = edges_done == 0 ? &BasicBlock::next : &BasicBlock::taken;
    const std::optional<std::size_t> to = blocks[block].*edge;
    if (to && on_path[*to]) {
      if (!closer[*to]) {
        closer[*to] = blocks.size();
        blocks.push_back({.next = to,
                          .closes_loop = true,
                          .line = blocks[block].line,
                          .position = blocks[block].position});
      }
      blocks[block].*edge = closer[*to];
    } else if (to && !reached[*to]) {
      reached[*to] = on_path[*to] = true;
      path.emplace_back(*to, 0);
    }
  }
  reached.resize(blocks.size(), true);
  return reached;
}

// The blocks outside the loop that it leads to.
std::vector<std::size_t> exits_of(std::size_t closer, std::size_t head, const Edges& forward,
                                  const Edges& backward) {
  std::set<std::size_t> body{head, closer};
  for (std::vector<std::size_t> open{closer}; !open.empty();) {
    const std::size_t block = open.back();
    open.pop_back();
    for (const std::size_t from : backward[block]) {
      if (body.insert(from).second) open.push_back(from);
    }
  }
  std::vector<std::size_t> exits;
  for (const std::size_t block : body)
    std::ranges::copy_if(forward[block], std::back_inserter(exits),
                         [&](std::size_t to) { return !body.contains(to); });
  return exits;
}

}  // namespace

std::vector<std::size_t> order_blocks(std::vector<BasicBlock>& blocks) {
  const std::vector<bool> reached = close_loops(blocks);
  Edges forward(blocks.size());
  Edges backward(blocks.size());
  std::set<std::size_t> left;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    if (!reached[block]) continue;
    left.insert(block);
    for (const auto& to : {blocks[block].next, blocks[block].taken}) {
      if (to) backward[*to].push_back(block);
      if (to && !blocks[block].closes_loop) forward[block].push_back(*to);
    }
  }
  Edges before = forward;
  for (const std::size_t block : left) {
    if (blocks[block].closes_loop) before[block] = exits_of(block, *blocks[block].next, forward, backward);
  }
  std::vector<std::size_t> waiting_for(blocks.size());
  for (const auto& edges : before) {
    for (const std::size_t to : edges) ++waiting_for[to];
  }
  std::vector<std::size_t> order;
  for (std::set<std::pair<std::size_t, std::size_t>> ready{{0, 0}}; !left.empty();) {
    // None is ready only where a loop can be entered in the middle. Any order gives right results.
    const std::size_t block = ready.empty() ? *left.begin() : ready.extract(ready.begin()).value().second;
    if (left.erase(block) == 0) continue;
    order.push_back(block);
    for (const std::size_t to : before[block]) {
      if (--waiting_for[to] == 0) ready.emplace(blocks[to].position, to);
    }
  }
  return order;
}

}  // namespace warpglass::ptx
