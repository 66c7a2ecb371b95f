// The pictures on which a user's kernel is tried.
#pragma once

#include "core/model/image.hpp"

namespace warpglass {

struct TestPicture {
  enum class Content : std::uint8_t { noise, black, white, smooth };

  Content content;
  Size size;

  [[nodiscard]] const char* name() const;
  // "At 557x313 on a black picture, "
  [[nodiscard]] std::string introduction() const;
  // The course's pictures are opaque. Any other kernel has to keep alpha, so there it varies too.
  [[nodiscard]] Image render(bool with_alpha) const;
};

}  // namespace warpglass
