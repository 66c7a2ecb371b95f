// Plain structs to bytes and back, for lab files and for messages between processes. A struct takes part
// through fields(value, visit), and an enum through names_of(value).
#pragma once

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/failure.hpp"
#include "core/model/image.hpp"

namespace warpglass::store {

using Json = nlohmann::json;

// Specialise for a struct of whole words without padding: its vectors are stored as raw bytes.
template <class T>
inline constexpr bool stored_raw = false;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept RawVector = is_a<T, std::vector> && stored_raw<typename T::value_type>;

// The bytes are the length of some JSON (4, little-endian), that JSON, and the blobs that it points into.
class Writer {
 public:
  template <class T>
  static std::string bytes_of(const T& value) {
    Writer writer;
    return writer.finish(writer.put(value));
  }

 private:
  Json put_blob(const void* data, std::size_t bytes);
  Json put_text(const std::string& text);
  Json put_image(const Image& image);
  std::string finish(const Json& json);

  template <class T>
  Json put(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      return put_text(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return names_of(value).at(static_cast<std::size_t>(value));
    } else if constexpr (std::is_same_v<T, Image>) {
      return put_image(value);
    } else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>) {
      return value ? put(*value) : Json();
    } else if constexpr (is_a<T, std::pair>) {
      return Json::array({put(value.first), put(value.second)});
    } else if constexpr (RawVector<T>) {
      return put_blob(value.data(), value.size() * sizeof(typename T::value_type));
    } else if constexpr (is_a<T, std::map>) {
      Json object = Json::object();
      for (const auto& [key, item] : value) object[key] = put(item);
      return object;
    } else if constexpr (std::ranges::range<T>) {
      Json list = Json::array();
      for (const auto& item : value) list.push_back(put(item));
      return list;
    } else {
      Json object = Json::object();
      fields(const_cast<T&>(value), [&](const char* name, const auto& field) { object[name] = put(field); });
      return object;
    }
  }

  std::string blobs_;
};

// A missing field keeps its default. Anything else that is amiss fails, naming the field.
class Reader {
 public:
  template <class T>
  static T read(std::string_view bytes) {
    Reader reader;
    T value{};
    reader.take(reader.start(bytes), value);
    return value;
  }

 private:
  Json start(std::string_view bytes);
  void expect(bool condition) const;
  [[nodiscard]] std::string_view take_blob(const Json& json);
  [[nodiscard]] Image take_image(const Json& json);

  template <class T>
  void take_plain(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      expect(json.is_boolean());
    } else if constexpr (std::is_floating_point_v<T>) {
      expect(json.is_number());
    } else {
      expect(json.is_number_integer() &&
             (json.is_number_unsigned() ? std::in_range<T>(json.get<std::uint64_t>())
                                        : std::in_range<T>(json.get<std::int64_t>())));
    }
    json.get_to(value);
  }

  template <class T>
  void take_many(const Json& json, T& value) {
    if constexpr (RawVector<T>) {
      const std::string_view blob = take_blob(json);
      expect(blob.size() % sizeof(typename T::value_type) == 0);
      value.resize(blob.size() / sizeof(typename T::value_type));
      if (!blob.empty()) std::memcpy(static_cast<void*>(value.data()), blob.data(), blob.size());
    } else if constexpr (is_a<T, std::map>) {
      expect(json.is_object());
      for (const auto& [key, item] : json.items()) take(item, value[key]);
    } else {
      expect(json.is_array());
      if constexpr (is_a<T, std::vector>) value.resize(json.size());
      expect(value.size() == json.size());
      for (std::size_t i = 0; i < value.size(); ++i) take(json[i], value[i]);
    }
  }

  template <class T>
  void take(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = json.is_string() ? json.get<std::string>() : std::string(take_blob(json));
    } else if constexpr (std::is_arithmetic_v<T>) {
      take_plain(json, value);
    } else if constexpr (std::is_enum_v<T>) {
      const auto names = names_of(value);
      const auto found = std::ranges::find_if(names, [&](const char* name) { return json == name; });
      expect(found != names.end());
      value = static_cast<T>(found - names.begin());
    } else if constexpr (std::is_same_v<T, Image>) {
      value = take_image(json);
    } else if constexpr (is_a<T, std::optional>) {
      if (!json.is_null()) take(json, value.emplace());
    } else if constexpr (is_a<T, std::shared_ptr>) {
      auto item = std::make_shared<std::remove_const_t<typename T::element_type>>();
      take(json, *item);
      value = std::move(item);
    } else if constexpr (is_a<T, std::pair>) {
      expect(json.is_array() && json.size() == 2);
      take(json[0], value.first);
      take(json[1], value.second);
    } else if constexpr (std::ranges::range<T>) {
      take_many(json, value);
    } else {
      expect(json.is_object());
      fields(value, [&](const char* name, auto& field) {
        field_ = name;
        const auto found = json.find(name);
        if (found == json.end()) return;
        if (!is_a<std::remove_cvref_t<decltype(field)>, std::shared_ptr> || !found->is_null())
          take(*found, field);
      });
    }
  }

  std::string_view blobs_;
  std::size_t blob_bytes_taken_ = 0;
  const char* field_ = "top";
};

}  // namespace warpglass::store
