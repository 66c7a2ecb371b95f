// The tensor cores' instructions.
#include <charconv>
#include <cmath>

#include "cuda/ptx/floats.hpp"
#include "cuda/ptx/instructions/access.hpp"
#include "cuda/ptx/instructions/collective.hpp"
#include "cuda/ptx/instructions/scalars.hpp"
#include "cuda/ptx/warp.hpp"

namespace warpglass::ptx {
namespace {

constexpr unsigned longest_side = 32;

struct Shape {
  std::uint8_t m = 0;
  std::uint8_t n = 0;
  std::uint8_t k = 0;
  Type c = Type::none;
};

// A matrix as a warp holds it: in tiles of eight rows, of which four lanes share a row, with `run` elements
// each. B is held transposed.
struct Fragment {
  unsigned rows;
  unsigned columns;
  Type type;
  unsigned run;
  bool down_first;  // the order of the tiles

  static Fragment of(char matrix, Shape shape, Type type) {
    const unsigned in_word = std::max(4 / std::max(size_of(type), 1U), 1U);
    if (matrix == 'a') return {shape.m, shape.k, type, in_word, true};
    if (matrix == 'b') return {shape.n, shape.k, type, in_word, false};
    return {shape.m, shape.n, type, 2, true};
  }

  [[nodiscard]] bool valid() const {
    return size_of(type) != 0 && size_of(type) <= 8 && !is_pair(type) && rows % 8 == 0 &&
           columns % (4 * run) == 0 && elements() != 0;
  }
  [[nodiscard]] unsigned elements() const { return rows * columns / warp_size; }  // of each lane
  [[nodiscard]] unsigned bytes() const { return elements() * size_of(type); }

  // The row and the column of an element of lane 0.
  [[nodiscard]] std::pair<unsigned, unsigned> place(unsigned element) const {
    const unsigned tile = element / run;
    const unsigned count = down_first ? rows / 8 : columns / (4 * run);
    const auto [down, across] =
        down_first ? std::pair(tile % count, tile / count) : std::pair(tile / count, tile % count);
    return {8 * down, 4 * run * across + element % run};
  }

  void for_elements(auto&& visit) const {
    for (unsigned element = 0; element < elements(); ++element) {
      const auto [row, column] = place(element);
      for (unsigned lane = 0; lane < warp_size; ++lane)
        visit(element, lane, row + lane / 4, column + lane % 4 * run);
    }
  }

