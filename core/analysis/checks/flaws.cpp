#include "core/analysis/checks/flaws.hpp"

#include "core/analysis/checks/flaw_hints.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// In the order of Flaw.
constexpr std::array kinds{FindingKind::out_of_bounds,
                           FindingKind::out_of_bounds,
                           FindingKind::race,
                           FindingKind::race,
                           FindingKind::repeated_write,
                           FindingKind::divergent_barrier,
                           FindingKind::divergent_barrier,
                           FindingKind::double_precision,
                           FindingKind::uninitialised,
                           FindingKind::crash,
                           FindingKind::crash,
                           FindingKind::crash,
                           FindingKind::crash,
                           FindingKind::crash};

std::string buffer_text(const Region& region) {
  constexpr std::array<std::pair<const char*, const char*>, 8> texts{
      {{"the input", "the input"},
       {"the output", "the output"},
       {"a scratch buffer", "the buffer"},
       {"a table", "the __device__"},
       {"the dynamic shared memory", "the shared"},
       {"a table of constants", "the constant"},
       {"a variable", "the thread's own"},
       {"the kernel's parameters", ""}}};
  const auto& [unnamed, kind] = texts[static_cast<std::size_t>(region.space)];
  const bool is_picture =
      region.space <= Space::output && (region.name == "input" || region.name == "output");
  return region.name.empty() || is_picture || *kind == '\0'
             ? unnamed
             : fmt::format("{} `{}`", kind, printable(region.name));
}

const char* unset_hint(Space space) {
  if (space == Space::local)
    return "A variable starts with whatever was there before, so give it a value first.";
  if (space == Space::shared)
    return "Shared memory is not zero at the start. Does some thread write each place that is read?";
  return "Device memory is not zero at the start. Copy to all of it, or clear it, first.";
}

bool adds_in_place(std::string_view code, int line) {
  const std::vector<std::string_view> lines = lines_of(code);
  if (line < 1 || std::cmp_greater(line, lines.size())) return false;
  const std::string_view text = lines[static_cast<std::size_t>(line - 1)];
  return text.find("++") != nowhere || text.find("+=") != nowhere;
}

std::string sentence(const Tally& tally, Size size, bool sampled, std::string_view code) {
  const auto threads = [&](std::string_view verb) {
    return fmt::format("{}{} {}{}", sampled ? "at least " : "", counted(tally.threads, "thread"), verb,
                       tally.threads == 1 ? "s" : "");
  };
  const char* verb = tally.use == Use::read ? "read" : "write";
  const std::string line = on_line(tally.line);
  const std::string buffer = buffer_text(tally.region);
  std::string race_hint = tally.region.space == Space::shared
                              ? "Is a __syncthreads() missing between the two?"
                              : "Give each place to one thread, or use an atomic.";
  if (tally.region.space == Space::shared && tally.line == tally.other_line &&
      adds_in_place(code, tally.line))
    race_hint += " If several threads add to one place, use atomicAdd.";
  if (!tally.hint.empty()) race_hint = tally.hint;
  switch (tally.flaw) {
    case Flaw::past_end:
      return fmt::format("{} past the end of {}{}. {}", threads(verb), buffer, line,
                         bounds_hint(tally, size, code));
    case Flaw::before_start:
      return fmt::format("{} before the start of {}{}. {}", threads(verb), buffer, line,
                         bounds_hint(tally, size, code));
    case Flaw::read_against_write:
      return fmt::format("{} a place in {}{} that another thread {}{}, in no fixed order. {}", threads(verb),
                         buffer, line, tally.use == Use::read ? "writes" : "reads", on_line(tally.other_line),
                         race_hint);
    case Flaw::write_against_write:
      return fmt::format(
          "{} a place in {}{} where another thread puts a different value{}; either may win. {}",
          threads(verb), buffer, line, on_line(tally.other_line),
          tally.region.space == Space::output ? overlap_hint(tally, code) : race_hint);
    case Flaw::repeated_write:
      return fmt::format("{} the same value to {} as another thread{}. The work is repeated. {}",
                         threads(verb), buffer, line,
                         tally.region.space == Space::output ? overlap_hint(tally, code)
                                                             : "One thread could do it for all.");
    case Flaw::different_barriers:
      return fmt::format(
          "{} at another __syncthreads() than the rest of the block (lines {} and {}). Move it out of the branch.",
          threads("wait"), tally.line, tally.other_line);
    case Flaw::skipped_barrier:
      return fmt::format(
          "{} a __syncthreads(){} that the rest of the block waits at, and continue. Move it out of the branch.",
          threads("skip"), line);
    case Flaw::double_precision:
      return fmt::format(
          "{} in double precision{}, which most GPUs do 32 or 64 times more slowly. Write 0.5f, not 0.5.",
          threads("compute"), line);
    case Flaw::unset:
      return fmt::format("{} {}{}{} before anything has set it. {}", threads("use"),
                         tally.region.space == Space::local ? "" : "a place in ", buffer, line,
                         tally.hint.empty() ? unset_hint(tally.region.space) : tally.hint);
    case Flaw::division_by_zero:
      return fmt::format("{} an integer by zero{}. A GPU reports no error, and the result is meaningless.",
                         threads("divide"), line);
    case Flaw::wild_address:
      return fmt::format(
          "a thread {}s memory that is not there{}. Is the pointer null, or the index far off?", verb, line);
    case Flaw::host_memory:
      return fmt::format(
          "a thread {}s the host's memory{}, which a GPU cannot reach. Pass the kernel a copy in device memory.",
          verb, line);
    case Flaw::misaligned:
      return fmt::format(
          "a thread {}s at an address that is no multiple of the value's size{}. Is a pointer cast to a wider type?",
          verb, line);
    case Flaw::read_only: break;
  }
  return fmt::format("a thread writes to {}{}, which a kernel can only read. Only the host can set it.",
                     buffer, line);
}

}  // namespace

