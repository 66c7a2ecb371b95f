#include "cuda/capture/program/saved_launch.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/text.hpp"
#include "cuda/capture/interpreted_launch.hpp"
#include "cuda/capture/program/run_state.hpp"

namespace warpglass::capture {
namespace {

// Sums of floats differ by this much when their order does.
constexpr double rounding = 1e-4;

class SavedMemory {
 public:
  explicit SavedMemory(const user::Build& build)
      : chosen_(build.launch.value()), device_(build.modules, build.sources) {
    ptx::Memory& memory = device_.memory;
    device_.program_text = build.all_text;
    device_.add_kernel(this, chosen_.launch.symbol.c_str());
    // At the addresses that they had, so that pointers in them hold.
    for (const SavedBuffer& saved : chosen_.launch.buffers) {
      ptx::Segment* segment = memory.find(saved.address);
      if (segment == nullptr) {
        const std::size_t bytes = chosen_.contents[saved.before]->size();
        segment = &memory.map(Space::variable, chosen_.buffers[saved.buffer].name,
                              pages_.emplace_back(bytes + 4).data(), bytes, saved.address);
        segment->margin =
            chosen_.buffers[saved.buffer].kind == MemoryKind::device ? 1U << 20U : PageBuffer::page_bytes;
      }
      segment->written = true;
      segments_.push_back(segment);
    }
    // The analyses draw on the output.
    if (segments_[chosen_.shown]->space == Space::variable) segments_[chosen_.shown]->space = Space::output;
    std::pair<std::uint64_t, ptx::Texture> texture;
    for (std::size_t at = 0; at < chosen_.launch.textures.size(); at += sizeof texture) {
      std::memcpy(static_cast<void*>(&texture), &chosen_.launch.textures[at], sizeof texture);
      memory.textures.insert(texture);
    }
    memory.grid_workspace = device_.allocate_segment(Space::variable, 64).address;
  }

  // Unless the user says otherwise, it keeps the program's threads, and its shared memory for each of them.
  [[nodiscard]] Launch launch_for(const Work& work) const {
    const SavedLaunch& own = chosen_.launch;
    Launch launch{chosen_.name.c_str(), work.grid, work.block, work.shared_bytes, this, {}, chosen_.line};
    for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
      if (!work.grid_by_hand)
        launch.grid.*axis = static_cast<unsigned>(
            std::min(std::ceil(1.0 * own.grid.*axis * own.block.*axis / work.block.*axis), 4e9));
    }
    if (work.shared_bytes == 0)
      launch.shared_bytes =
          static_cast<unsigned>(own.shared_bytes * std::max(1.0, work.block.count() / own.block.count()));
    return launch;
  }

  void open(const Launch& launch, const std::function<void(InterpretedLaunch&)>& visit) {
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      if (segments_[i]->written.exchange(false))
        std::memcpy(segments_[i]->data, chosen_.contents[chosen_.launch.buffers[i].before]->data(),
                    segments_[i]->bytes);
    }
    std::vector<void*> arguments;
    for (const auto& parameter : device_.optimised(device_.function_of(launch)).parameters)
      arguments.push_back(&chosen_.launch.arguments[parameter.offset]);
    InterpretedLaunch open(device_, program_limits, true, launch, arguments.data(), {});
    visit(open);
  }

  Computed run(const Launch& launch) {
    auto rerun = std::make_shared<Rerun>();
    open(launch, [&](InterpretedLaunch& open) {
      open.run();
      if (const auto stray = open.take_stray())
        rerun->difference = fmt::format(
            "A thread {} outside {}{}. ", stray->use == Use::read ? "reads" : "writes",
            stray->region.name.empty() ? "an array" : printable(stray->region.name), on_line(stray->line));
    });
    rerun->only_rounding = rerun->difference.empty();
    for (std::size_t i = 0; i < segments_.size(); ++i) compare(i, *rerun);
    rerun->bytes = bytes_of(chosen_.shown);
    return {.outputs = BufferSet(chosen_.view.picture(rerun->bytes)), .rerun = rerun};
  }

