#pragma once

#include "core/media/picture.hpp"
#include "core/model/run_request.hpp"
#include "core/model/variant.hpp"
#include "core/run/chains/chain.hpp"

namespace warpglass {

// A job as a lesson writes it: "op=blur variant=tiled radius=7".
class JobWords {
 public:
  // These words over the present ones. Another operation drops the variant and the settings, and another
  // variant drops the launch. Fails on a word that makes no job.
  [[nodiscard]] JobWords with(std::string_view words) const;
  void set_picture_file(std::string path) { picture_file_ = std::move(path); }

  [[nodiscard]] Chain chain() const;
  // The last stage, without its picture.
  [[nodiscard]] RunRequest job() const;
  // Known even where the back end is unavailable.
  [[nodiscard]] const Variant& variant() const;
  [[nodiscard]] Picture open_picture(const Progress& progress) const;
  [[nodiscard]] bool is_its_picture(const Picture& picture) const;
  // The same text for the same words in any order.
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] std::string word(std::string_view key, std::string_view otherwise = {}) const;
  [[nodiscard]] Pattern pattern() const;
  [[nodiscard]] std::optional<Size> size() const;

  std::map<std::string, std::string, std::less<>> words_{{"op", "gray"}, {"variant", "textbook"}};
  std::string picture_file_;
};

}  // namespace warpglass
