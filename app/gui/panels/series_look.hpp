#pragma once

#include "app/gui/frame.hpp"

namespace warpglass::gui {

struct SeriesLook {
  const char* name;
  ImU32 colour;
  const char* help;
};

// The second series of each processor is a dimmer shade of its colour.
inline SeriesLook look_of(Series series, Processor processor) {
  const Palette& p = palette();
  switch (series) {
    case Series::cpu_plain:
      return {"CPU, plain loop", blended(p.cpu, p.panel, 0.4f),
              "The reference loop on one core, by the clock."};
    case Series::cpu_best:
      return {"CPU, SIMD", p.cpu, "Vector instructions on every core, by the clock: the fair opponent."};
    case Series::round_trip:
      return {
          "GPU with copies", blended(p.gpu, p.panel, 0.4f),
          "Upload, the kernel, and download. On CUDA, the Transfers tab chooses how the copies are made."};
    case Series::kernel: break;
  }
  switch (processor) {
    case Processor::gpu:
      return {
          "GPU kernel", p.gpu,
          "The kernel alone, by the GPU's own timer (for OpenACC, the clock). Warm: a small picture stays in the L2 cache."};
    case Processor::emulated_gpu:
      return {"Emulated kernel", p.emulated,
              "How long the CPU takes to play the GPU's part. It says nothing about a GPU's speed."};
    case Processor::cpu: break;
  }
  return {"This variant", p.text, "The selected CPU variant, by the clock."};
}

inline SeriesLook look_of(Series series, const Plan& plan) {
  return look_of(series, plan.backend->info().processor);
}

}  // namespace warpglass::gui
