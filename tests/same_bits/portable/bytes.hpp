#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "retap/error.hpp"
#include "retap/time.hpp"

// Fields as bytes that mean the same everywhere. A number is zigzag LEB128, and a text is its
// length and then its bytes. One function can describe a record to both classes.
namespace retap::test {

template <typename T>
concept WholeNumber = std::is_integral_v<T> || std::is_enum_v<T>;

class ByteWriter {
 public:
  template <typename... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  void put(WholeNumber auto field) {
    const auto number = static_cast<std::int64_t>(field);
    auto rest =
        (static_cast<std::uint64_t>(number) << 1) ^ static_cast<std::uint64_t>(number >> 63);
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
  }
  void put(Micros time) { put(time.count()); }
  void put(std::string_view text) {
    put(text.size());
    bytes_ += text;
  }

  std::string bytes_;
};

/// Throws `Error` where the bytes end inside a field.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  [[nodiscard]] bool done() const { return next_ == end_; }

 private:
  const char* take(std::uint64_t count) {
    if (count > static_cast<std::uint64_t>(end_ - next_)) throw Error("the plays are cut short");
    next_ += count;
    return next_ - count;
  }

  std::int64_t number() {
    std::uint64_t coded = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(*take(1));
      coded |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return static_cast<std::int64_t>(coded >> 1) ^ -static_cast<std::int64_t>(coded & 1);
  }

  template <WholeNumber Field>
  void get(Field& field) {
    field = static_cast<Field>(number());
  }
  void get(Micros& time) { time = Micros{number()}; }
  void get(std::string& text) {
    const auto size = static_cast<std::size_t>(number());
    text.assign(take(size), size);
  }

  const char* next_;
  const char* end_;
};

}  // namespace retap::test
