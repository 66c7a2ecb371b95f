// A kernel's parameters, as its source declares them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::user {

struct Declared {
  std::string name;  // empty if it has none
  std::string type;
  std::string default_value{};

  [[nodiscard]] bool is_pointer() const;
  [[nodiscard]] bool points_to_const() const;
  // These two also go for what a pointer points to.
  [[nodiscard]] bool has_type(std::string_view listed_words) const;
  [[nodiscard]] bool is_floating() const;
  // The words of its name, in lower case: numRows has num and rows.
  [[nodiscard]] std::vector<std::string> name_words() const;
};

Declared read_declaration(std::string_view text);

struct Signature {
  std::string name;  // with its namespaces
  std::vector<Declared> parameters{};
  std::vector<Declared> template_parameters{};
};

}  // namespace warpglass::user
