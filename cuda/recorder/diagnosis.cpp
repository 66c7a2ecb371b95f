#include "cuda/recorder/diagnosis.hpp"

#include <algorithm>

#include "core/analysis/requests.hpp"
#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"
#include "cuda/instrument/source_text.hpp"
#include "cuda/recorder/flaw_finder.hpp"
#include "cuda/recorder/flaw_hints.hpp"
#include "cuda/recorder/warp_log.hpp"

namespace warpglass::emulator {
namespace {

// About a second's work.
constexpr double steps_watched = 3e7;
// A minute on the emulator; a second on a small GPU.
constexpr double most_steps_in_launch = 4e10;
// Half a million pixels, one after another, each waiting for memory.
constexpr double most_steps_in_gpu_thread = 4e6;

// Mistakes gather at the grid's edges. About `each` blocks are taken from every edge, and from its end.
bool tells_most(Dim3 grid, std::size_t block, std::size_t each) {
  const Dim3 at = index_in(grid, block);
  const auto spread = [&](unsigned index, unsigned count) {
    return index % (count / each + 1) == 0 || index + 1 == count;
  };
  return ((at.x == 0 || at.x + 1 == grid.x) && spread(at.y, grid.y)) ||
         ((at.y == 0 || at.y + 1 == grid.y) && spread(at.x, grid.x)) ||
         static_cast<double>(block + each) >= grid.count();
}

std::optional<Finding> advice_on(const WarpLog::Stream& stream, Size size) {
  const Request request = stream.request(0);
  const std::vector<Sector> sectors = sectors_of(request);
  const std::string subject = fmt::format("{}a warp's {} of `{}`{} ", at_size(size), use_name(request.use),
                                          request.buffer, on_line(request.line));
  Finding finding{FindingKind::uncoalesced,
                  "",
                  request.line,
                  static_cast<double>(sectors.size()),
                  {},
                  {},
                  size,
                  {},
                  request.buffer};
  if (request.space == Space::shared) {
    finding.kind = FindingKind::bank_conflict;
    finding.count = conflict_ways(request);
    finding.message =
        subject +
        fmt::format("has a {}-way bank conflict. Padding each row of the array by one usually cures it.",
                    finding.count);
    return finding.count >= 4 && request.use != Use::atomic ? std::optional(finding) : std::nullopt;
  }
  finding.message =
      subject +
      fmt::format(
          "moves {}. Let threadIdx.x walk along a row, so that neighbouring threads take neighbouring pixels.",
          cost_text(request));
  return sectors.size() > 6 && bytes_used(sectors) * 3 <= std::ssize(sectors) * sector_bytes
             ? std::optional(finding)
             : std::nullopt;
}

class Diagnoser {
 public:
  Diagnoser(const Plan& plan, Depth depth)
      : workspace_(plan),
        code_(code_only(plan.variant->source())),
        finder_(workspace_, find_word(code_, "__threadfence") != nowhere),
        depth_(depth) {}

  Diagnosis run() {
    const Size size = workspace_.plan().size;
    const auto failure = attempt([&] {
      try {
        workspace_.open_all({}, [&](OpenLaunch /*open*/) { ++launches_; });
        workspace_.open_all({}, [&](OpenLaunch open) { watch_launch(open); });
        if (depth_ == Depth::thorough && launches_ != 0 && size.width >= 256 && size.height >= 256)
          workspace_.open(0, {}, [&](OpenLaunch open) { advise(open, size); });
      } catch (const FlawFinder::Ended&) {
        diagnosis_.sampled = false;
      }
    });
    for (Tally& tally : finder_.tallies) {
      if (tally.place.space == Space::output &&
          (tally.flaw == Flaw::repeated_write || tally.flaw == Flaw::write_against_write))
        diagnosis_.overlap_hint = overlap_hint(tally, code_);
      if (!seen_from_reader(tally))
        diagnosis_.findings.push_back(finding_of(std::move(tally), size, diagnosis_.sampled, code_));
    }
    diagnosis_.write_line = finder_.write_line;
    if (failure) diagnosis_.findings.push_back(finding_for(*failure, size));
    return std::move(diagnosis_);
  }

  [[nodiscard]] bool too_slow_for_gpu() const {
    return finder_.most_steps_in_thread > most_steps_in_gpu_thread;
  }

 private:
  // A race is met from both sides, and one account of it is enough.
  [[nodiscard]] bool seen_from_reader(const Tally& write) const {
    return write.flaw == Flaw::read_against_write && write.use == Use::write &&
           std::ranges::any_of(finder_.tallies, [&](const Tally& read) {
             return read.flaw == write.flaw && read.use == Use::read && read.line == write.other_line;
           });
  }

