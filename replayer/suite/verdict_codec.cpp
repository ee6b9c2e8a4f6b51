#include <nlohmann/json.hpp>

#include "suite/verdict.hpp"

template <>
struct nlohmann::adl_serializer<retap::Micros> {
  static void to_json(json& packed, retap::Micros time) { packed = time.count(); }
  static void from_json(const json& packed, retap::Micros& time) {
    time = retap::Micros{packed.get<std::int64_t>()};
  }
};

template <typename Held>
struct nlohmann::adl_serializer<std::optional<Held>> {
  static void to_json(json& packed, const std::optional<Held>& held) {
    if (held) packed = *held;
  }
  static void from_json(const json& packed, std::optional<Held>& held) {
    if (!packed.is_null()) held = packed.get<Held>();
  }
};

namespace retap {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, place, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Focus, frame, time, event, step, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Miss, expected, actual, focus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceRow, frame, time, what, marked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, index, source, miss, fails, passes, reference,
                                   hints, frames, causes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, status, runs, findings, notes, paces, output, artifacts,
                                   seconds)

// CBOR carries any bytes in its strings, where JSON would refuse those that are not UTF-8.
std::string encode_verdict(const Verdict& verdict) {
  std::string bytes;
  nlohmann::json::to_cbor(verdict, bytes);
  return bytes;
}

Verdict decode_verdict(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Verdict>();
}

}  // namespace retap
