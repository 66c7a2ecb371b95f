#include "core/analysis/checks/program_checker.hpp"

#include <algorithm>
#include <set>

#include "core/analysis/checks/checkers.hpp"
#include "core/analysis/checks/sampling.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// In instructions of one warp, in the debug build. Ten million are about a quarter of a second's work.
constexpr double steps_for_start_of_launch = 1e7;
constexpr double steps_for_edges = 1e7;
constexpr double steps_for_call = 4e7;  // for all the launches that one line makes of one kernel
constexpr double steps_for_watched_block = 3e7;
constexpr std::size_t most_tallies = 200;

class ProgramChecker final : public LaunchChecker {
 public:
  ProgramChecker(std::string_view source, std::vector<SourceFlaw> source_flaws)
      : code_(code_only(source)), source_flaws_(std::move(source_flaws)), checkers_(nullptr, source_flaws_) {}

  void allocation(const Region& region, MemoryKind kind) override {
    device_bytes_ += static_cast<double>(region.bytes);
    // What the host writes to the other kinds is not seen.
    if (kind == MemoryKind::device) of_host().allocation(region);
  }

  void release(const Region& region, int line) override {
    of_host().release(region);
    device_bytes_ -= static_cast<double>(region.bytes);
    short_copies_.erase(region.id);
    freed_.emplace_back(region.id, line);
    if (freed_.size() > 1000) freed_.pop_front();
  }

  void copy(const Region& to, std::size_t to_offset, const Region* from, std::size_t from_offset,
            std::size_t bytes, int line) override {
    of_host().copy(to, to_offset, from, from_offset, bytes);
    ShortCopy& known = short_copies_[to.id];
    known = {line, to_offset == known.end ? known.end + bytes : std::max(known.end, to_offset + bytes)};
  }

  void run(OpenLaunch& launch, Observer* also, const std::function<void(double)>& on_progress) override {
    std::vector<Observer*> observers(checkers_.all.begin(), checkers_.all.end());
    if (also != nullptr) observers.push_back(also);
    const std::size_t tallies_before = checkers_.log.tallies.size();
    checkers_.begin_launch(launch.launch);
    const auto failure = attempt([&] {
      try {
        run_blocks(launch, observers, on_progress);
      } catch (const FlawLog::Ended&) {
        has_ended_ = true;
        fail(Cause::failed, "It {}.",
             checkers_.log.tallies.back().flaw == Flaw::misaligned
                 ? "uses an address that is no multiple of the value's size"
                 : "touches memory that is not there");
      }
    });
    for (std::size_t i = tallies_before; i < checkers_.log.tallies.size(); ++i)
      explain(checkers_.log.tallies[i]);
    if (!failure) return;
    if (!std::exchange(has_ended_, false))
      failures_.push_back(in_kernel(finding_for(*failure, {}), launch.launch));
    throw Failure(*failure);
  }

  void report(Findings& findings, std::vector<std::string>& notes) const override {
    std::set<std::tuple<FindingKind, int, std::string>> known;
    for (const Tally& tally : checkers_.log.tallies) {
      // A program that names the type means it.
      if (checkers_.log.is_told_by_another(tally) ||
          (tally.flaw == Flaw::double_precision && find_word(code_, "double") != nowhere))
        continue;
      Finding finding = in_kernel(finding_of(tally, {}, !sampled_.empty(), code_), tally.launch);
      if (tally.flaw <= Flaw::before_start && tally.hint.starts_with("It was freed"))
        as_use_after_free(finding, tally);
      if (known.emplace(finding.kind, finding.line, finding.topic).second)
        findings.push_back(std::move(finding));
    }
    findings.insert(findings.end(), failures_.begin(), failures_.end());
    if (!sampled_.empty())
      notes.push_back(fmt::format(
          "Every block was run, but only some of those of {} were watched for races and unset memory.",
          joined({sampled_.begin(), sampled_.end()})));
  }

 private:
  struct ShortCopy {
    int line = 0;
    std::size_t end = 0;  // of what has been copied
  };

  struct Call {
    double steps = 0;
    std::size_t launches = 0;
  };

  Observer& of_host() { return checkers_.unset; }

