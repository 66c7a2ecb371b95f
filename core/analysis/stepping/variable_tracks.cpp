#include "core/analysis/stepping/variable_tracks.hpp"

#include <algorithm>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {

namespace {

// Empty unless the line declares just one.
std::string bool_declared_on(std::string_view source, int line) {
  const std::string code = code_only(source);
  const std::vector<std::string_view> lines = lines_of(code);
  if (line < 1 || line > std::ssize(lines)) return "";
  const std::string_view text = lines[static_cast<std::size_t>(line - 1)];
  const std::size_t equals = text.find('=');
  const bool is_one = find_word(text, "bool") < equals && equals != nowhere && split_list(text).size() == 1 &&
                      std::ranges::count(text, ';') <= 1;
  return is_one ? std::string(name_before(text, equals)) : "";
}

}  // namespace

VariableTracks::VariableTracks(const Frame& function, StepRecord& record)
    : function_(&function), first_track_(static_cast<std::uint32_t>(record.tracks.size())) {
  for (const LocalSymbol& local : function.symbols) {
    const Symbol& symbol = *local.symbol;
    const std::string& name =
        names_.emplace_back(symbol.name.empty() ? bool_declared_on(record.source, symbol.line) : symbol.name);
    for (const Field& field : symbol.type.fields) {
      for (const unsigned place : local.places)
        (local.is_parameter ? parameters_ : places_)
            .push_back({place + field.offset, static_cast<unsigned>(bytes_of(field.type)),
                        static_cast<std::uint32_t>(record.tracks.size()), &local});
      record.tracks.push_back(
          {name + field.path, field, field.path.empty() ? symbol.element.bytes : 0, local.is_parameter});
    }
    const std::string note = fmt::format("Only {} of the values in {} are shown.", symbol.type.fields.size(),
                                         printable(symbol.name));
    if (symbol.type.has_more_fields && std::ranges::count(record.notes, note) == 0)
      record.notes.push_back(note);
  }
  std::ranges::stable_sort(places_, {}, &Place::byte);
}

std::span<const VariableTracks::Place> VariableTracks::overlapping(std::size_t byte,
                                                                   std::size_t bytes) const {
  auto first = std::ranges::lower_bound(places_, byte - std::min<std::size_t>(byte, 7), {}, &Place::byte);
  while (first != places_.end() && first->byte + first->bytes <= byte) ++first;
  return {first, std::ranges::lower_bound(first, places_.end(), byte + bytes, {}, &Place::byte)};
}

bool VariableTracks::may_only_move(const Instruction& instruction, std::uint32_t track) const {
  const Operand source = instruction.sources[0];
  return instruction.effect == Effect::move && !source.constant &&
         std::ranges::count(overlapping(4 * source.slot + source.first_byte, source.bytes), track,
                            &Place::track) != 0;
}

std::uint32_t VariableTracks::scope_at(const Instruction& instruction, StepRecord& record) {
  const auto [known, fresh] = scope_of_statement_.try_emplace(instruction.statement);
  if (!fresh) return known->second;
  // Of two with one name, the inner one hides the other.
  std::map<std::string_view, std::pair<const LocalSymbol*, std::uint32_t>> visible;
  std::uint32_t track = first_track_;
  for (const LocalSymbol& local : function_->symbols) {
    const std::string& name = names_[static_cast<std::size_t>(&local - function_->symbols.data())];
    if (!name.empty() && instruction.statement >= local.first_statement &&
        instruction.statement < local.end_statement && local.symbol->line <= instruction.line)
      visible[name] = {&local, track};
    track += static_cast<std::uint32_t>(local.symbol->type.fields.size());
  }
  std::vector<std::pair<int, std::uint32_t>> by_line;
  for (const auto& [name, entry] : visible) {
    for (std::uint32_t field = 0; field < entry.first->symbol->type.fields.size(); ++field)
      by_line.emplace_back(entry.first->symbol->line, entry.second + field);
  }
  std::ranges::sort(by_line);
  std::vector<std::uint32_t> tracks(by_line.size());
  std::ranges::transform(by_line, tracks.begin(), [](const auto& each) { return each.second; });
  const auto [scope, is_new] = scopes_.try_emplace(tracks, record.scopes.size());
  if (is_new) record.scopes.push_back(std::move(tracks));
  return known->second = scope->second;
}

}  // namespace warpglass
