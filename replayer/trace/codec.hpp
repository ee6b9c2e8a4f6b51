#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "retap/trace.hpp"

/// Lets a `Codec` take a struct apart. It does not compile unless it has a name for each member.
#define RETAP_FIELDS(Type, ...)                   \
  inline void fields(Codec& codec, Type& whole) { \
    auto& [__VA_ARGS__] = whole;                  \
    codec(__VA_ARGS__);                           \
  }

namespace retap::inline trace {

/// Turns plain data into bytes and back, for one build of retap to read in the same order: between
/// its processes, and in its scratch files. A struct that is not trivially copyable needs a
/// function `fields`, which serves both ways.
class Codec {
 public:
  /// Appends to `bytes`.
  template <typename Data>
  void encode(const Data& data, std::string& bytes) {
    out_ = &bytes;
    transfer(const_cast<Data&>(data));  // it is only read
  }

  /// Takes it off the front of `bytes`.
  template <typename Data>
  void decode(std::string_view& bytes, Data& data) {
    out_ = nullptr;
    in_ = &bytes;
    transfer(data);
  }

  [[nodiscard]] bool is_decoding() const { return out_ == nullptr; }

  template <typename... Parts>
  void operator()(Parts&... parts) {
    (transfer(parts), ...);
  }

  /// For text that comes again and again. It is spelled out the first time, and numbered after
  /// that.
  void name(std::string& text);

 private:
  /// Gives the number that was decoded, or else its argument.
  std::uint64_t number(std::uint64_t given);
  void bytes(void* data, std::size_t size);

  void transfer(std::string& text);
  void transfer(Micros& time);

  template <typename Part>
  void transfer(Part& part) {
    if constexpr (std::is_integral_v<Part> || std::is_enum_v<Part>) {
      const std::uint64_t value = number(static_cast<std::uint64_t>(part));
      if (is_decoding()) part = static_cast<Part>(value);
    } else if constexpr (std::is_trivially_copyable_v<Part>) {
      bytes(&part, sizeof part);
    } else {
      fields(*this, part);
    }
  }

  template <typename Held>
  void transfer(std::optional<Held>& held) {
    const bool has_value = number(held ? 1 : 0) != 0;
    if (is_decoding()) held = has_value ? std::optional(Held{}) : std::nullopt;
    if (held) transfer(*held);
  }

  template <typename Item>
  void transfer(std::vector<Item>& items) {
    items.resize(number(items.size()));
    for (Item& item : items) transfer(item);
  }

  void transfer(std::map<std::string, std::string, std::less<>>& settings);

  template <typename... Kinds>
  void transfer(std::variant<Kinds...>& choice) {
    const std::uint64_t index = number(choice.index());
    std::uint64_t kind = 0;
    ((kind++ == index
          ? transfer(is_decoding() ? choice.template emplace<Kinds>() : std::get<Kinds>(choice))
          : void()),
     ...);
  }

  std::string* out_ = nullptr;
  std::string_view* in_ = nullptr;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<std::string> names_;
};

void fields(Codec& codec, TraceFrame& frame);

}  // namespace retap::inline trace