  void run_blocks(OpenLaunch& open, std::span<Observer* const> observers,
                  const std::function<void(double)>& on_progress) {
    StepCounter& counter = checkers_.counter;
    Call& call = calls_[{open.launch.kernel, open.launch.line}];
    const bool may_watch = open.is_users_own && checkers_.log.tallies.size() < most_tallies;
    // Once a loop has had its share, a look now and then is enough.
    const bool from_start = may_watch && call.steps < steps_for_call;
    const bool at_edges = (std::has_single_bit(++call.launches) && may_watch) || from_start;
    const double before = counter.steps;
    double before_edges = before;
    counter.has_left_block = false;
    open.most_watched_steps = steps_for_watched_block;
    const std::size_t blocks = open.blocks();
    bool has_skipped = false;
    const auto choose = [&](std::size_t block) {
      if (block % (blocks / 100 + 1) == 0)
        on_progress(static_cast<double>(block) / static_cast<double>(blocks));
      if (from_start && !has_skipped && counter.steps - before < steps_for_start_of_launch) {
        before_edges = counter.steps;
        return OpenLaunch::Treatment::watch;
      }
      if (at_edges && !counter.has_left_block &&
          (block + 1 == blocks || (counter.steps - before_edges < steps_for_edges &&
                                   tells_most(open.launch.grid, block, from_start ? 8 : 1))))
        return OpenLaunch::Treatment::watch;
      has_skipped = true;
      return OpenLaunch::Treatment::run;
    };
    // One thread may work through all of the memory.
    open.run_blocks(choose, observers, 1e9 + 25 * device_bytes_);
    // Setting up the checkers takes as long as some instructions.
    call.steps += counter.steps - before + 2000;
    if (open.is_users_own && (has_skipped || counter.has_left_block || checkers_.races.has_forgotten))
      sampled_.insert(printable(open.launch.name));
  }

  // By what the host has done so far.
  void explain(Tally& tally) const {
    if (tally.region.space != Space::scratch) return;
    const auto freed = std::ranges::find(freed_, tally.region.id, &std::pair<unsigned, int>::first);
    if (freed != freed_.end())
      tally.hint = fmt::format("It was freed{}. Free it after its last use.", on_line(freed->second));
    const auto copied = short_copies_.find(tally.region.id);
    if (tally.flaw != Flaw::unset || copied == short_copies_.end() ||
        copied->second.end >= tally.region.bytes)
      return;
    const std::size_t times = tally.region.bytes / copied->second.end;
    tally.hint = fmt::format("The copy or memset{} sets only {} of its {} bytes. {}",
                             on_line(copied->second.line), grouped(static_cast<double>(copied->second.end)),
                             grouped(static_cast<double>(tally.region.bytes)),
                             times * copied->second.end == tally.region.bytes && times <= 16
                                 ? "Its size is in bytes; is a sizeof missing?"
                                 : "Set all of it.");
  }

  static void as_use_after_free(Finding& finding, const Tally& tally) {
    finding.kind = FindingKind::use_after_free;
    finding.message = fmt::format(
        "In {}, threads {} {}{} after it was freed. {}", printable(tally.launch.name),
        tally.use == Use::read ? "read" : "write",
        tally.region.name.empty() ? "a buffer" : fmt::format("the buffer `{}`", printable(tally.region.name)),
        on_line(tally.line), tally.hint);
  }

  static Finding in_kernel(Finding finding, const Launch& launch) {
    if (finding.kind != FindingKind::unchecked)
      finding.message.insert(0, fmt::format("In {}, ", printable(launch.name)));
    if (finding.line == 0) finding.line = launch.line;
    return finding;
  }

  std::string code_;
  std::vector<SourceFlaw> source_flaws_;
  Checkers checkers_;
  std::map<std::pair<const void*, int>, Call> calls_;
  std::map<unsigned, ShortCopy> short_copies_;  // by region
  std::deque<std::pair<unsigned, int>> freed_;  // regions, with their lines
  std::set<std::string> sampled_;
  Findings failures_;
  double device_bytes_ = 0;
  bool has_ended_ = false;  // by a flaw that the log has
};

}  // namespace

std::unique_ptr<LaunchChecker> make_program_checker(std::string_view source,
                                                    std::vector<SourceFlaw> source_flaws) {
  return std::make_unique<ProgramChecker>(source, std::move(source_flaws));
}

}  // namespace warpglass
