#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/page_buffer.hpp"

namespace warpglass {

struct alignas(4) Pixel {
  std::uint8_t r, g, b, a;
  bool operator==(const Pixel&) const = default;
};

enum class ElementType : std::uint8_t { rgba8, int32, uint64, float32, float64, uint8, float16 };

std::size_t bytes_of(ElementType element);

// The lengths of an array's axes, the slowest first: rows, then columns.
using Shape = std::vector<std::size_t>;

std::string array_shape_text(const Shape& shape);  // 300 x 200

struct BufferType {
  std::string name;
  ElementType element = ElementType::rgba8;
  Shape shape{};
  std::size_t offset = 0;  // in the memory that it shares with others

  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t bytes() const { return count() * bytes_of(element); }
};

// A named, typed and immutable array. Copies share the bytes and the identity.
class Buffer {
 public:
  Buffer() = default;
  Buffer(BufferType type, std::shared_ptr<const PageBuffer> pages);

  explicit operator bool() const { return contents_ != nullptr; }
  [[nodiscard]] std::uint64_t id() const { return contents_ ? contents_->id : 0; }
  [[nodiscard]] const BufferType& type() const { return contents_->type; }
  [[nodiscard]] const void* data() const;
  // `T` has to be the element's type.
  template <class T>
  [[nodiscard]] std::span<const T> elements() const {
    check_element_size(sizeof(T));
    return {static_cast<const T*>(data()), type().count()};
  }
  // Whatever its type. A pixel is no number.
  [[nodiscard]] double number(std::size_t index) const;

 private:
  struct Contents {
    BufferType type;
    std::shared_ptr<const PageBuffer> pages;
    std::uint64_t id;
  };

  void check_element_size(std::size_t bytes) const;

  std::shared_ptr<const Contents> contents_;
};

// Unique in the process, and never zero.
std::uint64_t new_buffer_id();

}  // namespace warpglass
