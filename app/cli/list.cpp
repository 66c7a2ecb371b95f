#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/wiring.hpp"
#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"
#include "core/run/grading/starters.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass::cli {
namespace {

Json operation_json(const Operation& operation) {
  Json json;
  json["name"] = operation.name;
  json["summary"] = operation.summary;
  json["inputs"] = input_names(operation);
  json["parameters"] = Json::array();
  const Settings defaults = complete_settings(operation, {});
  for (const Parameter& parameter : operation.parameters) {
    Json& entry = json["parameters"].emplace_back();
    entry["name"] = parameter.name;
    entry["min"] = parameter.min;
    entry["max"] = parameter.max;
    entry["default"] = defaults.at(parameter.name);
  }
  for (const Variant* variant : variants_of(operation.name)) {
    Json& entry = json["variants"].emplace_back();
    entry["name"] = variant->name;
    entry["kind"] = kind_name(variant->spec.kind);
    entry["backends"] = variant->backends();
    entry["lesson"] = variant->spec.lesson;
    entry["fix"] = text_json(variant->spec.fix);
    entry["available"] = variant->why_unavailable().empty();
    entry["reason"] = text_json(variant->why_unavailable());
    entry["constraints"] = text_json(rules_text(variant->spec.rules));
  }
  return json;
}

void print_operation(const Operation& operation) {
  fmt::print("{}: {}\n", operation.name, operation.summary);
  const Settings defaults = complete_settings(operation, {});
  for (const Parameter& parameter : operation.parameters) {
    fmt::print("  --set {}={} ({} to {}): {}\n", parameter.name, defaults.at(parameter.name), parameter.min,
               parameter.max, parameter.help);
  }
  for (const std::string& name : input_names(operation)) {
    const auto buffers = buffers_given_as(operation, name);
    fmt::print("  --input {}={}: {} [{}]\n", name, buffers.size() > 1 ? "FILE.mtx" : "FILE.npy",
               element_name(buffers.back()->element), joined(buffers[0]->axes));
  }
  for (const Variant* variant : variants_of(operation.name)) {
    fmt::print("  {:<18}{:<10}{:<29}{}\n", variant->name, kind_name(variant->spec.kind),
               joined(variant->backends()), variant->spec.lesson);
    if (const std::string reason = variant->why_unavailable(); !reason.empty())
      fmt::print("{:<20}Unavailable. {}\n", "", reason);
  }
  fmt::print("\n");
}

}  // namespace

ExitStatus list_command(const Arguments& args) {
  register_ports();
  Json document;
  for (const Operation* operation : operations()) {
    document["ops"].push_back(operation_json(*operation));
    if (!args.json) print_operation(*operation);
  }
  if (!args.json) fmt::print("filter: {} Its examples:\n", find_operation("filter").summary);
  for (const Example& example : filter_examples()) {
    document["filters"].push_back({{"name", example.name}, {"summary", example.summary}});
    if (!args.json) fmt::print("  {:<18}{}\n", example.name, example.summary);
  }
  if (args.json) print_json(document);
  return right;
}

}  // namespace warpglass::cli