  [[nodiscard]] Operand element_of(Operand all, unsigned element) const {
    const unsigned byte = element * size_of(type);
    return {all.slot + byte / 4, static_cast<std::uint8_t>(size_of(type)),
            static_cast<std::uint8_t>(byte % 4), all.constant};
  }
};

struct Number {
  double value;
  int exponent;
};
using Matrix = std::array<std::array<Number, longest_side>, longest_side>;

constexpr int exponent_of_zero = -10'000;

void read_matrix(const Warp& warp, Operand operand, const Fragment& fragment, Matrix& into) {
  fragment.for_elements([&](unsigned element, unsigned lane, unsigned row, unsigned column) {
    const std::uint64_t bits = warp.value(fragment.element_of(operand, element), lane);
    const double value = is_float(fragment.type) ? decode_float(fragment.type, bits)
                                                 : static_cast<double>(as_signed(fragment.type, bits));
    into[row][column] = {value, value == 0 || !std::isfinite(value)
                                    ? exponent_of_zero
                                    : std::max(std::ilogb(value), least_exponent(fragment.type))};
  });
}

// A tensor core lines the products up with the largest, and drops their digits more than 25 places below it.
double sum_as_tensor_core(const Number* a, const Number* b, Number c, unsigned count) {
  int largest = c.exponent;
  for (unsigned k = 0; k < count; ++k) largest = std::max(largest, a[k].exponent + b[k].exponent);
  const double scale = std::ldexp(1.0, 25 - std::max(largest, -133));
  double sum = std::trunc(c.value * scale);
  for (unsigned k = 0; k < count; ++k) sum += std::trunc(a[k].value * b[k].value * scale);
  return sum / scale + 0.0;
}

std::uint64_t sum_of_products(const Form& form, const Number* a, const Number* b, Number c, unsigned count) {
  if (form.type == Type::f32 || form.type == Type::f16) {
    const double sum = sum_as_tensor_core(a, b, c, count);
    // It cuts the last digits off, but still overflows to infinity.
    return encode_float(
        form.type, sum,
        form.type == Type::f32 && std::abs(sum) < 0x1p128 ? Rounding::zero : Rounding::nearest);
  }
  double sum = c.value;
  for (unsigned k = 0; k < count; ++k) sum = std::fma(a[k].value, b[k].value, sum);
  if (form.type == Type::f64) return encode_float(form.type, sum);
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(
      form.has(Form::finite) ? std::clamp<double>(sum, INT32_MIN, INT32_MAX) : sum));
}

void write_element(const Warp& warp, Operand element, unsigned lane, std::uint64_t bits) {
  if (element.first_byte != 0) bits = bits << 16U | warp.value({element.slot, 2}, lane);
  warp.set(element, lane, bits);
}

const Op* finish_product(Warp& warp, const Op* op) {
  const auto shape = std::bit_cast<Shape>(static_cast<std::uint32_t>(op->immediate));
  std::array<Matrix, 3>
      matrices;  // NOLINT(cppcoreguidelines-pro-type-member-init): only the parts that are read
  read_matrix(warp, op->sources[0], Fragment::of('a', shape, op->form.second), matrices[0]);
  read_matrix(warp, op->sources[1], Fragment::of('b', shape, op->form.third), matrices[1]);
  read_matrix(warp, op->sources[2], Fragment::of('c', shape, shape.c), matrices[2]);
  const Fragment result = Fragment::of('d', shape, op->form.type);
  result.for_elements([&](unsigned element, unsigned lane, unsigned row, unsigned column) {
    if (has_lane(warp.active, lane))
      write_element(warp, result.element_of(op->result, element), lane,
                    sum_of_products(op->form, matrices[0][row].data(), matrices[1][column].data(),
                                    matrices[2][row][column], shape.k));
  });
  return op + 1;
}

Shape take_shape(Opcode& opcode) {
  std::string_view text = opcode.take_starting("m");
  Shape shape;
  for (std::uint8_t* side : {&shape.m, &shape.n, &shape.k}) {
    const char* end = std::from_chars(text.begin(), text.end(), *side).ptr;
    text.remove_prefix(std::min(static_cast<std::size_t>(end - text.begin()) + 1, text.size()));
    require(*side <= longest_side);
  }
  return shape;
}

Type register_type(Type element) { return element == Type::f64 ? Type::b64 : Type::b32; }

void decode_product(Builder& builder, Opcode& opcode) {
  Shape shape = take_shape(opcode);
  // wmma's loads have put each element where it belongs.
  if (opcode.mnemonic == "wmma") opcode.drop({"row", "col"});
  require(opcode.mnemonic == "wmma" || (opcode.take_one_of({"row", "col"}) == 0 && opcode.take("col")));
  Form form = opcode.take_form();
  shape.c = opcode.take_type();
  if (form.third == Type::none) shape.c = std::exchange(form.second, form.third = Type::f16);
  const std::array fragments{Fragment::of('a', shape, form.second), Fragment::of('b', shape, form.third),
                             Fragment::of('c', shape, shape.c), Fragment::of('d', shape, form.type)};
  require(std::ranges::all_of(fragments, &Fragment::valid) && form.rounding == Rounding::nearest &&
          size_of(form.type) >= 2 && is_float(form.type) == is_float(form.second) &&
          is_float(form.type) == is_float(form.third) && is_float(form.type) == is_float(shape.c));
  std::array<Value, 3> sources;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i] = builder.packed(opcode[i + 1], register_type(fragments[i].type));
    require(sources[i].bytes >= fragments[i].bytes());
  }
  const Value result = builder.temporary(fragments[3].bytes());
  Op& op = emit_collective(builder, finish_product, builder.constant(all_lanes), result, sources);
  op.form = form;
  op.immediate = std::bit_cast<std::uint32_t>(shape);
  op.arithmetic = static_cast<std::uint16_t>(2 * shape.m * shape.n * shape.k / warp_size);
  builder.unpack(opcode[0], register_type(form.type), result);
}

struct ElementPlace {
  std::uint8_t row;
  std::uint8_t column;
  std::uint8_t run;
  bool rows_are_contiguous;
};

// The sources are the matrix's address and its stride.
const Op* run_element_address(Warp& warp, const Op* op) {
  const auto place = std::bit_cast<ElementPlace>(static_cast<std::uint32_t>(op->immediate));
  for_lanes(warp.active, [&](unsigned lane) {
    const std::uint64_t row = place.row + lane / 4;
    const std::uint64_t column = place.column + lane % 4 * place.run;
    const std::uint64_t stride = warp.value(op->sources[1], lane);
    const std::uint64_t index = place.rows_are_contiguous ? row * stride + column : column * stride + row;
    warp.set(op->result, lane, warp.value(op->sources[0], lane) + index * size_of(op->form.type));
  });
  return op + 1;
}