 private:
  [[nodiscard]] std::string_view bytes_of(std::size_t buffer) const {
    return {reinterpret_cast<const char*>(segments_[buffer]->data), segments_[buffer]->bytes};
  }

  void compare(std::size_t buffer, Rerun& rerun) const {
    const CapturedBuffer& own = chosen_.buffers[chosen_.launch.buffers[buffer].buffer];
    const std::string_view got = bytes_of(buffer);
    const std::string_view expected = *chosen_.contents[chosen_.launch.buffers[buffer].after];
    if (got == expected) return;
    const BufferView view{buffer == chosen_.shown ? chosen_.view.type : own.type.value_or(ValueType::uint8)};
    const std::size_t each = warpglass::bytes_of(view.type);
    const bool are_floats = view.type >= ValueType::half && view.type <= ValueType::float64;
    double count = 0;
    std::size_t first = 0;
    for (std::size_t i = view.count(got.size()); i-- > 0;) {
      if (got.substr(i * each, each) == expected.substr(i * each, each)) continue;
      ++count;
      first = i;
      rerun.only_rounding = rerun.only_rounding && are_floats &&
                            std::abs(view.value(got, i) - view.value(expected, i)) <=
                                rounding * std::abs(view.value(expected, i));
    }
    rerun.difference +=
        fmt::format("In {}, {} of {} differ{}", buffer_label(own), grouped(count),
                    counted(static_cast<double>(view.count(got.size())), "value"), count == 1 ? "s" : "");
    rerun.difference += count == 0 ? ". "
                                   : fmt::format(": number {} is {}, and the program got {}. ", first,
                                                 view.text(got, first, 9), view.text(expected, first, 9));
  }

  ChosenLaunch chosen_;
  Device device_;
  std::vector<PageBuffer> pages_;
  std::vector<ptx::Segment*> segments_;
};

std::unique_ptr<SavedMemory> loaded;

class SavedWorkspace final : public Workspace {
 public:
  using Workspace::Workspace;

  [[nodiscard]] std::span<const SourceFlaw> source_flaws() const override { return {}; }
  void open(std::size_t /*launch*/, const std::stop_token& /*stop*/, const Visit& visit) override {
    loaded->open(plan().launches.at(0), visit);
  }
  void open_all(Observer& /*of_host*/, const Visit& visit) override { open(0, {}, visit); }
};

class SavedBackend final : public Backend {
 public:
  using Backend::Backend;

  Computed compute(const Plan& plan, Pixel /*poison*/, const std::stop_token& /*stop*/) override {
    return loaded->run(plan.launches.at(0));
  }

  Samples time(const Plan& plan, Method /*method*/, const Effort& effort,
               const std::stop_token& /*stop*/) override {
    return collect(effort, [&] {
      double took_us = 0;
      loaded->open(plan.launches.at(0),
                   [&](InterpretedLaunch& open) { took_us = clock_us([&] { open.run(); }); });
      return took_us;
    });
  }
};

}  // namespace

std::unique_ptr<Backend> load_saved_launch(const user::Build& build, BackendInfo info) {
  loaded = std::make_unique<SavedMemory>(build);
  Variant variant;
  variant.host_code["emulator"] = [](Launcher& launcher, const Work& work) {
    launcher.launch(loaded->launch_for(work), nullptr);
  };
  user::describe_build(variant, build);
  register_loaded_variant(variant);
  info.limits.shared_bytes = program_limits.shared_bytes;
  return std::make_unique<SavedBackend>(std::move(info));
}

std::unique_ptr<Workspace> make_saved_workspace(const Plan& plan) {
  return std::make_unique<SavedWorkspace>(plan);
}

}  // namespace warpglass::capture
