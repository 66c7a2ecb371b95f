#include "core/analysis/checks/instruction_checker.hpp"

namespace warpglass {

InstructionChecker::InstructionChecker(FlawLog& log, std::span<const SourceFlaw> source_flaws)
    : Observer({Effect::compute_double, Effect::divide}), log_(&log), source_flaws_(source_flaws) {
  if (!source_flaws.empty()) want_every_instruction();
}

void InstructionChecker::instruction(const WarpState& warp, const Instruction& instruction) {
  // NVIDIA's own functions of floats use a few doubles.
  if (instruction.effect == Effect::compute_double && instruction.line != 0)
    log_->note({Flaw::double_precision, instruction.line}, warp, warp.active);
  if (instruction.effect == Effect::divide) {
    for_lanes(warp.active, [&](unsigned lane) {
      if (warp.value(instruction.sources[1], lane) != 0) return;
      if (log_->is_of_program()) {
        log_->note({Flaw::division_by_zero, warp.line_of(instruction)}, warp, 1U << lane);
        return;
      }
      throw Failure(Cause::failed,
                    fmt::format("It divides an integer by zero{}.", on_line(warp.line_of(instruction))))
          .on_line(warp.line_of(instruction));
    });
  }
  for (const SourceFlaw& flaw : source_flaws_) {
    if (flaw.line != instruction.line || (!flaw.unset && !instruction.touches_local_memory)) continue;
    const Region region{Space::local, flaw.name};
    Tally& tally = log_->note({flaw.unset ? Flaw::unset : Flaw::past_end, flaw.line, &region, flaw.use}, warp,
                              warp.active);
    if (!flaw.unset)
      tally.hint =
          "The index is a constant, and it is too large. Indices go from 0 to the number of elements minus 1.";
    log_->suspect(tally, warp, warp.active);
  }
}

}  // namespace warpglass
