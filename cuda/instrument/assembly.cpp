#include "cuda/instrument/assembly.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <set>
#include <vector>

#include "cuda/instrument/site.hpp"

namespace warpglass::emulator {
namespace {

constexpr std::string_view block_hook = "__sanitizer_cov_trace_pc";

struct Line {
  std::string_view text;
  enum class Role : std::uint8_t { plain, call, bare_store, division } role = Role::plain;
  Site site{};
};

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

unsigned take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  unsigned number = 0;
  text = {std::from_chars(text.begin(), text.end(), number).ptr, text.end()};
  return number;
}

void count_up(std::uint8_t& count) { count += count < 255 ? 1 : 0; }

// One of the emulated CUDA functions that stands for a GPU instruction, or one of the C library's.
bool calls_arithmetic(std::string_view call) {
  // By the start of the name: a user's function that takes a uchar4 has the namespace in its name too.
  if (call.starts_with("call\t_ZN9warpglass8emulator4cuda"))
    return !has(call, "make_") && !has(call, "sync") && !has(call, "ldg") && !has(call, "dim3");
  return starts_with_any(call, {"call\tsqrt", "call\tfm", "call\texp", "call\tpow", "call\thypot"});
}

void count_instruction(std::string_view instruction, std::uint16_t line, Site& block) {
  const std::string_view name = instruction.substr(0, instruction.find('\t'));
  const bool computes = starts_with_any(name, {"add", "sub", "mul", "div", "sqrt"});
  const bool floating = computes && (name.ends_with("ss") || name.ends_with("sd"));
  if (floating || (name == "call" && calls_arithmetic(instruction))) count_up(block.arithmetic);
  if (floating && name.ends_with("sd") && block.double_line == 0) block.double_line = line;
  // Unoptimised code mostly moves values to and from the stack, which a GPU keeps in registers.
  if (!has(instruction, "%rsp") && (computes || starts_with_any(name, {"imul", "idiv", "and", "or", "xor",
                                                                       "sa", "sh", "cmp", "cvt", "call"})))
    count_up(block.instructions);
}

// How many bytes it writes through a pointer; zero if it is no such instruction.
std::uint8_t bytes_stored(std::string_view instruction) {
  if (!instruction.starts_with("mov") || !instruction.ends_with(')')) return 0;
  const std::string_view address = instruction.substr(instruction.find(", ") + 2);
  if (has(address, "%rbp") || has(address, "%rsp") || has(address, "%rip") || has(address, "%fs")) return 0;
  const std::string_view kind = instruction.substr(3, instruction.find('\t') - 3);
  for (const auto& [name, bytes] : {std::pair<std::string_view, std::uint8_t>{"b", 1},
                                    {"w", 2},
                                    {"l", 4},
                                    {"ss", 4},
                                    {"d", 4},
                                    {"q", 8},
                                    {"sd", 8}}) {
    if (kind == name) return bytes;
  }
  return 16;
}

std::string text_before(const Line& line) {
  const std::string site = std::to_string(std::bit_cast<std::int64_t>(line.site));
  const std::string find_site = "\tmovq\twarpglass_site@gottpoff(%rip), %r11\n";
  switch (line.role) {
    case Line::Role::call:
      // No call passes anything in r10 or r11, but an indirect one may go through them.
      if (has(line.text, "%r1")) break;
      return "\tmovabsq\t$" + site + ", %r10\n" + find_site + "\tmovq\t%r10, %fs:(%r11)\n";
    case Line::Role::bare_store:
      return "\tpushq\t%rdi\n\tpushq\t%rsi\n\tleaq\t" +
             std::string(line.text.substr(line.text.find(", ") + 2)) + ", %rdi\n\tmovabsq\t$" + site +
             ", %rsi\n\tcall\twarpglass_bare_store@PLT\n\tpopq\t%rsi\n\tpopq\t%rdi\n";
    case Line::Role::division:  // so that a division by zero has its line
      return "\tpushq\t%r11\n" + find_site + "\tmovw\t$" + std::to_string(line.site.line) +
             ", %fs:(%r11)\n\tpopq\t%r11\n";
    case Line::Role::plain: break;
  }
  return {};
}

class Marker {
 public:
  explicit Marker(std::string_view own_file) : own_file_(own_file) {}

  void take(std::string_view text) {
    std::string_view body = text.substr(text.starts_with('\t') ? 1 : 0);
    if (body.starts_with(".loc ")) {
      body.remove_prefix(4);
      own_ = own_numbers_.contains(take_number(body));
      line_ = static_cast<std::uint16_t>(std::min(take_number(body), 0xFFFFU));
      return;
    }
    if (body.starts_with(".file ")) {
      body.remove_prefix(5);
      const unsigned number = take_number(body);
      if (body.ends_with(std::string(own_file_) + '"')) own_numbers_.insert(number);
    }
    // GCC 16 exports a copy of each vtable from every file, in spite of -fno-weak.
    if (body.starts_with(".globl\t_ZTV")) return;
    if (body.starts_with(".cfi_startproc")) block_ = 0;
    const bool is_call = body.starts_with("call\t");
    const bool starts_block = is_call && has(body, block_hook);
    if (starts_block && !own_) return;
    if (starts_block) block_ = lines_.size();
    Line& line = lines_.emplace_back(Line{text});
    if (!own_ || !text.starts_with('\t') || body.starts_with('.')) return;
    // The sequence that finds a thread-local variable must stay in one piece for the linker.
    if (is_call && !has(body, "__tls_get_addr"))
      line = {text, Line::Role::call, {.line = line_, .id = ++last_id_}};
    if (is_call && has(body, "__asan_")) store_hook_line_ = has(body, "__asan_store") ? line_ : 0;
    // GCC checks an address once, so the store of `a[i] += 1` has no hook of its own.
    if (const std::uint8_t bytes = bytes_stored(body); bytes != 0 && store_hook_line_ != line_)
      line = {text, Line::Role::bare_store, {.line = line_, .id = ++last_id_, .instructions = bytes}};
    if (starts_with_any(body, {"idiv", "divl", "divq"})) line = {text, Line::Role::division, {.line = line_}};
    if (block_ != 0 && !starts_block) count_instruction(body, line_, lines_[block_].site);
  }

  [[nodiscard]] std::string result() const {
    std::string text;
    for (const Line& line : lines_) text.append(text_before(line)).append(line.text) += '\n';
    return text;
  }

 private:
  std::string_view own_file_;
  std::set<unsigned> own_numbers_;
  std::vector<Line> lines_;
  bool own_ = false;
  std::uint16_t line_ = 0;
  std::uint16_t last_id_ = 0;
  std::uint16_t store_hook_line_ = 0;  // of the latest hook, if that was a store's
  std::size_t block_ = 0;              // the line that started the current basic block, or zero
};

}  // namespace

std::string mark_sites(std::string_view assembly, std::string_view own_file) {
  Marker marker(own_file);
  while (!assembly.empty()) {
    const std::size_t end = std::min(assembly.find('\n'), assembly.size());
    marker.take(assembly.substr(0, end));
    assembly.remove_prefix(std::min(end + 1, assembly.size()));
  }
  return marker.result();
}

}  // namespace warpglass::emulator
