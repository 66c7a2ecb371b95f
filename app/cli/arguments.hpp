#pragma once

#include "app/window_options.hpp"
#include "core/analysis/replay/replay.hpp"
#include "core/base/timing.hpp"
#include "core/media/colours.hpp"
#include "core/media/patterns.hpp"
#include "core/model/run_request.hpp"
#include "core/run/chains/chain_words.hpp"

namespace warpglass::cli {

struct Arguments {
  std::string command;  // empty for the window
  std::string image;
  std::optional<Pattern> pattern;
  std::optional<Size> size;
  std::optional<int> camera;
  ColourChoice colours;
  ChainWords words;
  Chain chain;
  RunRequest job;  // the last stage
  bool op_given = false;
  bool variant_given = false;
  bool bare = false;  // no picture, job or lesson was asked for
  std::string recording;
  std::string kernel;
  bool lab_kernel = false;
  std::map<std::string, std::string> inputs;  // files, by the input's name
  std::vector<std::string> files;
  std::vector<std::string> program_arguments;
  std::string lesson;
  std::string exercise;
  std::size_t step = 1;
  bool libraries = false;
  bool disassembler = false;
  bool numba = false;
  bool triton = false;
  bool list = false;
  bool verify = false;
  std::string gpu;
  std::optional<PixelAt> pixel;
  ColourBy colouring = ColourBy::sm;
  bool exact = false;
  std::optional<std::size_t> launch;
  std::optional<Dim3> block_index;
  std::optional<unsigned> warp;
  std::vector<std::string> also;
  std::optional<int> repeat;
  std::string output;
  bool json = false;
  bool csv = false;
  WindowOptions window;

  [[nodiscard]] bool opens_window() const {
    return command.empty() || command == "lesson" || command == "exercise";
  }
  [[nodiscard]] bool takes_programs_launch() const {
    return command == "step" || command == "code" || command == "why";
  }
  [[nodiscard]] Effort effort() const {
    return repeat ? Effort::exactly(static_cast<std::size_t>(*repeat)) : Effort{};
  }
};

// Nothing after --help or --version, which it prints. Fails on a bad flag.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace warpglass::cli
