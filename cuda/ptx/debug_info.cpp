#include "cuda/ptx/debug_info.hpp"

#include <dwarf.h>

#include <algorithm>

#include "core/base/failure.hpp"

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

struct Entry {
  std::uint64_t tag = 0;
  std::size_t function = 0;  // the entry that it lies in
  std::string name{};
  std::string linkage_name{};
  std::size_t type = 0;
  std::size_t origin = 0;
  std::size_t bytes = 0;
  std::size_t elements = 1;
  std::size_t expression = 0;
  std::optional<std::size_t> location_list{};
};

class DebugReader {
 public:
  explicit DebugReader(const Module& module) : module_(&module) {}

  void read(DebugInfo& into) {
    read_abbreviations();
    read_entries();
    for (const auto& [offset, entry] : entries_) {
      if ((entry.tag != DW_TAG_variable && entry.tag != DW_TAG_formal_parameter) || entry.function == 0)
        continue;
      const Entry& declared = entry.origin != 0 ? entries_.at(entry.origin) : entry;
      // Names such as __range are the compiler's own.
      if (declared.name.empty() || declared.name.starts_with("__")) continue;
      SourceVariable variable{declared.name, size_of(declared.type)};
      if (entry.expression != 0) locate(Reader(section(".debug_info"), entry.expression), variable);
      if (entry.location_list) locate_by_list(*entry.location_list, variable);
      into[symbol_of(entries_.at(entry.function))].push_back(std::move(variable));
    }
  }

 private:
  [[nodiscard]] const Contents& section(std::string_view name) const { return module_->sections.at(name); }

  [[nodiscard]] const std::string& symbol_of(const Entry& function) const {
    const Entry& named =
        function.name.empty() && function.origin != 0 ? entries_.at(function.origin) : function;
    return named.linkage_name.empty() ? named.name : named.linkage_name;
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

  static void read_attribute(Reader& reader, std::uint64_t name, std::uint64_t form, Entry& entry) {
    if (form == DW_FORM_string) {
      std::string text = reader.text();
      if (name == DW_AT_name) entry.name = text;
      if (name == DW_AT_MIPS_linkage_name || name == DW_AT_linkage_name) entry.linkage_name = std::move(text);
      return;
    }
    const std::uint64_t value = value_of(reader, form);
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
      }
      if (shape.has_children) parents.push_back(offset);
    } while (!parents.empty());
  }

  // Zero if it is unknown.
  [[nodiscard]] std::size_t size_of(std::size_t type) const {
    std::size_t elements = 1;
    for (int depth = 0; depth < 64 && type != 0; ++depth) {
      const Entry& entry = entries_.at(type);
      if (entry.tag == DW_TAG_pointer_type || entry.tag == DW_TAG_reference_type ||
          entry.tag == DW_TAG_rvalue_reference_type)
        return elements * 8;
      if (entry.bytes != 0) return elements * entry.bytes;
      elements *= entry.elements;
      type = entry.type;
    }
    return 0;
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

  const Module* module_;
  std::map<std::uint64_t, Abbreviation> abbreviations_;
  std::map<std::size_t, Entry> entries_;
};

}  // namespace

DebugInfo read_debug_info(const Module& module) {
  DebugInfo info;
  // Without names, a kernel still runs and its faults are still found.
  if (module.sections.contains(".debug_info")) attempt([&] { DebugReader(module).read(info); });
  return info;
}

}  // namespace warpglass::ptx
