#include "core/model/variant.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <ranges>

#include "core/base/embedded.hpp"
#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

std::deque<Variant>& registry() {
  static std::deque<Variant> all;
  return all;
}

Variant& entry_for(Variant variant) {
  const auto known = std::ranges::find_if(
      registry(), [&](const Variant& other) { return other.op == variant.op && other.name == variant.name; });
  return known == registry().end() ? registry().emplace_back(std::move(variant)) : *known;
}

std::string with_hyphens(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', '-');
  return text;
}

const Variant* best_of(const std::vector<const Variant*>& ladder, std::string_view backend) {
  const Variant* best = nullptr;
  for (const Variant* variant : ladder) {
    if (backend == "emulator" && variant->spec.best_emulated) return variant;
    const Kind kind = variant->spec.kind;
    if (variant->runs_on(backend) && (kind == Kind::rung || kind == Kind::baseline) &&
        variant->why_unavailable().empty())
      best = variant;
  }
  return best;
}

}  // namespace

std::vector<std::string> Variant::backends() const {
  const auto names = std::views::keys(host_code);
  return {names.begin(), names.end()};
}

std::string_view Variant::source(std::string_view backend) const {
  const auto port = ports.find(backend);
  return text.empty() ? embedded_file(port != ports.end() ? port->second.path : path) : text;
}

std::string_view Variant::lesson(std::string_view backend) const {
  const auto port = ports.find(backend);
  return port != ports.end() ? port->second.lesson.c_str() : spec.lesson;
}

std::string Variant::why_unavailable() const {
  const char* reason = spec.why_unavailable != nullptr ? spec.why_unavailable() : nullptr;
  return reason != nullptr ? reason : why_not_built;
}

const char* kind_name(Kind kind) {
  switch (kind) {
    case Kind::rung: return "rung";
    case Kind::library: return "library";
    case Kind::trap: return "trap";
    case Kind::baseline: return "baseline";
  }
  return "";
}

std::string folder_name(std::string_view path) {
  path = path.substr(0, path.rfind('/'));
  return std::string(path.substr(path.rfind('/') + 1));
}

void register_loaded_variant(const Variant& variant) { entry_for(variant) = variant; }

void add_variant(Variant variant, std::string_view backend, const VariantSpec& spec) {
  Variant& entry = entry_for(std::move(variant));
  if (backend == "probed") {
    entry.probed = spec.launch;
    return;
  }
  entry.spec = spec;
  entry.isolated = spec.strays;
  entry.host_code[std::string(backend)] = spec.launch;
}

Variant& variant_of_file(std::string_view path) {
  std::string_view stem = path;
  stem.remove_prefix(stem.rfind('/') + 1);
  stem = stem.substr(0, stem.rfind('.'));
  Variant variant{.op = folder_name(path),
                  .name = with_hyphens(stem.substr(stem.find('_') + 1)),
                  .path = std::string(path)};
  std::from_chars(stem.begin(), stem.end(), variant.order);
  return entry_for(std::move(variant));
}

bool register_variant(const char* path, const char* backend, const VariantSpec& spec) noexcept {
  add_variant(variant_of_file(path), backend, spec);
  return true;
}

bool register_unbuilt_variant(const char* path, Kind kind, const char* lesson, const char* reason) noexcept {
  register_variant(path, "cuda", {.lesson = lesson, .kind = kind});
  registry().back().why_not_built = reason;
  return true;
}

std::vector<const Variant*> variants_of(std::string_view op) {
  std::vector<const Variant*> ladder;
  for (const Variant& variant : registry()) {
    if (variant.op == op) ladder.push_back(&variant);
  }
  std::ranges::sort(ladder, {}, &Variant::order);
  return ladder;
}

std::vector<const Variant*> variants_on(std::string_view op, std::string_view backend) {
  std::vector<const Variant*> ladder = variants_of(op);
  std::erase_if(ladder, [&](const Variant* variant) { return !variant->runs_on(backend); });
  return ladder;
}

const Variant& find_variant(std::string_view op, std::string_view name, std::string_view backend) {
  const std::vector<const Variant*> ladder = variants_of(op);
  if (name == "best") {
    if (const Variant* best = best_of(ladder, backend)) return *best;
    fail(Cause::unavailable, "{} has no variant for the {} back end.", op, backend);
  }
  std::string wanted = with_hyphens(name);
  if (name == "textbook" && backend == "cpu") wanted = "plain";
  if (name == "textbook" && backend == "openacc") wanted = "directives";
  if (name == "textbook" && variants_on(op, backend).empty() && backend != "cuda" && backend != "auto")
    fail(Cause::bad_request, "{} has no variant for the {} back end.", op, backend);
  std::vector<std::string> names;
  for (const Variant* variant : ladder) {
    if (variant->name == wanted) return *variant;
    names.push_back(variant->name);
  }
  fail(Cause::bad_request, "{} has no variant \"{}\". Choose from {}, or best.", op, printable(name),
       joined(names));
}

}  // namespace warpglass
