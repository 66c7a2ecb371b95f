#include <algorithm>
#include <bit>
#include <charconv>

#include "cuda/ptx/lexer.hpp"
#include "cuda/ptx/module.hpp"

namespace warpglass::ptx {
namespace {

using Kind = Argument::Kind;

constexpr std::size_t most_bytes = std::size_t{1} << 46U;
constexpr int deepest_list = 8;

std::optional<StateSpace> space_named(std::string_view directive) {
  constexpr std::array<std::string_view, 6> names{".reg", ".param", ".local", ".shared", ".const", ".global"};
  const auto* const found = std::ranges::find(names, directive);
  return found != names.end() ? std::optional(static_cast<StateSpace>(found - names.begin())) : std::nullopt;
}

template <class... Options>
bool parse_all(std::string_view text, auto& value, Options... options) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, options...);
  return error == std::errc() && end == text.end();
}

std::optional<Argument> number_from(std::string_view text) {
  Argument number{Kind::integer};
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : ' ';
  if (prefix == 'f' || prefix == 'd') {
    number.kind = prefix == 'f' ? Kind::single : Kind::real;
    return parse_all(text.substr(2), number.value, 16) ? std::optional(number) : std::nullopt;
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  const bool prefixed = prefix == 'x' || prefix == 'b';
  const int plain_base = text.starts_with('0') ? 8 : 10;
  if (prefixed ? parse_all(text.substr(2), number.value, prefix == 'x' ? 16 : 2)
               : parse_all(text, number.value, plain_base))
    return number;
  double real = 0;
  if (!parse_all(text, real)) return std::nullopt;
  return Argument{.kind = Kind::real, .value = std::bit_cast<std::uint64_t>(real)};
}

// The .file directives come last, and are needed first.
std::map<std::uint64_t, int> lines_before_files(std::string_view text, const SourceMap& sources) {
  std::map<std::uint64_t, int> numbers;
  for (std::size_t at = 0; (at = text.find(".file", at)) != std::string_view::npos; ++at) {
    Lexer lexer(text.substr(at, std::min<std::size_t>(text.size() - at, 10'000)));
    std::uint64_t number = 0;
    if (!lexer.accept(".file") || !lexer.at_number() || !parse_all(lexer.take(), number)) continue;
    // Newer clangs give the folder first.
    for (int part = 0; part < 2 && lexer.peek().size() >= 2 && lexer.peek().starts_with('"'); ++part) {
      const std::string_view quoted = lexer.take();
      if (const SourceMap::File* file = sources.find(quoted.substr(1, quoted.size() - 2)))
        numbers[number] = file->lines_before;
    }
  }
  return numbers;
}

class Parser {
 public:
  Parser(std::string_view text, const SourceMap& sources)
      : lexer_(text), own_files_(lines_before_files(text, sources)) {}

  Module parse() && {
    if (lexer_.peek() != ".version") lexer_.fail_wanting(".version");
    while (!lexer_.peek().empty()) top_level();
    return std::move(module_);
  }

 private:
  using Location = std::array<std::uint64_t, 3>;  // file, line and column

  Argument literal() {
    const bool negative = lexer_.accept("-");
    auto number = lexer_.at_number() ? number_from(lexer_.peek()) : std::nullopt;
    if (!number) lexer_.fail_wanting("a number");
    lexer_.take();
    if (negative && number->kind == Kind::integer) number->value = 0 - number->value;
    if (negative && number->kind != Kind::integer)
      number->value ^= std::uint64_t{1} << (number->kind == Kind::single ? 31U : 63U);
    return *number;
  }

  std::size_t count(std::size_t most = most_bytes) {
    const Argument number = literal();
    if (number.kind != Kind::integer || number.value > most)
      lexer_.fail_wanting("a smaller count before this");
    return number.value;
  }

  std::uint64_t addend() {
    std::uint64_t sum = 0;
    while (lexer_.accept("+") || lexer_.peek() == "-") sum += literal().value;
    return sum;
  }

  Argument list(Kind kind, std::string_view end, int depth) {  // NOLINT(misc-no-recursion)
    if (depth == deepest_list) lexer_.fail_wanting("fewer brackets");
    Argument all{kind};
    if (lexer_.accept(end)) return all;
    do {
      all.items.push_back(argument(depth + 1));
    } while (lexer_.accept(","));
    lexer_.expect(end);
    return all;
  }

  Argument argument(int depth = 0) {  // NOLINT(misc-no-recursion)
    if (lexer_.accept("[")) return list(Kind::address, "]", depth);
    if (lexer_.accept("(")) return list(Kind::list, ")", depth);
    Argument one;
    if (lexer_.accept("{")) {
      one = list(Kind::list, "}", depth);
    } else {
      const bool negated = lexer_.accept("!");
      one = lexer_.at_name() ? Argument{Kind::name, negated, lexer_.take()} : literal();
      one.value += addend();
    }
    if (!lexer_.accept("|")) return one;
    return {.kind = Kind::list, .items = {std::move(one), {.name = lexer_.take_name()}}};
  }

  // A number, or an address as symbol+8, generic(symbol)+8 or 0xFF00(symbol+8), which is one byte of it.
  void initial_value(Contents& contents, Type type) {
    const unsigned bytes = std::min(size_of(type), 8U);
    const Argument number = lexer_.at_number() || lexer_.peek() == "-" ? literal() : Argument{};
    const bool masked = number.kind != Kind::name && lexer_.accept("(");
    std::uint64_t value = 0;
    if (number.kind == Kind::name || masked) {
      const bool generic = lexer_.accept("generic") && lexer_.accept("(");
      const std::string_view symbol = lexer_.take();
      if (generic) lexer_.expect(")");
      contents.references.push_back(
          {contents.bytes.size(), symbol, addend(), bytes,
           masked ? static_cast<unsigned>(std::countr_zero(number.value)) % 64 : 0});
      if (masked) lexer_.expect(")");
    } else {
      value = literal_as(number, type);
    }
    for (unsigned i = 0; i < bytes; ++i) contents.bytes.push_back(static_cast<std::uint8_t>(value >> 8 * i));
  }

  void initialiser(Declaration& declared) {
    int depth = 0;
    do {
      while (lexer_.accept("{")) ++depth;
      if (lexer_.peek() != "}") initial_value(declared.initial, declared.type);
      while (depth > 0 && lexer_.accept("}")) --depth;
    } while (depth > 0 && lexer_.accept(","));
    if (declared.bytes == 0) declared.bytes = declared.initial.bytes.size();
    if (depth != 0 || declared.initial.bytes.size() > declared.bytes)
      lexer_.fail_wanting("the end of the values");
  }

  // All that comes before the name.
  Declaration specifiers() {
    const auto space = space_named(lexer_.peek());
    if (!space) lexer_.fail_wanting("a declaration");
    lexer_.take();
    Declaration declared{.space = *space, .scope = scope_};
    std::size_t elements = 1;
    bool is_pointer = false;  // what follows .ptr is about its target
    while (lexer_.at_directive()) {
      const std::string_view word = lexer_.take().substr(1);
      is_pointer = is_pointer || word == "ptr";
      if (word == "align") declared.alignment = std::max<std::size_t>(count(1U << 20U) * !is_pointer, 1);
      if (word == "attribute") skip_past(")");
      if (word == "v2" || word == "v4") elements = word == "v2" ? 2 : 4;
      if (declared.type == Type::none) declared.type = type_named(word);
    }
    if (declared.type == Type::none) lexer_.fail_wanting("a type");
    declared.bytes = elements * size_of(declared.type);
    declared.alignment = std::max(declared.alignment, declared.bytes);
    return declared;
  }

  Declaration declarator(Declaration declared) {
    declared.name = lexer_.take_name();
    if (lexer_.accept("<")) {
      declared.numbered = count();
      lexer_.expect(">");
    }
    while (lexer_.accept("[")) {
      declared.bytes *=
          lexer_.peek() == "]" ? 0 : count(most_bytes / std::max<std::size_t>(declared.bytes, 1));
      lexer_.expect("]");
    }
    if (lexer_.accept("=")) initialiser(declared);
    return declared;
  }

  void declarations(std::vector<Declaration>& into) {
    const Declaration common = specifiers();
    do {
      into.push_back(declarator(common));
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::vector<Declaration> parameters() {
    std::vector<Declaration> all;
    if (!lexer_.accept("(") || lexer_.accept(")")) return all;
    do {
      all.push_back(declarator(specifiers()));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return all;
  }

  void skip_past(std::string_view token) {
    while (lexer_.take() != token) {
    }
  }

  Location location() { return {count(), count(1U << 30U), count()}; }

  // Zero outside the user's files.
  [[nodiscard]] int own_line(const Location& at) const {
    const auto file = own_files_.find(at[0]);
    return file != own_files_.end() && at[1] != 0 ? file->second + static_cast<int>(at[1]) : 0;
  }

  // Code that was inlined from a header gets the line that called it.
  void source_line() {
    const Location here = location();
    int line = own_line(here);
    while (lexer_.accept(",")) {
      if (lexer_.take() != "inlined_at") {
        argument();
      } else if (const Location caller = location(); line == 0) {
        line = own_line(caller) != 0 ? own_line(caller) : inlined_lines_[caller];
      }
    }
    inlined_lines_[here] = line;
    if (line != 0) line_ = line;
    in_header_ = line == 0 && here[1] != 0;
    in_prologue_ = here[1] != 0 && here[2] == 0;
    lacks_line_ = lacks_line_ && here[1] == 0;
  }

  // What only joins basic blocks has no .loc of its own, and so seems to be of the line above it.
  bool is_glue(const Statement& statement) {
    const std::string_view opcode = statement.opcode;
    const bool joins = opcode.starts_with("mov") || opcode.starts_with("bra") ||
                       opcode.starts_with("st.param") || opcode == "ret";
    const bool glue = in_prologue_ || (lacks_line_ && joins && !statement.guard);
    lacks_line_ = (lacks_line_ && joins) || (statement.guard && opcode.starts_with("bra"));
    return glue;
  }

  void statement(Function& function) {
    Statement made{.scope = scope_, .line = line_, .is_from_header = in_header_};
    if (lexer_.accept("@")) made.guard = Argument{Kind::name, lexer_.accept("!"), lexer_.take_name()};
    const std::string_view word = lexer_.take_name();
    if (lexer_.accept(":")) {
      made.label = word;
      lacks_line_ = lacks_line_ || word.find("BB") != std::string_view::npos;
      if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
        skip_past(";");
        return;
      }
      if (lexer_.accept(".branchtargets")) made.arguments = list(Kind::list, ";", 0).items;
    } else {
      made.opcode = word;
      while (lexer_.at_directive()) made.opcode += lexer_.take();
      made.arguments = list(Kind::list, ";", 0).items;
      made.is_glue = is_glue(made);
    }
    made.word = word;
    // A constant that two lines share is set up in the middle of the later one, under the earlier one's
    // number.
    if (std::vector<Statement>& before = function.statements;
        before.size() > 1 && before.end()[-2].line == made.line) {
      Statement& middle = before.back();
      if (middle.line < made.line && middle.opcode.starts_with("mov") && middle.arguments.size() == 2 &&
          middle.arguments[1].name.empty())
        middle.is_glue = true;
    }
    function.statements.push_back(std::move(made));
  }

  void body(Function& function) {
    line_ = 0;
    lacks_line_ = false;
    in_prologue_ = true;
    inlined_lines_.clear();
    while (true) {
      if (lexer_.accept("}")) {
        if (scope_ == 0) return;
        scope_ = function.outer_scope[scope_];
      } else if (lexer_.accept("{")) {
        function.outer_scope.push_back(scope_);
        scope_ = static_cast<unsigned>(function.outer_scope.size() - 1);
      } else if (lexer_.accept(".loc")) {
        source_line();
        if (function.line == 0) function.line = line_;
      } else if (lexer_.accept(".pragma")) {
        skip_past(";");
      } else if (lexer_.at_directive()) {
        declarations(function.declarations);
      } else if (!lexer_.accept(";")) {
        statement(function);
      }
    }
  }

  void function(bool is_kernel) {
    Function made{.is_kernel = is_kernel};
    if (lexer_.accept(".attribute")) skip_past(")");
    made.results = parameters();
    made.name = lexer_.take_name();
    made.parameters = parameters();
    while (lexer_.at_directive()) {
      const std::string_view directive = lexer_.take();
      if (directive == ".pragma") skip_past(";");
      std::size_t product = 1;
      while (lexer_.at_number() || lexer_.accept(","))
        product = std::min<std::size_t>(product * count(1U << 20U), 1U << 30U);
      if (directive == ".maxntid" || directive == ".reqntid")
        made.most_threads = static_cast<unsigned>(product);
    }
    made.is_defined = lexer_.accept("{");
    made.is_defined ? body(made) : lexer_.expect(";");
    if (Function& known = module_.functions[made.name]; !known.is_defined) known = std::move(made);
  }

  void section() {
    Contents& contents = module_.sections[lexer_.take()];
    lexer_.expect("{");
    while (!lexer_.accept("}")) {
      const Type type = lexer_.at_directive() ? type_named(lexer_.peek().substr(1)) : Type::none;
      lexer_.take();
      if (type == Type::none) continue;  // a label
      do {
        initial_value(contents, type);
        if (lexer_.accept("-")) lexer_.take();
      } while (lexer_.accept(","));
    }
  }

  void top_level() {
    if (space_named(lexer_.peek())) {
      declarations(module_.variables);
      return;
    }
    if (!lexer_.at_directive()) lexer_.fail_wanting("a directive");
    const std::string_view directive = lexer_.take();
    if (directive == ".entry" || directive == ".func") {
      function(directive == ".entry");
      return;
    }
    if (directive == ".section") {
      section();
      return;
    }
    if (const std::string_view target = lexer_.peek(); directive == ".target" && target.starts_with("sm_"))
      std::from_chars(target.begin() + 3, target.end(), module_.architecture);
    // The rest say nothing that the interpreter needs.
    while (!lexer_.peek().empty() && !lexer_.at_directive()) lexer_.take();
  }

  Lexer lexer_;
  std::map<std::uint64_t, int> own_files_;  // by number: the lines before each
  Module module_;
  unsigned scope_ = 0;
  int line_ = 0;
  bool in_header_ = false;
  bool in_prologue_ = false;
  bool lacks_line_ = false;
  std::map<Location, int> inlined_lines_;
};

}  // namespace

Module parse(std::string_view text, const SourceMap& sources) { return Parser(text, sources).parse(); }

std::uint64_t literal_as(const Argument& literal, Type type) {
  if (type == Type::pred) return literal.value != 0 ? ~0U : 0;
  const bool wants_double = size_of(type) == 8;
  if (literal.kind == Kind::integer ? type != Type::f32 && type != Type::f64
                                    : wants_double == (literal.kind == Kind::real))
    return literal.value;
  auto value = std::bit_cast<double>(literal.value);
  if (literal.kind == Kind::single) value = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
  if (literal.kind == Kind::integer) value = static_cast<double>(static_cast<std::int64_t>(literal.value));
  return wants_double ? std::bit_cast<std::uint64_t>(value)
                      : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace warpglass::ptx
