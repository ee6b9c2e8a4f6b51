#include "retap/error.hpp"

#include <utility>

namespace retap {
namespace {

std::string place_prefix(const Place& place) {
  if (place.line <= 0) return place.file.empty() ? "" : place.file + ": ";
  return (place.file.empty() ? "line " : place.file + ":") + std::to_string(place.line) + ": ";
}

}  // namespace

Error::Error(Place place, std::string cause)
    : std::runtime_error(place_prefix(place) + cause),
      place_(std::move(place)),
      cause_(std::move(cause)) {}

}  // namespace retap
