// The functions that a kernel calls and the driver supplies. clang's PTX also leaves mathematics to such
// calls.
#include <cmath>
#include <cstdio>

#include "core/base/text.hpp"
#include "core/model/finding.hpp"
#include "cuda/ptx/block.hpp"
#include "cuda/ptx/floats.hpp"
#include "cuda/ptx/instructions/access.hpp"

namespace warpglass::ptx {
namespace {

constexpr std::size_t longest_text = 65'536;

std::string text_at(Warp& warp, const Op& op, unsigned lane, std::uint64_t address) {
  if (address == 0) return "(null)";
  std::string text;
  while (text.size() < longest_text) {
    const auto c = static_cast<char>(load_lane(warp, op, lane, address++, 1));
    if (c == '\0') break;
    text += c;
  }
  return text;
}

// One thread's call of printf. The compiler has put the arguments into memory, each on a multiple of its
// size.
class Printer {
 public:
  Printer(Warp& warp, const Op& op, unsigned lane)
      : warp_(&warp), op_(&op), lane_(lane), next_(warp.value(op.sources[1], lane)) {}

  std::string text;
  unsigned arguments = 0;

  void print(std::string_view format) {
    for (std::size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
      text += format.substr(0, percent);
      const std::size_t end =
          std::min(format.find_first_not_of("-+ #0123456789.*hlzjtL", percent + 1), format.size() - 1);
      convert(format.substr(percent, end + 1 - percent));
      format.remove_prefix(end + 1);
    }
    text += format;
  }

 private:
  std::uint64_t take(unsigned bytes) {
    ++arguments;
    next_ = rounded_up(next_, bytes) + bytes;
    return load_lane(*warp_, *op_, lane_, next_ - bytes, bytes);
  }

  void append(const std::string& specifier, auto value) {
    const int length = std::snprintf(nullptr, 0, specifier.c_str(), value);
    std::string made(std::min(static_cast<std::size_t>(std::max(length, 0)), longest_text), '\0');
    std::snprintf(made.data(), made.size() + 1, specifier.c_str(), value);
    text += made;
  }

  void convert(std::string_view whole) {
    const char letter = whole.back();
    std::string specifier;
    for (const char c : whole.substr(0, whole.size() - 1)) {
      if (c == '*') specifier += std::to_string(std::clamp(static_cast<int>(take(4)), -9999, 9999));
      if (std::string_view("*lzjtL").find(c) == std::string_view::npos) specifier += c;
    }
    const auto is = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    const bool is_long = whole.find_first_of("lzjt") != std::string_view::npos;
    if (is_long || !is("diouxX")) std::erase(specifier, 'h');
    if (is("diouxX") && is_long) {
      append(specifier + "ll" + letter, take(8));
      return;
    }
    if (is("diouxXc")) {
      append(specifier + letter, static_cast<unsigned>(take(4)));
      return;
    }
    if (is("eEfFgGaA")) {
      append(specifier + letter, std::bit_cast<double>(take(8)));
      return;
    }
    if (letter == 's') {
      append(specifier + letter, text_at(*warp_, *op_, lane_, take(8)).c_str());
      return;
    }
    if (letter == 'p') {
      append(specifier + letter, std::bit_cast<void*>(take(8)));
      return;
    }
    text += whole == "%%" ? "%" : whole;
  }

