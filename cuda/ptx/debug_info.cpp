#include "cuda/ptx/debug_info.hpp"

#include <dwarf.h>

#include <algorithm>

#include "core/base/failure.hpp"
#include "cuda/ptx/debug_corrections.hpp"
#include "cuda/ptx/debug_types.hpp"

namespace warpglass::ptx {
namespace {

class Reader {
 public:
  Reader(const Contents& section, std::size_t start) : at(start), section_(&section) {}

  std::size_t at;

  std::uint64_t fixed(unsigned bytes) {
    if (at > section_->bytes.size() || bytes > section_->bytes.size() - at)
      fail(Cause::failed, "The DWARF is cut off.");
    const Reference* reference = reference_here();
    std::uint64_t value = reference != nullptr ? reference->addend : 0;
    for (unsigned i = 0; i < bytes; ++i) value += std::uint64_t{section_->bytes[at++]} << 8 * i;
    return value;
  }

  std::uint64_t leb128() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      if (shift < 64) value |= (byte & 127U) << shift;
      if (byte < 128) return value;
    }
  }

  std::string text() {
    std::string all;
    while (const auto c = static_cast<char>(fixed(1))) all += c;
    return all;
  }

  // Returns where they start.
  std::size_t skip(std::uint64_t bytes) {
    if (bytes > section_->bytes.size() - at) fail(Cause::failed, "The DWARF is cut off.");
    return std::exchange(at, at + bytes);
  }

  [[nodiscard]] const Reference* reference_here() const {
    const auto found = std::ranges::lower_bound(section_->references, at, {}, &Reference::offset);
    return found != section_->references.end() && found->offset == at ? &*found : nullptr;
  }

 private:
  const Contents* section_;
};

struct Abbreviation {
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes{};  // and their forms
};

using Entry = DebugEntry;

class DebugReader {
 public:
  explicit DebugReader(Module& module) : module_(&module) {}

  void read(DebugInfo& into) {
    read_abbreviations();
    read_entries();
    for (const auto& [offset, entry] : entries_) {
      if (entry.tag == DW_TAG_inlined_subroutine && entry.function != 0) place_inlined_code(entry);
      if (entry.tag != DW_TAG_variable && entry.tag != DW_TAG_formal_parameter) continue;
      const Entry& declared = entry.origin != 0 ? entries_.at(entry.origin) : entry;
      // Names such as __range are the compiler's own.
      if (declared.name.empty() || declared.name.starts_with("__")) continue;
      SourceVariable variable{{declared.name, declared.line}, size_of_type(entries_, declared.type)};
      variable.scope_begin = entry.scope_begin;
      variable.scope_end = entry.scope_end;
      if (entry.function == 0 || is_users_own(declared, entries_.at(entry.function)))
        describe_type(entries_, declared, variable);
      if (entry.expression != 0) locate(Reader(section(".debug_info"), entry.expression), variable);
      if (entry.location_list) locate_by_list(*entry.location_list, variable);
      into[entry.function != 0 ? symbol_of(entries_.at(entry.function)) : ""].push_back(std::move(variable));
    }
  }

 private:
  [[nodiscard]] const Contents& section(std::string_view name) const { return module_->sections.at(name); }

  [[nodiscard]] const std::string& symbol_of(const Entry& function) const {
    const Entry& named =
        function.name.empty() && function.origin != 0 ? entries_.at(function.origin) : function;
    // A Numba kernel has been given its plain name.
    const bool is_renamed =
        !module_->functions.contains(named.linkage_name) && module_->functions.contains(named.name);
    return named.linkage_name.empty() || is_renamed ? named.name : named.linkage_name;
  }

  [[nodiscard]] const Entry& declaration_of(const Entry& function) const {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is one of the entries too
    return function.file == 0 && function.origin != 0 ? entries_.at(function.origin) : function;
  }

