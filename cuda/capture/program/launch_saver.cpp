#include "cuda/capture/program/launch_saver.hpp"

#include <bit>
#include <numeric>

namespace warpglass::capture {
namespace {

constexpr std::size_t most_bytes_kept = 256U << 20U;
// Up to this, all of the memory is kept, since an argument may point to pointers.
constexpr std::size_t bytes_kept_whole = 16U << 20U;
// Up to this, every repeat replaces the one before, so that the last is kept.
constexpr std::size_t bytes_kept_each_time = 1U << 20U;

std::size_t total_bytes(const std::vector<LaunchSaver::Source>& sources) {
  return std::accumulate(sources.begin(), sources.end(), std::size_t{0},
                         [](std::size_t sum, const auto& source) { return sum + source.segment->bytes; });
}

}  // namespace

LaunchSaver::Bytes LaunchSaver::copy_of(const ptx::Segment& segment) {
  const std::string_view now(reinterpret_cast<const char*>(segment.data), segment.bytes);
  if (Bytes known = newest_[segment.id].lock(); known && *known == now) return known;
  bytes_kept_ += now.size();
  Bytes copy(std::make_unique<std::string>(now).release(), [this](const std::string* old) {
    bytes_kept_ -= std::unique_ptr<const std::string>(old)->size();
  });
  newest_[segment.id] = copy;
  return copy;
}

bool LaunchSaver::begin(std::size_t step, SavedLaunch launch, std::vector<Source> sources) {
  if (total_bytes(sources) > bytes_kept_whole || sources.size() > 256)
    std::erase_if(sources, [](const Source& source) {
      return !source.is_argument && source.segment->kind != MemoryKind::variable;
    });
  const std::size_t bytes = total_bytes(sources);
  const bool is_due = keeps_any_repeat_ || bytes <= bytes_kept_each_time ||
                      std::has_single_bit(static_cast<std::size_t>(launch.repeat));
  if (!is_due || bytes_kept_ + 2 * bytes > most_bytes_kept) return false;
  Kept made{std::move(launch)};
  for (const Source& source : sources) {
    made.launch.buffers.push_back({source.buffer, source.segment->address, 0, 0, source.is_argument});
    const Bytes before = copy_of(*source.segment);
    made.contents.emplace_back(before, before);
  }
  std::vector<Kept>& kept = kept_[step];
  if (kept.size() == 2) kept.pop_back();
  under_way_ = &kept.emplace_back(std::move(made));
  sources_ = std::move(sources);
  return true;
}

void LaunchSaver::end() {
  for (std::size_t i = 0; i < sources_.size(); ++i)
    under_way_->contents[i].second = copy_of(*sources_[i].segment);
}

void LaunchSaver::add_to(Capture& capture) const {
  std::map<const std::string*, std::size_t> places;
  const auto place_of = [&](const Bytes& bytes) {
    const auto [place, is_new] = places.try_emplace(bytes.get(), capture.contents.size());
    if (is_new) capture.contents.push_back(bytes);
    return place->second;
  };
  for (const auto& [step, launches] : kept_) {
    for (const Kept& kept : launches) {
      SavedLaunch& launch = capture.steps[step].saved.emplace_back(kept.launch);
      for (std::size_t i = 0; i < launch.buffers.size(); ++i) {
        launch.buffers[i].before = place_of(kept.contents[i].first);
        launch.buffers[i].after = place_of(kept.contents[i].second);
      }
    }
  }
}

}  // namespace warpglass::capture
