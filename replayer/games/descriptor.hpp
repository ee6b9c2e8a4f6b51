#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <utility>

#include "retap/error.hpp"

namespace retap {

/// Owns a file descriptor; -1 is none, which `poll` passes over.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) ::close(number_);
  }

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  void close() { *this = Descriptor(); }

 private:
  int number_;
};

/// Passes on a system call's result, or throws `Error`: "cannot `what`", and why.
inline int or_cannot(int result, const std::string& what) {
  if (result < 0) throw Error("cannot " + what + ": " + std::strerror(errno));
  return result;
}

}  // namespace retap