  Warp* warp_;
  const Op* op_;
  unsigned lane_;
  std::uint64_t next_;
};

const Op* run_printf(Warp& warp, const Op* op) {
  std::string all;
  for_lanes(warp.active, [&](unsigned lane) {
    Printer printer(warp, *op, lane);
    printer.print(text_at(warp, *op, lane, warp.value(op->sources[0], lane)));
    all += printer.text;
    warp.set(op->result, lane, printer.arguments);
  });
  if (const auto& print = warp.owner->grid().print) print(all);
  return op + 1;
}

const Op* run_failed_assertion(Warp& warp, const Op* op) {
  const unsigned lane = first_lane(warp.active);
  throw Failure(
      Cause::failed,
      fmt::format("It aborts{}, because the assertion `{}` fails in {}.", on_line(warp.line_of(*op)),
                  printable(text_at(warp, *op, lane, warp.value(op->sources[0], lane)).substr(0, 300)),
                  warp.thread_text(lane)))
      .on_line(warp.line_of(*op));
}

const Op* run_malloc(Warp& warp, const Op* op) {
  for_lanes(warp.active, [&](unsigned lane) {
    warp.set(op->result, lane, warp.owner->grid().memory().take_from_heap(warp.value(op->sources[0], lane)));
  });
  return op + 1;
}

const Op* run_free(Warp& warp, const Op* op) {
  for_lanes(warp.active, [&](unsigned lane) {
    warp.owner->grid().memory().return_to_heap(warp.value(op->sources[0], lane));
  });
  return op + 1;
}

struct Mathematical {
  std::string_view name;
  double (*of_one)(double);
  double (*of_two)(double, double) = nullptr;
};

constexpr std::array<Mathematical, 30> mathematics{{
    {"sin", ::sin},
    {"cos", ::cos},
    {"tan", ::tan},
    {"asin", ::asin},
    {"acos", ::acos},
    {"atan", ::atan},
    {"sinh", ::sinh},
    {"cosh", ::cosh},
    {"tanh", ::tanh},
    {"asinh", ::asinh},
    {"acosh", ::acosh},
    {"atanh", ::atanh},
    {"exp", ::exp},
    {"exp2", ::exp2},
    {"exp10", ::exp10},
    {"expm1", ::expm1},
    {"log", ::log},
    {"log2", ::log2},
    {"log10", ::log10},
    {"log1p", ::log1p},
    {"cbrt", ::cbrt},
    {"erf", ::erf},
    {"erfc", ::erfc},
    {"tgamma", ::tgamma},
    {"round", ::round},
    {"atan2", nullptr, ::atan2},
    {"pow", nullptr, ::pow},
    {"hypot", nullptr, ::hypot},
    {"fmod", nullptr, ::fmod},
    {"remainder", nullptr, ::remainder},
}};

const Op* run_mathematical(Warp& warp, const Op* op) {
  const Mathematical& function = mathematics[op->form.mode];
  const Type type = op->result.bytes == 8 ? Type::f64 : Type::f32;
  for_lanes(warp.active, [&](unsigned lane) {
    const auto argument = [&](std::size_t i) { return decode_float(type, warp.value(op->sources[i], lane)); };
    warp.set(op->result, lane,
             encode_float(type, function.of_one != nullptr ? function.of_one(argument(0))
                                                           : function.of_two(argument(0), argument(1))));
  });
  return op + 1;
}

// Under libdevice's names, such as __nv_sin and __nv_sinf.
bool decode_mathematical(Builder& builder, std::string_view name, Value result,
                         const std::vector<Value>& arguments) {
  if (!name.starts_with("__nv_")) return false;
  const std::string_view bare = name.substr(5, name.size() - 5 - (result.bytes == 4 ? 1 : 0));
  const auto* const found = std::ranges::find(mathematics, bare, &Mathematical::name);
  if (found == mathematics.end() || result.bytes == 0 ||
      arguments.size() != (found->of_one != nullptr ? 1U : 2U))
    return false;
  Op& op = builder.emit(run_mathematical, Effect::compute, result, {arguments.front(), arguments.back()});
  op.form.mode = static_cast<std::uint8_t>(found - mathematics.begin());
  op.arithmetic = 1;
  return true;
}

}  // namespace

bool decode_library_call(Builder& builder, std::string_view name, Value result,
                         const std::vector<Value>& arguments) {
  if (arguments.empty() || result.bytes > 8 ||
      std::ranges::any_of(arguments, [](const Value& each) { return each.bytes > 8; }))
    return false;
  if (name == "vprintf" && result.bytes != 0) {
    builder.emit(run_printf, Effect::print, result, {arguments.front(), arguments.back()});
  } else if (name == "__assertfail") {
    builder.emit(run_failed_assertion, Effect::none, {}, {arguments.front()});
  } else if (name == "malloc" && result.bytes != 0) {
    builder.emit(run_malloc, Effect::compute, result, {arguments.front()});
  } else if (name == "free") {
    builder.emit(run_free, Effect::none, {}, {arguments.front()});
  } else {
    return decode_mathematical(builder, name, result, arguments);
  }
  return true;
}

}  // namespace warpglass::ptx
