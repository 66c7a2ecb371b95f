#include "core/operations/arrays.hpp"

#include "core/base/half.hpp"
#include "core/operations/seeded.hpp"

namespace warpglass {

BufferDeclaration array_of(std::string name, ElementType element, std::vector<std::string> axes) {
  const auto shape = [axes](Size /*picture*/, const Settings& lengths) {
    Shape found;
    for (const std::string& axis : axes) found.push_back(static_cast<std::size_t>(lengths.at(axis)));
    return found;
  };
  return {.name = std::move(name), .element = element, .shape = shape, .axes = std::move(axes)};
}

BufferDeclaration seeded_array(std::string name, ElementType element, std::vector<std::string> axes,
                               Seed seed) {
  BufferDeclaration array = array_of(std::move(name), element, std::move(axes));
  array.given_as = array.name;
  array.seed = seed;
  array.fill = [seed](void* elements, const BufferType& type, const Image& /*picture*/) {
    const auto fill = [&](auto convert) {
      auto* cells = static_cast<decltype(convert(0.0F))*>(elements);
      seed_values(
          type.count(), static_cast<std::size_t>(wrapped(as_grid(type)).width), seed.number,
          [&](std::size_t i, float share) { cells[i] = convert(seed.low + share * (seed.high - seed.low)); });
    };
    switch (type.element) {
      case ElementType::int32: fill([](float value) { return static_cast<int>(value); }); break;
      case ElementType::uint8: fill([](float value) { return static_cast<std::uint8_t>(value); }); break;
      case ElementType::float16: fill([](float value) { return to_half(value); }); break;
      default: fill([](float value) { return value; }); break;
    }
  };
  return array;
}

Parameter count_parameter(double usual) {
  return {"n", "How many numbers", 1, max_array_elements, true, [usual](const Settings&) { return usual; }};
}

std::vector<Settings> awkward_counts() { return {{{"n", 1003}}, {{"n", 70'001}}, {{"n", 1}}}; }

Parameter side_like_n(std::string name, std::string help, double most) {
  return {std::move(name),
          std::move(help),
          1,
          most,
          true,
          [](const Settings& settings) { return settings.at("n"); }};
}

}  // namespace warpglass
