#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace retap::inline base {

/// A JSON value whose keys keep their order: `Json{{"frame", 3}, {"notes", Json::array()}}`.
/// nlohmann/json reads and writes it, in json.cpp alone, since that library is slow to compile.
class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;

  Json(std::nullptr_t = nullptr);
  Json(std::initializer_list<Member> members);
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}

  template <typename Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  Json(Number number) : Json() {
    if constexpr (std::is_same_v<Number, bool> || std::is_floating_point_v<Number>) {
      value_ = number;
    } else {
      value_ = std::conditional_t<std::is_unsigned_v<Number>, std::uint64_t, std::int64_t>(number);
    }
  }

  /// A map gives an object, and any other container an array.
  template <typename Items>
    requires requires(const Items& items) { items.cbegin(); } &&
             (!std::is_convertible_v<Items, std::string_view>)
  Json(const Items& items) : Json() {
    if constexpr (requires { typename Items::mapped_type; }) {
      *this = object();
      for (const auto& [key, item] : items) append(key, item);
    } else {
      *this = array();
      for (const auto& item : items) push_back(item);
    }
  }

  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  static Json array(std::initializer_list<Json> items = {});
  static Json object();

  /// Null if it is malformed, or nested more than 64 deep.
  static Json parse(std::string_view text);

  /// On one line, with its line feed. Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string line() const { return dump(false) + '\n'; }
  /// The same, with all but ASCII escaped.
  [[nodiscard]] std::string ascii_line() const { return dump(true) + '\n'; }

  // Null becomes an array or an object, as these need.
  Json& push_back(Json item);
  Json& operator[](std::string_view key);
  /// Sets each of the other object's members.
  void update(const Json& other);

  /// Null if there is no such member, or this is no object.
  [[nodiscard]] const Json& at(std::string_view key) const;

  [[nodiscard]] bool is_null() const { return value_.index() == 0; }
  // Each is null where the value is of another type.
  [[nodiscard]] const bool* flag() const { return std::get_if<bool>(&value_); }
  [[nodiscard]] const std::string* text() const { return std::get_if<std::string>(&value_); }
  [[nodiscard]] const Array* items() const { return std::get_if<Array>(&value_); }
  [[nodiscard]] const Object* members() const { return std::get_if<Object>(&value_); }
  [[nodiscard]] std::optional<double> number() const;

  /// Whether it is this very text.
  [[nodiscard]] bool is(std::string_view wanted) const {
    return text() != nullptr && *text() == wanted;
  }

  /// Replaces each text within it. Keys stay.
  void change_texts(std::string (*change)(std::string));

 private:
  class Builder;

  Json& append(std::string_view key, Json value);
  template <typename Other>
  [[nodiscard]] Other as() const;
  [[nodiscard]] std::string dump(bool ascii) const;

  std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, Array,
               Object>
      value_;
};

struct Json::Member {
  std::string key;
  Json value;
};

}  // namespace retap::inline base