// As ordinary loads or stores, which the observers know how to check.
void decode_transfer(Builder& builder, Opcode& opcode, bool loads) {
  const char matrix = static_cast<char>('a' + opcode.take_one_of({"a", "b", "c", "d"}).value_or(2));
  const bool contiguous = (opcode.take_one_of({"row", "col"}) == 0) != (matrix == 'b');
  const Shape shape = take_shape(opcode);
  const Address start = builder.address(opcode[loads], take_is_shared(opcode));
  const Fragment fragment = Fragment::of(matrix, shape, opcode.take_type());
  require(fragment.valid());
  const Value stride = opcode.size() > 2 ? builder.read(opcode[2], Type::u32)
                                         : builder.constant(contiguous ? fragment.columns : fragment.rows);
  const Type word = register_type(fragment.type);
  const Value all = loads ? builder.temporary(fragment.bytes()) : builder.packed(opcode[1], word);
  require(all.bytes == fragment.bytes());
  const unsigned together = contiguous ? fragment.run : 1;
  const unsigned bytes = together * size_of(fragment.type);
  for (unsigned element = 0; element < fragment.elements(); element += together) {
    const auto [row, column] = fragment.place(element);
    const Address address{builder.temporary(8), start.offset, start.in_shared};
    Op& op = builder.emit(run_element_address, Effect::compute, address.base, {start.base, stride});
    op.form.type = fragment.type;
    op.immediate = std::bit_cast<std::uint32_t>(
        ElementPlace{static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(column),
                     static_cast<std::uint8_t>(fragment.run), contiguous});
    const Value part = all.part(element * size_of(fragment.type), bytes);
    const Value moved = builder.temporary(bytes);
    if (loads) emit_load(builder, moved, address, bytes);
    loads ? builder.assign(part, moved) : builder.assign(moved, part);
    if (!loads) emit_store(builder, address, moved);
  }
  // Fragments of halves have each element more than once.
  for (unsigned i = 0; loads && i < opcode[0].items.size(); ++i)
    builder.unpack(opcode[0].items[i], word, all.part(i * size_of(word) % all.bytes, size_of(word)));
}

// Moves 16-bit elements of 8x8 matrices between two arrangements: a lane for each row, and four lanes for
// each row with a register for each matrix. Form::mode says which the source and the result have.
enum Arrangement : std::uint8_t { to_fragments, to_rows, between_fragments };

const Op* finish_rearranging(Warp& warp, const Op* op) {
  const auto place = [](bool as_rows, unsigned matrix, unsigned row, unsigned column) {
    return as_rows ? std::pair(column, 8 * matrix + row)
                   : std::pair(2 * matrix + column % 2, 4 * row + column / 2);
  };
  const Slot* from = warp.at(op->sources[0]);
  std::array<Slot, 4> result{};
  for (unsigned i = 0; i < 64 * op->immediate; ++i) {
    const unsigned row = i / 8 % 8;
    const unsigned column = i % 8;
    const auto [source, source_lane] = place(op->form.mode == to_fragments, i / 64, row, column);
    const auto [down, across] = op->form.has(Form::negated) ? std::pair(column, row) : std::pair(row, column);
    const auto [target, lane] = place(op->form.mode == to_rows, i / 64, down, across);
    result[target / 2].lane[lane] |= (from[source / 2].lane[source_lane] >> 16 * (source % 2) & 0xFFFFU)
                                     << 16 * (target % 2);
  }
  for (unsigned i = 0; i < op->result.slots(); ++i)
    warp.vectors->store(warp, warp.at(op->result)[i], result[i]);
  return op + 1;
}

// Only the lanes that name a row make the access.
template <Run Access>
const Op* run_for_rows(Warp& warp, const Op* op) {
  const LaneMask all = warp.active;
  warp.activate(all & warp.at(op->sources[2])->lane[0], warp.frame);
  Access(warp, op);
  warp.activate(all, warp.frame);
  return op + 1;
}

void decode_small_matrices(Builder& builder, Opcode& opcode, Arrangement arrangement) {
  require(opcode.take("m8n8") && opcode.take("b16"));
  const unsigned count = 1U << opcode.take_one_of({"x1", "x2", "x4"}).value_or(0);
  const bool shared = take_is_shared(opcode);
  const Value with_rows = builder.constant(low_bits(8 * count));
  Value source = arrangement == to_fragments ? builder.temporary(16) : builder.packed(opcode[1], Type::b32);
  require(arrangement == to_fragments || source.bytes == 4 * count);
  if (arrangement == to_fragments) {
    const Address address = builder.address(opcode[1], shared);
    set_access(builder.emit(run_for_rows<run_load>, Effect::load, source, {address.base, {}, with_rows}),
               address, 16);
  }
  const Value result = builder.temporary(arrangement == to_rows ? 16 : 4 * count);
  Op& op = emit_collective(builder, finish_rearranging, builder.constant(all_lanes), result, {source});
  op.form.mode = arrangement;
  op.form.flags = opcode.take("trans") ? Form::negated : 0;
  op.immediate = count;
  if (arrangement != to_rows) {
    builder.unpack(opcode[0], Type::b32, result);
    return;
  }
  const Address address = builder.address(opcode[0], shared);
  set_access(builder.emit(run_for_rows<run_store>, Effect::store, {}, {address.base, result, with_rows}),
             address, 16);
}

}  // namespace

bool decode_matrix(Builder& builder, Opcode& opcode) {
  const std::string_view name = opcode.mnemonic;
  if (name == "mma" || (name == "wmma" && opcode.take("mma"))) {
    decode_product(builder, opcode);
  } else if (name == "wmma") {
    decode_transfer(builder, opcode, opcode.take_one_of({"load", "store"}) == 0);
  } else if (name == "ldmatrix" || name == "stmatrix") {
    decode_small_matrices(builder, opcode, name == "ldmatrix" ? to_fragments : to_rows);
  } else if (name == "movmatrix") {
    decode_small_matrices(builder, opcode, between_fragments);
  } else {
    return false;
  }
  opcode.drop({"sync", "aligned"});
  return true;
}

}  // namespace warpglass::ptx
