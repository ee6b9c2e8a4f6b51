#include "base/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace retap::inline base {

/// Receives what nlohmann's parser finds.
class Json::Builder {
 public:
  bool null() { return add(nullptr); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& /*spelling*/) { return add(number); }
  bool string(const std::string& text) { return add(text); }
  bool start_object(std::size_t /*size*/) { return open(object()); }
  bool start_array(std::size_t /*size*/) { return open(array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& key) {
    open_.back().append(key, nullptr);
    return true;
  }
  static bool binary(const auto&... /*never_in_text*/) { return false; }
  static bool parse_error(const auto&... /*where*/) { return false; }

  Json whole;

 private:
  static constexpr std::size_t kDeepest = 64;

  bool add(Json value) {
    if (open_.empty()) {
      whole = std::move(value);
    } else if (auto* members = std::get_if<Object>(&open_.back().value_)) {
      members->back().value = std::move(value);
    } else {
      open_.back().push_back(std::move(value));
    }
    return true;
  }

  bool open(Json container) {
    open_.push_back(std::move(container));
    return open_.size() <= kDeepest;
  }

  bool close() {
    Json container = std::move(open_.back());
    open_.pop_back();
    return add(std::move(container));
  }

  std::vector<Json> open_;
};

Json::Json(std::nullptr_t /*null*/) {}
Json::Json(std::initializer_list<Member> members) : value_(Object(members)) {}
Json::Json(std::string_view text) : value_(std::string(text)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
  value_ = std::move(other.value_);
  return *this;
}

Json Json::array(std::initializer_list<Json> items) {
  Json list;
  list.value_.emplace<Array>(items);
  return list;
}

Json Json::object() { return Json(std::initializer_list<Member>{}); }

Json Json::parse(std::string_view text) {
  Builder builder;
  return nlohmann::ordered_json::sax_parse(text, &builder) ? std::move(builder.whole) : Json();
}

template <typename Other>
Other Json::as() const {
  if (const Array* list = items()) {
    Other array = Other::array();
    for (const Json& item : *list) array.push_back(item.as<Other>());
    return array;
  }
  if (const Object* pairs = members()) {
    typename Other::object_t object;
    object.reserve(pairs->size());
    for (const auto& [key, value] : *pairs) object.emplace_back(key, value.template as<Other>());
    return object;
  }
  if (const auto* whole = std::get_if<std::int64_t>(&value_)) return *whole;
  if (const auto* count = std::get_if<std::uint64_t>(&value_)) return *count;
  if (const auto* fraction = std::get_if<double>(&value_)) return *fraction;
  if (flag() != nullptr) return *flag();
  return text() != nullptr ? Other(*text()) : Other();
}

std::string Json::dump(bool ascii) const {
  using Library = nlohmann::ordered_json;
  return as<Library>().dump(-1, ' ', ascii, Library::error_handler_t::replace);
}

Json& Json::push_back(Json item) {
  if (is_null()) *this = array();
  return std::get<Array>(value_).emplace_back(std::move(item));
}

Json& Json::append(std::string_view key, Json value) {
  if (is_null()) *this = object();
  return std::get<Object>(value_).emplace_back(Member{std::string(key), std::move(value)}).value;
}

Json& Json::operator[](std::string_view key) {
  if (auto* pairs = std::get_if<Object>(&value_)) {
    for (Member& member : *pairs) {
      if (member.key == key) return member.value;
    }
  }
  return append(key, nullptr);
}

void Json::update(const Json& other) {
  for (const auto& [key, value] : *other.members()) (*this)[key] = value;
}

const Json& Json::at(std::string_view key) const {
  static const Json none;
  if (members() == nullptr) return none;
  // Of a key that was read twice, the last counts.
  const auto last = std::find_if(members()->rbegin(), members()->rend(),
                                 [&](const Member& member) { return member.key == key; });
  return last != members()->rend() ? last->value : none;
}

std::optional<double> Json::number() const {
  if (const auto* whole = std::get_if<std::int64_t>(&value_)) return static_cast<double>(*whole);
  if (const auto* count = std::get_if<std::uint64_t>(&value_)) return static_cast<double>(*count);
  const auto* fraction = std::get_if<double>(&value_);
  return fraction != nullptr ? std::optional(*fraction) : std::nullopt;
}

void Json::change_texts(std::string (*change)(std::string)) {
  if (auto* own = std::get_if<std::string>(&value_)) *own = change(std::move(*own));
  if (auto* list = std::get_if<Array>(&value_)) {
    for (Json& item : *list) item.change_texts(change);
  }
  if (auto* pairs = std::get_if<Object>(&value_)) {
    for (Member& member : *pairs) member.value.change_texts(change);
  }
}

}  // namespace retap::inline base