  void place_inlined_code(const Entry& call) {
    const Entry& caller = entries_.at(call.function);
    const auto function = module_->functions.find(symbol_of(caller));
    if (function == module_->functions.end() || function->second.line == 0 ||
        call.file != declaration_of(caller).file)
      return;
    std::vector<Statement>& statements = function->second.statements;
    const auto begin = std::ranges::find(statements, call.scope_begin, &Statement::label);
    const auto end = std::ranges::find(begin, statements.end(), call.scope_end, &Statement::label);
    for (Statement& statement : std::ranges::subrange(begin, end)) {
      if (statement.is_from_header)
        statement.line = function->second.line - declaration_of(caller).line + call.line;
    }
  }

  // And not of a header's function that was inlined.
  [[nodiscard]] bool is_users_own(const Entry& variable, const Entry& function) const {
    const auto found = module_->functions.find(symbol_of(function));
    const Entry& declared = declaration_of(function);
    return found != module_->functions.end() && found->second.line != 0 &&
           (variable.file == declared.file || variable.file == 0);
  }

  void read_abbreviations() {
    Reader reader(section(".debug_abbrev"), 0);
    while (const std::uint64_t code = reader.leb128()) {
      Abbreviation& made = abbreviations_[code] = {reader.leb128(), reader.fixed(1) != 0};
      for (std::uint64_t name = reader.leb128(), form = reader.leb128(); name != 0;
           name = reader.leb128(), form = reader.leb128())
        made.attributes.emplace_back(name, form);
    }
  }

  // For a block, where it starts.
  static std::uint64_t value_of(Reader& reader, std::uint64_t form) {
    switch (form) {
      case DW_FORM_flag_present: return 1;
      case DW_FORM_data1:
      case DW_FORM_flag:
      case DW_FORM_ref1: return reader.fixed(1);
      case DW_FORM_data2:
      case DW_FORM_ref2: return reader.fixed(2);
      case DW_FORM_data4:
      case DW_FORM_ref4:
      case DW_FORM_strp:
      case DW_FORM_sec_offset: return reader.fixed(4);
      case DW_FORM_addr:
      case DW_FORM_ref_addr:
      case DW_FORM_data8:
      case DW_FORM_ref8: return reader.fixed(8);
      case DW_FORM_sdata:
      case DW_FORM_udata:
      case DW_FORM_ref_udata: return reader.leb128();
      case DW_FORM_block1: return reader.skip(reader.fixed(1));
      case DW_FORM_block2: return reader.skip(reader.fixed(2));
      case DW_FORM_block4: return reader.skip(reader.fixed(4));
      case DW_FORM_block:
      case DW_FORM_exprloc: return reader.skip(reader.leb128());
      default: fail(Cause::failed, "The DWARF has an unknown form.");
    }
  }

  static std::size_t member_offset(Reader reader, std::uint64_t form, std::uint64_t value) {
    if (form != DW_FORM_block1 && form != DW_FORM_exprloc) return value;
    reader.at = value;
    return reader.fixed(1) == DW_OP_plus_uconst ? reader.leb128() : 0;
  }

  static void read_attribute(Reader& reader, std::uint64_t name, std::uint64_t form, Entry& entry) {
    if (form == DW_FORM_string) {
      std::string text = reader.text();
      if (name == DW_AT_name) entry.name = text;
      if (name == DW_AT_MIPS_linkage_name || name == DW_AT_linkage_name) entry.linkage_name = std::move(text);
      return;
    }
    if (const Reference* label = reader.reference_here()) {
      if (name == DW_AT_low_pc) entry.scope_begin = label->symbol;
      if (name == DW_AT_high_pc) entry.scope_end = label->symbol;
    }
    const std::uint64_t value = value_of(reader, form);
    if (name == DW_AT_decl_file || name == DW_AT_call_file) entry.file = value;
    if (name == DW_AT_decl_line || name == DW_AT_call_line) entry.line = static_cast<int>(value);
    if (name == DW_AT_encoding) entry.encoding = value;
    if (name == DW_AT_bit_size) entry.is_bit_field = true;
    if (name == DW_AT_data_member_location) entry.member_offset = member_offset(reader, form, value);
    const bool is_list = form == DW_FORM_data4 || form == DW_FORM_sec_offset;
    if (name == DW_AT_type) entry.type = value;
    if (name == DW_AT_abstract_origin || name == DW_AT_specification) entry.origin = value;
    if (name == DW_AT_byte_size) entry.bytes = value;
    if (name == DW_AT_count || name == DW_AT_upper_bound)
      entry.elements = value + (name == DW_AT_upper_bound);
    if (name == DW_AT_location && is_list) entry.location_list = value;
    if (name == DW_AT_location && !is_list) entry.expression = value;
  }