Finding finding_for(const Failure& failure, Size size) {
  Finding finding{FindingKind::crash, "", failure.line(), 0, {}, {}, size};
  const std::string line = on_line(failure.line());
  if (failure.detail() == Detail::unsupported)
    return {FindingKind::unchecked, failure.message(), failure.line()};
  if (failure.cause() == Cause::out_of_memory || failure.cause() == Cause::unavailable)
    throw Failure(failure);
  if (failure.cause() == Cause::too_slow) finding.kind = FindingKind::timeout;
  if (failure.cause() == Cause::invalid_launch) finding.kind = FindingKind::invalid_launch;
  if (failure.detail() == Detail::bad_copy) finding.kind = FindingKind::bad_copy;
  const char* what = finding.kind == FindingKind::bad_copy ? "a copy fails" : "the launch is refused";
  if (finding.kind == FindingKind::crash) what = "the kernel stops";
  if (failure.detail() == Detail::deadlock) finding.kind = FindingKind::divergent_barrier;
  finding.message = fmt::format("{}{}{}. {}", at_size(size), what, line, failure.message());
  if (!line.empty() && failure.message().find(line) != nowhere)
    finding.message = at_size(size) + "the run fails. " + failure.message();
  if (failure.detail() == Detail::endless)
    finding.message = fmt::format(
        "{}a thread is still running long after it should have ended{}. Can the loop there end, or does every thread do the whole {}?",
        at_size(size), line, size.pixels() != 0 ? "picture" : "job");
  if (failure.line() != 0 && failure.detail() == Detail::block_too_large)
    finding.message += " Keep the block's size fixed, and let the grid grow with the picture.";
  return finding;
}

Finding finding_of(Tally tally, Size size, bool sampled, std::string_view code) {
  std::string message = at_size(size) + sentence(tally, size, sampled, code);
  const FindingKind kind = kinds[static_cast<std::size_t>(tally.flaw)];
  if (kind <= FindingKind::crash) {
    message += fmt::format(" {} thread {} of block {}.", tally.threads > 1 ? "The first is" : "It is",
                           index_text(tally.thread_index, tally.launch.block),
                           index_text(tally.block_index, tally.launch.grid));
  }
  return {kind,
          message,
          tally.line,
          tally.threads,
          tally.block_index,
          tally.thread_index,
          size,
          marks_of(std::move(tally.pixels)),
          fmt::format("{} {} {}", static_cast<int>(tally.flaw), buffer_text(tally.region),
                      static_cast<int>(tally.use)),
          "",
          0,
          "",
          tally.launch.name != nullptr ? tally.launch.name : "",
          tally.race};
}

}  // namespace warpglass
