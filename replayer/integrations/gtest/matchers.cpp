#include <algorithm>

#include "retap/gtest.hpp"
#include "trace/trace_text.hpp"

namespace retap::gtest {
namespace {

class TraceCheck final : public testing::MatcherInterface<const Trace&> {
 public:
  /// Says whether the trace matches, and puts what it found into the string.
  using Look = std::function<bool(const Trace&, std::string&)>;

  TraceCheck(std::string description, Look look)
      : description_(std::move(description)), look_(std::move(look)) {}

  bool MatchAndExplain(const Trace& trace, testing::MatchResultListener* listener) const override {
    std::string found;
    const bool matches = look_(trace, found);
    *listener << found;
    return matches;
  }

  void DescribeTo(std::ostream* out) const override { *out << description_; }

 private:
  std::string description_;
  Look look_;
};

TraceMatcher trace_matcher(std::string description, TraceCheck::Look look) {
  return testing::MakeMatcher(new TraceCheck(std::move(description), std::move(look)));
}

}  // namespace

TraceMatcher HasEvent(const std::string& name) { return HasEventCount(name, testing::Gt(0)); }

TraceMatcher HasEventCount(const std::string& name, const testing::Matcher<int>& count) {
  return trace_matcher("the count of " + name + " " + testing::DescribeMatcher<int>(count),
                       [=](const Trace& trace, std::string& found) {
                         const auto actual = static_cast<int>(trace.events(name).size());
                         found = "where the count of " + name + " is " + std::to_string(actual);
                         return count.Matches(actual);
                       });
}

TraceMatcher HasValue(const std::string& name, const testing::Matcher<double>& number,
                      Micros time) {
  const std::string subject = name + " at " + (time == kNever ? "the end" : format_time(time));
  return trace_matcher(subject + " " + testing::DescribeMatcher<double>(number),
                       [=](const Trace& trace, std::string& found) {
                         const Value actual = trace.value(name, time);
                         found = "where " + subject + " is " + format_value(actual);
                         const double* held = std::get_if<double>(&actual);
                         return held != nullptr && number.Matches(*held);
                       });
}

TraceMatcher HasLatency(const std::string& from, const std::string& to, Micros limit) {
  return trace_matcher(
      from + " leads to " + to + ", always within " + format_time(limit),
      [=](const Trace& trace, std::string& found) {
        const std::vector<Micros> times = trace.latencies(from, to);
        found = times.empty() ? "where it never does"
                              : "where it takes up to " + format_time(std::ranges::max(times));
        const std::size_t unanswered = trace.unanswered(from, to);
        if (!times.empty() && unanswered > 0) {
          found += ", and " + std::to_string(unanswered) + " went unanswered";
        }
        return !times.empty() && unanswered == 0 && std::ranges::max(times) <= limit;
      });
}

}  // namespace retap::gtest