  static Finding finding_for(const Failure& failure, Size size) {
    if (failure.cause() == Cause::out_of_memory || failure.cause() == Cause::unavailable)
      throw Failure(failure);
    Finding finding{
        FindingKind::crash, "", failure.line() != 0 ? failure.line() : warpglass_site.line, 0, {}, {}, size};
    const char* what = "the kernel stops";
    if (failure.cause() == Cause::invalid_launch || failure.cause() == Cause::too_slow) {
      finding.kind = failure.cause() == Cause::too_slow ? FindingKind::timeout : FindingKind::invalid_launch;
      finding.line = failure.line();
      what = "the launch is refused";
    }
    if (failure.detail() == Detail::deadlock) finding.kind = FindingKind::divergent_barrier;
    finding.message =
        fmt::format("{}{}{}. {}", at_size(size), what, on_line(finding.line), failure.message());
    if (failure.line() != 0 && failure.detail() == Detail::block_too_large)
      finding.message += " Keep the block's size fixed, and let the grid grow with the picture.";
    if (failure.detail() == Detail::needs_opt_in)
      finding.message += " Only a GPU can check a file that does.";
    return finding;
  }

  void watch_launch(OpenLaunch open) {
    const bool quick = depth_ == Depth::quick;
    if (++launches_seen_ > 1 && quick) return;
    if (finder_.steps > 6 * steps_watched) {  // as with hundreds of passes
      diagnosis_.sampled = true;
      return;
    }
    if (launches_seen_ == 1) diagnosis_.launch_line = open.launch->line;
    // A later pass may need all that this one writes.
    const bool needed_whole = launches_seen_ < launches_ && !quick;
    finder_.begin_launch(*open.launch);
    const double steps_before = finder_.steps;
    double blocks_run = 0;
    for (std::size_t block = 0; block < open.blocks(); ++block) {
      const bool closely =
          finder_.steps < (quick ? 1 : steps_watched) || tells_most(open.launch->grid, block, quick ? 2 : 24);
      diagnosis_.sampled = diagnosis_.sampled || !closely;
      if (!closely && !needed_whole) continue;
      finder_.watch(open, block, closely);
      check_shared_memory_of(*open.launch);
      const double expected = (finder_.steps - steps_before) / ++blocks_run * open.launch->grid.count();
      if (blocks_run >= 4 && expected > most_steps_in_launch)
        throw Failure(
            Cause::too_slow,
            "It would take minutes on the emulator, and could freeze a display. Is each thread doing too much?")
            .on_line(open.launch->line);
    }
  }

  // Where the lab makes the launch, it opts in to more memory. A file that opts in itself cannot be emulated.
  void check_shared_memory_of(const Launch& launch) const {
    const Plan& plan = workspace_.plan();
    const auto failure = attempt([&] {
      check_shared_memory(launch, plan.backend->info().limits, finder_.static_shared_bytes,
                          !plan.variant->own_launch);
    });
    if (failure) throw failure->on_line(launch.line);
  }

  // From blocks well inside the picture.
  void advise(OpenLaunch open, Size size) {
    const Dim3 grid = open.launch->grid;
    WarpLog log(workspace_, 4);
    Cost cost;
    for (const unsigned part : {3U, 4U, 5U}) {
      const auto& warps = log.record(open, number_in(grid, {grid.x / part, grid.y / part, 0}));
      cost += cost_of(warps);
      for (const WarpLog::Stream& stream : warps.front().streams) {
        if (auto finding = advice_on(stream, size)) diagnosis_.findings.push_back(std::move(*finding));
      }
    }
    const double idle = 1 - cost.lane_instructions / std::max(cost.warp_instructions * warp_size, 1.0);
    if (idle < 0.3 || cost.warp_instructions == 0) return;
    const auto threads = static_cast<unsigned>(open.launch->block.count());
    diagnosis_.findings.push_back(
        {FindingKind::idle_lanes,
         fmt::format("{}{} of the lanes stand idle{}. {}", at_size(size), percent_text(idle),
                     on_line(open.launch->line),
                     threads % warp_size != 0
                         ? fmt::format("A warp has 32, and a block has {}; make it a multiple of 32.",
                                       counted(threads, "thread"))
                         : "Threads of one warp take different branches."),
         open.launch->line,
         0,
         {},
         {},
         size});
  }

  Workspace workspace_;
  std::string code_;
  FlawFinder finder_;
  Depth depth_;
  Diagnosis diagnosis_;
  std::size_t launches_ = 0;
  std::size_t launches_seen_ = 0;
};

}  // namespace

Diagnosis diagnose(const Plan& plan, Depth depth) {
  Diagnoser diagnoser(plan, depth);
  Diagnosis diagnosis = diagnoser.run();
  if (depth == Depth::quick && plan.on_gpu() && diagnoser.too_slow_for_gpu()) {
    diagnosis.findings.push_back(
        {FindingKind::timeout,
         at_size(plan.size) +
             "one thread does so much that it could freeze the display. Try more threads, or a smaller picture."});
  }
  return diagnosis;
}

}  // namespace warpglass::emulator
