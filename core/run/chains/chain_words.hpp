#pragma once

#include "core/run/chains/chain.hpp"

namespace warpglass {

// A chain as flags and lessons write it. Each field is one value for all stages, or one for each, with
// commas.
struct ChainWords {
  std::string op = "gray";
  std::string variant = "best";
  std::string block{};
  std::string grid{};
  std::string shmem{};
  // "blur.radius" is for every blur, "2.radius" for the second stage, and "radius" for whichever stage has
  // one.
  Settings settings{};
};

// `prefix` goes before a field's name in a failure, as "--" does.
Chain parse_chain(const ChainWords& words, std::string_view prefix);
ChainWords words_for(const Chain& chain);

}  // namespace warpglass
