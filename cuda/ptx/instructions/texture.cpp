// Reads through texture objects.
#include <cmath>
#include <cstring>

#include "core/base/failure.hpp"
#include "cuda/ptx/block.hpp"
#include "cuda/ptx/builder.hpp"
#include "cuda/ptx/floats.hpp"

namespace warpglass::ptx {
namespace {

using Texel = std::array<double, 4>;
using Index = std::array<std::int64_t, 3>;

class Sampler {
 public:
  Sampler(const Texture& texture, const std::byte* data, unsigned dimensions)
      : texture_(&texture), data_(data), dimensions_(dimensions) {}

  [[nodiscard]] bool gives_floats() const {
    return texture_->format == Texture::Format::is_float || texture_->normalised_values;
  }

  // Outside the texture it is zero.
  [[nodiscard]] Texel at_index(Index index) const {
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
      if (index[axis] < 0 || index[axis] >= size(axis)) return {};
    }
    return read(index);
  }

  [[nodiscard]] Texel at(std::array<float, 3> place) const {
    Index first{};
    std::array<double, 3> fraction{};
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
      double x = std::isnan(place[axis]) ? 0 : place[axis];
      if (texture_->normalised_coordinates) x *= static_cast<double>(size(axis));
      x = std::clamp(x, -1e9, 1e9);
      // The hardware keeps eight bits of the fraction.
      if (texture_->filtered) x = std::floor((x - 0.5) * 256 + 0.5) / 256;
      first[axis] = static_cast<std::int64_t>(std::floor(x));
      fraction[axis] = x - std::floor(x);
    }
    if (!texture_->filtered) return at_edge(first);
    Texel sum{};
    for (unsigned corner = 0; corner < 1U << dimensions_; ++corner) {
      Index index = first;
      double weight = 1;
      for (unsigned axis = 0; axis < dimensions_; ++axis) {
        index[axis] += corner >> axis & 1U;
        weight *= (corner >> axis & 1U) != 0 ? fraction[axis] : 1 - fraction[axis];
      }
      if (weight == 0) continue;
      const Texel texel = at_edge(index);
      for (std::size_t channel = 0; channel < sum.size(); ++channel) sum[channel] += weight * texel[channel];
    }
    return sum;
  }

 private:
  [[nodiscard]] std::int64_t size(unsigned axis) const {
    return static_cast<std::int64_t>(texture_->size[axis]);
  }

  [[nodiscard]] Texel at_edge(Index index) const {
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
      const std::int64_t count = size(axis);
      std::int64_t& i = index[axis];
      const Texture::Edge edge = texture_->edges[axis];
      if (edge == Texture::Edge::border && (i < 0 || i >= count))
        return {texture_->border[0], texture_->border[1], texture_->border[2], texture_->border[3]};
      // Only normalised coordinates repeat.
      if (texture_->normalised_coordinates && edge != Texture::Edge::clamp) {
        const std::int64_t period = edge == Texture::Edge::mirror ? 2 * count : count;
        i = (i % period + period) % period;
        if (i >= count) i = period - 1 - i;
      }
      i = std::clamp<std::int64_t>(i, 0, count - 1);
    }
    return read(index);
  }

  [[nodiscard]] Texel read(Index index) const {
    const Texture& texture = *texture_;
    const std::byte* texel = data_ + static_cast<std::size_t>(index[2] * size(1) + index[1]) * texture.pitch +
                             static_cast<std::size_t>(index[0]) * texture.channels * texture.channel_bytes;
    const unsigned bits = 8 * texture.channel_bytes;
    Texel values{};
    for (unsigned channel = 0; channel < texture.channels; ++channel) {
      std::uint64_t raw = 0;
      std::memcpy(&raw, texel + channel * texture.channel_bytes, texture.channel_bytes);
      const bool is_signed = texture.format == Texture::Format::is_signed;
      double& value = values[channel] =
          static_cast<double>(is_signed ? sign_extended(raw, bits) : static_cast<std::int64_t>(raw));
      if (texture.format == Texture::Format::is_float) {
        value = decode_float(bits == 16 ? Type::f16 : Type::f32, raw);
      } else if (texture.normalised_values) {
        value = std::max(value / static_cast<double>(low_bits(bits - is_signed)), -1.0);
      }
    }
    return values;
  }

  const Texture* texture_;
  const std::byte* data_;
  unsigned dimensions_;
};

Sampler sampler_for(const Warp& warp, const Op& op, unsigned lane) {
  const Memory& memory = warp.owner->grid().memory();
  const auto found = memory.textures.find(warp.value(op.sources[0], lane));
  const std::byte* data = found != memory.textures.end()
                              ? memory.bytes_at(found->second.address, found->second.bytes())
                              : nullptr;
  if (data == nullptr)
    throw Failure(Cause::failed,
                  "It reads a texture object that was never created, or whose memory has been freed.")
        .on_line(warp.line_of(op));
  return {found->second, data, op.form.mode};
}

// The sources are the texture object and the coordinates.
const Op* run_texture(Warp& warp, const Op* op) {
  const Slot* coordinates = warp.at(op->sources[1]);
  Slot* result = warp.at(op->result);
  for_lanes(warp.active, [&](unsigned lane) {
    Index index{};
    std::array<float, 3> place{};
    for (unsigned axis = 0; axis < op->form.mode; ++axis) {
      index[axis] = static_cast<std::int32_t>(coordinates[axis].lane[lane]);
      place[axis] = std::bit_cast<float>(coordinates[axis].lane[lane]);
    }
    const Sampler sampler = sampler_for(warp, *op, lane);
    const Texel texel = op->form.second == Type::f32 ? sampler.at(place) : sampler.at_index(index);
    for (std::size_t channel = 0; channel < texel.size(); ++channel)
      result[channel].lane[lane] = static_cast<std::uint32_t>(
          sampler.gives_floats() ? encode_float(Type::f32, texel[channel])
                                 : static_cast<std::uint64_t>(std::llround(texel[channel])));
  });
  return op + 1;
}

}  // namespace

bool decode_texture(Builder& builder, Opcode& opcode) {
  if (opcode.mnemonic != "tex") return false;
  const auto geometry = opcode.take_one_of({"1d", "2d", "3d"});
  const Form form{
      opcode.take_type(), opcode.take_type(), {}, {}, static_cast<std::uint8_t>(geometry.value_or(0) + 1)};
  const Argument& where = opcode[1];
  require(geometry && opcode.take("v4") && size_of(form.type) == 4 && size_of(form.second) == 4 &&
          opcode.size() == 2 && where.items.size() == 2);
  const Value object = builder.read(where.items[0], Type::u64);
  const Value coordinates = builder.packed(where.items[1], form.second);
  require(coordinates.bytes >= 4U * form.mode);
  const Value result = builder.temporary(16);
  builder.emit(run_texture, Effect::compute, result, {object, coordinates}).form = form;
  builder.unpack(opcode[0], form.type, result);
  return true;
}

}  // namespace warpglass::ptx
