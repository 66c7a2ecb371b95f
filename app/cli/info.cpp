#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "app/wiring.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

bool has_limits(const BackendInfo& info) { return info.available() && info.limits.shared_bytes != 0; }

Json backend_json(const BackendInfo& info) {
  Json json;
  json["name"] = info.name;
  json["available"] = info.available();
  json["device"] = text_json(info.device);
  json["reason"] = text_json(info.reason);
  json["details"] = text_json(info.details);
  json["software"] = info.available() ? Json(info.processor != Processor::gpu) : Json();
  json["devices"] = info.devices;
  Json& limits = json["limits"];
  if (has_limits(info)) {
    limits["block_threads"] = info.limits.block_threads;
    limits["block"] = shape_json(info.limits.block);
    limits["grid"] = shape_json(info.limits.grid);
    limits["shmem"] = info.limits.shared_bytes;
  }
  return json;
}

void print_backend(const BackendInfo& info) {
  if (!info.available()) {
    fmt::print("{:<10}unavailable. {}\n", info.name, info.reason);
    return;
  }
  fmt::print("{:<10}{}\n{:<10}{}\n", info.name, info.device, "", info.details);
  for (int number = 0; const std::string& device : info.devices)
    fmt::print("{:<10}--device {}: {}\n", "", number++, device);
  if (!has_limits(info)) return;
  const Limits& limits = info.limits;
  fmt::print(
      "{:<10}a block: {} threads, at most {}, with {} bytes of shared memory\n{:<10}a grid: at most {}\n", "",
      grouped(limits.block_threads), shape_text(limits.block), grouped(limits.shared_bytes), "",
      shape_text(limits.grid));
}

}  // namespace

ExitStatus info_command(const Arguments& args) {
  const Services services = make_services();
  services.backends.start_all();
  Json document;
  document["version"] = WARPGLASS_VERSION;
  for (const BackendInfo& info : services.backends.infos()) {
    document["backends"].push_back(backend_json(info));
    if (!args.json) print_backend(info);
  }
  const Toolkit toolkit = find_toolkit();
  document["compiler"] = compiler_json(toolkit);
  if (args.json) {
    print_json(document);
    return right;
  }
  fmt::print("{:<10}{}\n{:<10}for host code: {}\n", "compiler", compiler_text(toolkit), "",
             toolkit.cxx.empty() ? "none; install g++" : printable(toolkit.cxx));
  if (toolkit.nvcc.empty())
    fmt::print("{:<10}for PTX: {}\n", "",
               toolkit.clang.empty() ? "none; install clang" : printable(toolkit.clang));
  for (const std::string& line : toolkit.passed_over) fmt::print("{:<10}{}\n", "", line);
  return right;
}

}  // namespace warpglass::cli
