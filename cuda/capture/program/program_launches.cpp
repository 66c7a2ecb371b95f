// A whole program's launches.
#include <algorithm>
#include <cstring>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"
#include "cuda/capture/program/program_device.hpp"

namespace warpglass::capture {
namespace {

Error error_of_fault(std::string_view message) {
  if (message.find("assertion") != nowhere) return failed_assertion;
  if (message.find("no multiple") != nowhere) return misaligned_address;
  return message.find("touches memory") != nowhere ? illegal_address : launch_failure;
}

template <class Word>
Word word_at(std::string_view bytes, std::size_t offset) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

}  // namespace

// Returns the buffers that they point to, and learns those buffers' types and shapes.
std::vector<const ptx::Segment*> ProgramDevice::read_arguments(const InterpretedLaunch& launch) {
  const std::string_view bytes = launch.argument_bytes();
  const auto& parameters = launch.kernel().parameters;
  std::vector<const ptx::Segment*> segments;
  std::vector<std::pair<std::size_t, std::size_t>> pointers;  // parameters, with their buffers
  std::vector<std::size_t> integers;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto [offset, size] = parameters[i];
    if (size == 4 || size == 8)
      integers.push_back(size == 4 ? word_at<std::uint32_t>(bytes, offset)
                                   : word_at<std::uint64_t>(bytes, offset));
    // A struct may hold pointers too.
    for (std::size_t at = offset; at + 8 <= offset + size; at += 8) {
      const auto address = word_at<std::uint64_t>(bytes, at);
      const ptx::Segment* segment = memory.find(address);
      if (segment == nullptr || address - segment->address >= segment->bytes ||
          std::ranges::count(segments, segment) != 0)
        continue;
      segments.push_back(segment);
      pointers.emplace_back(size == 8 ? i : SIZE_MAX, buffer_of(*segment));
    }
  }
  for (const auto& [parameter, index] : pointers) {
    CapturedBuffer& buffer = run_->log.capture.buffers[index];
    if (!buffer.type && launch.is_users_own) {
      const std::string name = ptx::source_name(launch.symbol());
      const std::size_t open = std::min(name.find('('), name.size() - 1);
      const std::vector<std::string_view> types =
          split_list(std::string_view(name).substr(open + 1, name.size() - open - 2));
      if (types.size() == parameters.size() && parameter < types.size())
        buffer.type = value_type_named(types[parameter]);
    }
    if (buffer.type && buffer.columns == 0)
      buffer.columns = likely_columns(buffer.bytes / bytes_of(*buffer.type), launch.launch, integers);
  }
  return segments;
}

bool ProgramDevice::begin_saving(const InterpretedLaunch& launch, std::size_t step,
                                 std::span<const ptx::Segment* const> arguments) {
  if (!saver_ || launches_before_last_.value_or(0) != 0) return false;
  std::vector<LaunchSaver::Source> sources;
  for (const ptx::Segment* segment : arguments) sources.push_back({segment, buffer_of(*segment), true});
  for (const auto& segment : memory.segments()) {
    const bool is_programs =
        allocations_.contains(segment->id) ||
        (segment->kind == MemoryKind::variable && !segment->name.empty() && launch.is_users_own);
    if (is_programs && segment->bytes != 0 && std::ranges::count(arguments, segment.get()) == 0)
      sources.push_back({segment.get(), buffer_of(*segment), false});
  }
  const Launch& shape = launch.launch;
  SavedLaunch saved{run_->log.capture.steps[step].repeats,
                    std::string(launch.symbol()),
                    shape.grid,
                    shape.block,
                    shape.shared_bytes,
                    std::string(launch.argument_bytes())};
  for (const std::pair<std::uint64_t, ptx::Texture> texture : memory.textures)
    saved.textures.append(reinterpret_cast<const char*>(&texture), sizeof texture);
  return saver_->begin(step, std::move(saved), std::move(sources));
}

void ProgramDevice::launch(const Launch& launch, void** arguments, bool cooperative) {
  launch_line_ = launch.line;
  if (fault_ != success) return;
  const Launch named = with_name(launch);
  if (const auto refusal = attempt([&] { check_cuda_limits(named, limits, "a GPU"); }))
    throw refusal->on_line(launch.line);
  InterpretedLaunch open(*this, limits, false, named, arguments, {});
  if (cooperative && grid_workspace_ == nullptr) grid_workspace_ = &allocate_segment(Space::scratch, 64);
  memory.grid_workspace = cooperative ? grid_workspace_->address : 0;

  // The names of a library's kernels are thousands of characters long, also with the user's functor in them.
  const std::string name = open.is_users_own && std::strlen(named.name) <= 80
                               ? named.name
                               : std::string(named.name, std::strcspn(named.name, "<"));
  Step made{Step::Kind::launch,  name,        launch.line, run_->log.stream_number(order_.stream()), {},
            launch.shared_bytes, launch.grid, launch.block};
  const std::vector<const ptx::Segment*> segments = read_arguments(open);
  for (const ptx::Segment* segment : segments) made.buffers.push_back(buffer_of(*segment));
  const bool is_saved = begin_saving(open, run_->log.add_step(std::move(made)), segments);
  open.launch.name = names_.insert(name).first->c_str();

  Footprints footprints;
  const auto failure = attempt([&] {
    checker_->run(open, &footprints, [&](double share) {
      run_->log.capture.activity = fmt::format("launch {}, {}: {}", grouped(run_->log.capture.launches),
                                               printable(name), percent_text(share));
      run_->publish();
    });
  });
  run_->log.capture.activity = "on the host, after launch " + grouped(run_->log.capture.launches);
  if (is_saved) saver_->end();
  if (launches_before_last_ && (*launches_before_last_)-- == 0) run_->end();
  for (auto& [id, touched] : footprints.regions) {
    for (std::size_t use = 0; use < touched.second.size(); ++use) {
      if (!touched.second[use].ends().empty())
        touch(static_cast<const ptx::Segment&>(*touched.first),
              {"the kernel " + printable(name), launch.line, static_cast<Use>(use),
               std::move(touched.second[use])});
    }
  }
  if (!failure) return;
  if (failure->cause() == Cause::out_of_memory) throw Failure(*failure);
  // A GPU would hang, or would do what the interpreter cannot.
  if (failure->detail() != Detail::none) run_->end();
  fault_ = error_of_fault(failure->message());
}

}  // namespace warpglass::capture
