#include "cuda/capture/device.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/dynamic_library.hpp"
#include "core/base/embedded.hpp"
#include "core/base/text.hpp"
#include "core/model/finding.hpp"
#include "cuda/compiler/sources.hpp"

namespace warpglass::capture {
namespace {

constexpr std::size_t shared_bytes_by_default = 48U << 10U;

// "blur<4>", from the emulator's "Named<&(void (anonymous namespace)::blur<4>(uchar4 const*))>".
std::string kernel_named_by(const char* type_name) {
  std::string name = ptx::source_name("_ZTS" + std::string(type_name + (*type_name == '*' ? 1 : 0)));
  name = name.substr(name.find('&') + 1);
  name.pop_back();
  if (name.starts_with('(')) name = name.substr(1, name.size() - 2);
  constexpr std::string_view own_types = "warpglass::emulator::cuda::";
  for (std::size_t at = 0; (at = name.find(own_types)) != std::string::npos;)
    name.erase(at, own_types.size());
  return ptx::short_name(name);
}

void* load(std::string_view library) {
  void* loaded = open_library_in_memory(library);
  if (loaded == nullptr)
    fail(Cause::unavailable, "The built kernel cannot be loaded: {}.", printable(library_error()));
  return loaded;
}

}  // namespace

Device::Module::Module(const user::PtxBuilds& builds, const SourceMap& sources, ptx::Memory& memory)
    : optimised(builds.optimised, sources, memory) {
  if (!builds.debug.empty()) debug.emplace(builds.debug, sources, memory);
}

Device::Device(const std::vector<user::PtxBuilds>& modules, SourceMap sources)
    : sources_(std::move(sources)) {
  for (const user::PtxBuilds& builds : modules) modules_.emplace_back(builds, sources_, memory);
}

void* Device::load_host_code(const std::string& library) {
  reinterpret_cast<Attach>(find_function(load(embedded_file(user::stand_in_library)), attach_function))(this);
  library_ = load(library);
  lines_.emplace(library_, sources_);
  return library_;
}

const ptx::Function& Device::function_of(const Launch& launch) const {
  if (launch.type_name != nullptr) {
    const std::string name = kernel_named_by(launch.type_name);
    for (const auto& [symbol, function] : modules_.at(0).optimised.module().functions) {
      if (function.is_kernel && ptx::short_name(symbol) == name) return function;
    }
  } else if (const auto known = kernels_.find(launch.kernel); known != kernels_.end()) {
    const KernelEntry& entry = known->second;
    for (auto each = modules_.begin(); each != modules_.end() && entry.function == nullptr; ++each)
      entry.function = each->optimised.find_kernel(entry.symbol);
    if (entry.function != nullptr) return *entry.function;
  }
  throw Failure(Cause::invalid_launch, "What it launches is no kernel of this file.").on_line(launch.line);
}

Device::Module& Device::module_of(const ptx::Function& function) {
  return *std::ranges::find_if(modules_, [&](const Module& each) {
    const auto& functions = each.optimised.module().functions;
    const auto found = functions.find(function.name);
    return found != functions.end() && &found->second == &function;
  });
}

const ptx::Kernel& Device::debug(const ptx::Function& function) {
  const ptx::Kernel*& kernel = debug_kernels_[&function];
  if (kernel != nullptr) return *kernel;
  std::optional<ptx::Program>& build = module_of(function).debug;
  const ptx::Function* same = build ? build->find_kernel(function.name) : nullptr;
  kernel = build && same != nullptr ? &build->kernel(*same) : &optimised(function);
  return *kernel;
}

const ptx::Segment& Device::constant_of_size(std::size_t bytes) const {
  const auto fits = [&](const auto& variable) { return variable.second->bytes == bytes; };
  if (std::ranges::count_if(memory.variables, fits) != 1)
    fail(Cause::failed,
         "A built-in rung's symbols are told apart by their sizes, and not exactly one has {} bytes.", bytes);
  return *std::ranges::find_if(memory.variables, fits)->second;
}

ptx::Segment& Device::allocate_segment(Space space, std::size_t bytes) {
  ptx::Segment* segment = memory.allocate(space, "", bytes);
  if (segment == nullptr)
    fail(Cause::out_of_memory, "The interpreted GPU has {} of memory, and no room for another {}.",
         bytes_text(ptx::Memory::capacity), bytes_text(bytes));
  return *segment;
}

std::pair<void*, std::size_t> Device::variable(const void* handle) {
  const auto symbol = variables_.find(handle);
  const auto found = symbol != variables_.end() ? memory.variables.find(ptx::source_name(symbol->second))
                                                : memory.variables.end();
  if (found == memory.variables.end()) return {};
  return {pointer_to(*found->second), found->second->bytes};
}

void Device::add_managed_variable(void** handle, const char* symbol) {
  add_variable(static_cast<const void*>(handle), symbol);
  const auto found = memory.variables.find(ptx::source_name(symbol));
  if (found == memory.variables.end()) return;
  const ptx::Segment& own = *found->second;
  // The host may pass its own address of the variable to a kernel.
  *handle = own.data;
  if (memory.find(reinterpret_cast<std::uintptr_t>(own.data)) == nullptr)
    memory.map(own.space, own.name, own.data, own.bytes, reinterpret_cast<std::uintptr_t>(own.data)).kind =
        MemoryKind::managed;
}

void Device::lacks(const char* what) {
  throw Failure(Cause::unavailable, fmt::format("The stand-in runtime lacks {}{}, which is not your mistake.",
                                                printable(what), on_line(calling_line())))
      .with_detail(Detail::unsupported)
      .on_line(calling_line());
}

ptx::Segment* Device::allocate_kind(std::size_t bytes, MemoryKind kind) {
  ptx::Segment* segment = kind == MemoryKind::device ? memory.allocate(Space::scratch, "", bytes)
                                                     : memory.allocate_for_both(bytes);
  if (segment != nullptr) segment->kind = kind;
  return segment;
}

bool Device::pin(void* pointer, std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const ptx::Segment* known = memory.find(address);
  if (bytes != 0 && known == nullptr && memory.find(address + bytes - 1) == nullptr) {
    memory.map(Space::scratch, "", pointer, bytes, address).kind = MemoryKind::pinned;
    return true;
  }
  const bool is_registered =
      bytes == 0 && known != nullptr && known->data == pointer && known->kind == MemoryKind::pinned;
  if (is_registered) memory.release(*known);
  return is_registered;
}

std::optional<MemoryKind> Device::kind_of(const void* pointer) {
  const ptx::Segment* segment = memory.find(reinterpret_cast<std::uintptr_t>(pointer));
  return segment != nullptr ? std::optional(segment->kind) : std::nullopt;
}

void* Device::library_access(const void* pointer, std::size_t bytes, bool writing) {
  if (bytes == 0) return nullptr;
  if (is_dry_run) lacks("calls of libraries in a rung's launch function");
  const Side side = side_of({const_cast<void*>(pointer), 0}, bytes, 1, true, writing ? "output" : "input");
  if (writing) written_by_host(side, 0, bytes);
  if (writing && host_observer != nullptr) host_observer->copy(*side.segment, side.offset, nullptr, 0, bytes);
  return side.data;
}

void* Device::find_in_openblas(const char* function) {
  static void* const library = open_library("libopenblas.so.0");
  if (library == nullptr)
    fail(
        Cause::unavailable, Detail::unsupported,
        "Without a GPU, cuBLAS's work is done by OpenBLAS, which was not found. Install it: sudo apt install libopenblas0");
  return find_function(library, function);
}

void* Device::allocate(std::size_t bytes, MemoryKind kind, std::size_t /*row_bytes*/) {
  // A pointer that the code keeps from run to run is not allocated again, and so stays valid.
  const int line = calling_line();
  std::erase_if(allocations_, [&](const auto& earlier) {
    const bool leaked = earlier.second.line == line && earlier.second.run + 1 < run_;
    if (leaked) memory.release(*earlier.first);
    return leaked;
  });
  const ptx::Segment* segment = allocate_kind(bytes, kind);
  if (segment == nullptr) return nullptr;
  allocations_[segment] = {line, run_};
  // The host's own writes are not seen.
  if (host_observer != nullptr && kind == MemoryKind::device) host_observer->allocation(*segment);
  return pointer_to(*segment);
}

bool Device::release(void* pointer) {
  const ptx::Segment* segment = memory.find(reinterpret_cast<std::uintptr_t>(pointer));
  if (segment == nullptr || pointer != pointer_to(*segment)) return false;
  // The lab's own buffers outlive the code that it gives them to.
  if (allocations_.erase(segment) != 0) memory.release(*segment);
  return true;
}

void Device::save_variables() {
  for (const auto& [name, variable] : memory.variables) {
    if (variable->space == Space::variable)
      saved_variables_[variable].assign(variable->data, variable->data + variable->bytes);
  }
}

void Device::restore_variables() {
  for (const auto& [variable, bytes] : std::exchange(saved_variables_, {}))
    std::ranges::copy(bytes, variable->data);
}

void Device::written_by_host(const Side& target, std::size_t offset, std::size_t bytes) {
  if (target.segment == nullptr) return;
  target.segment->written = true;
  if (const auto saved = saved_variables_.find(target.segment); saved != saved_variables_.end())
    std::memcpy(&saved->second[target.offset + offset], target.data + offset, bytes);
}

Device::Side Device::side_of(Rows rows, std::size_t width, std::size_t height, bool must_be_on_device,
                             const char* role) {
  const auto refuse = [&](const std::string& why) {
    throw Failure(Cause::failed, fmt::format("Its {} {}", role, why))
        .with_detail(Detail::bad_copy)
        .on_line(calling_line());
  };
  const auto address = reinterpret_cast<std::uintptr_t>(rows.start);
  const ptx::Segment* segment = memory.find(address);
  if (height > 1 && rows.pitch < width) refuse("has a pitch that is less than the width. Both are in bytes.");
  if (segment == nullptr) {
    if (address == 0) refuse("is a null pointer.");
    if (ptx::Memory::is_device_address(address)) refuse("has been freed.");
    if (must_be_on_device)
      refuse("is not device memory. Are the pointers swapped, or is the direction wrong?");
    return {static_cast<std::byte*>(rows.start), nullptr, 0};
  }
  const double bytes =
      static_cast<double>(height - 1) * static_cast<double>(rows.pitch) + static_cast<double>(width);
  const std::size_t offset = address - segment->address;
  const std::size_t room = segment->bytes - std::min(offset, segment->bytes);
  if (bytes > static_cast<double>(room))
    refuse(fmt::format("has room for {}, and it takes {}. Are both sizes in bytes?",
                       counted(static_cast<double>(room), "byte"), grouped(bytes)));
  return {segment->data + offset, segment, offset};
}

void Device::copy(Rows to, Rows from, std::size_t width, std::size_t height, Direction direction) {
  if (width == 0 || height == 0 || (is_dry_run && (to.start == nullptr || from.start == nullptr))) return;
  const bool both = direction == Direction::device_to_device;
  const Side target =
      side_of(to, width, height, both || direction == Direction::host_to_device, "destination");
  const Side source = side_of(from, width, height, both || direction == Direction::device_to_host, "source");
  for (std::size_t row = 0; row < height; ++row) {
    std::memmove(target.data + row * to.pitch, source.data + row * from.pitch, width);
    written_by_host(target, row * to.pitch, width);
    if (host_observer != nullptr && target.segment != nullptr)
      host_observer->copy(*target.segment, target.offset + row * to.pitch, source.segment,
                          source.offset + row * from.pitch, width);
  }
}

void Device::fill(Rows to, int byte, std::size_t width, std::size_t height) {
  if (width == 0 || height == 0 || (is_dry_run && to.start == nullptr)) return;
  const Side target = side_of(to, width, height, true, "destination");
  for (std::size_t row = 0; row < height; ++row) {
    std::memset(target.data + row * to.pitch, byte, width);
    written_by_host(target, row * to.pitch, width);
    if (host_observer != nullptr)
      host_observer->copy(*target.segment, target.offset + row * to.pitch, nullptr, 0, width);
  }
}

std::uint64_t Device::add_texture(const ptx::Texture& texture) {
  memory.textures[++textures_made_] = texture;
  return textures_made_;
}

Launch Device::with_name(Launch launch) {
  KernelEntry& kernel = kernels_[launch.kernel];
  if (kernel.name.empty()) kernel.name = ptx::short_name(kernel.symbol);
  launch.name = kernel.name.c_str();
  return launch;
}

void Device::launch(const Launch& launch, void** arguments, bool cooperative) {
  if (launcher == nullptr) fail(Cause::failed, "It launches a kernel before it has been called.");
  if (cooperative) lacks("cooperative launches outside a whole program");
  launcher->launch(with_name(launch), arguments);
}

KernelAttributes Device::attributes(const void* handle) {
  const ptx::Function& function = function_of({"", {}, {}, 0, handle});
  const ptx::Kernel& kernel = optimised(function);
  const std::size_t by_default =
      shared_bytes_by_default - std::min(kernel.static_shared_bytes, shared_bytes_by_default);
  KernelAttributes found{kernel.static_shared_bytes,
                         kernels_[handle].most_dynamic_shared_bytes.value_or(by_default),
                         kernel.most_threads != 0 ? kernel.most_threads : Limits{}.block_threads,
                         module_of(function).optimised.module().architecture};
  for (const ptx::Kernel::Parameter& parameter : kernel.parameters)
    found.parameter_bytes.push_back(parameter.bytes);
  return found;
}

void Device::describe(void* properties) {
  reinterpret_cast<void (*)(void*)>(find_function(library_, "warpglass_describe_device"))(properties);
}

}  // namespace warpglass::capture