  // The compilers write one unit, so references count from the start of the section.
  void read_entries() {
    constexpr std::size_t header_bytes = 11;
    Reader reader(section(".debug_info"), header_bytes);
    std::vector<std::size_t> parents;
    do {
      const std::size_t offset = reader.at;
      const std::uint64_t code = reader.leb128();
      if (code == 0) {
        if (!parents.empty()) parents.pop_back();
        continue;
      }
      const Abbreviation& shape = abbreviations_.at(code);
      Entry& entry = entries_[offset] = {shape.tag};
      for (const auto& [name, form] : shape.attributes) read_attribute(reader, name, form, entry);
      if (!parents.empty()) {
        Entry& parent = entries_.at(parents.back());
        entry.function = parent.tag == DW_TAG_subprogram ? parents.back() : parent.function;
        if (entry.tag == DW_TAG_subrange_type) parent.elements *= entry.elements;
        if (entry.tag == DW_TAG_subrange_type || entry.member_offset) parent.parts.push_back(offset);
        if (entry.scope_begin.empty())
          std::tie(entry.scope_begin, entry.scope_end) = std::tie(parent.scope_begin, parent.scope_end);
      }
      if (shape.has_children) parents.push_back(offset);
    } while (!parents.empty());
  }

  static void locate(Reader reader, SourceVariable& variable) {
    const std::uint64_t operation = reader.fixed(1);
    if (operation == DW_OP_regx) {
      // The number spells the register's name.
      std::string name;
      for (std::uint64_t letters = reader.leb128(); letters != 0; letters >>= 8U)
        name.insert(name.begin(), static_cast<char>(letters));
      variable.registers.push_back(std::move(name));
    } else if (operation == DW_OP_addr && reader.reference_here() != nullptr) {
      variable.symbol = reader.reference_here()->symbol;
      reader.skip(8);
      // An expression starts with its length.
      constexpr std::size_t address_alone = 9;
      reader.at -= address_alone + 1;
      if (reader.fixed(1) == address_alone) return;
      reader.skip(address_alone);
      if (reader.fixed(1) == DW_OP_plus_uconst) variable.offset = reader.leb128();
    }
  }

  void locate_by_list(std::size_t list, SourceVariable& variable) const {
    for (Reader reader(section(".debug_loc"), list); reader.reference_here() != nullptr;) {
      reader.skip(16);
      const Reader expression(section(".debug_loc"), reader.skip(reader.fixed(2)));
      if (Reader(expression).fixed(1) == DW_OP_regx) locate(expression, variable);
    }
  }

  Module* module_;
  std::map<std::uint64_t, Abbreviation> abbreviations_;
  DebugEntries entries_;
};

}  // namespace

DebugInfo read_debug_info(Module& module) {
  DebugInfo info;
  // Without names, a kernel still runs and its faults are still found.
  if (module.sections.contains(".debug_info")) attempt([&] { DebugReader(module).read(info); });
  for (auto& [symbol, variables] : info) {
    const auto function = module.functions.find(symbol);
    if (function != module.functions.end() && function->second.line != 0)
      correct_variables(function->second, variables);
  }
  return info;
}

}  // namespace warpglass::ptx
