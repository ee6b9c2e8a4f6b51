#include <fmt/core.h>

#include "base/wording.hpp"
#include "expect/wording.hpp"
#include "inputs/timeline.hpp"
#include "margin/margin.hpp"
#include "script/format_script.hpp"
#include "trace/json.hpp"

namespace retap {
namespace {

std::string press_words(const TimedLine& press) {
  return fmt::format("at {} {}", format_moment(press.at), format_input_step(*input_of(press)));
}

std::string leeway_words(Leeway leeway, Moment edge, int direction) {
  if (!leeway.is_edge) return format_time(leeway.amount) + " or more";
  edge.offset += direction * leeway.amount;
  return fmt::format("{} ({} {})", format_time(leeway.amount), direction < 0 ? "from" : "to",
                     printable(format_moment(edge)));
}

Json press_json(const PressMargin& margin) {
  Json rates = Json::array();
  for (const auto& [rate, early, late] : margin.rates) {
    rates.push_back({{"rate", format_rate(rate)},
                     {"early_us", early.amount.count()},
                     {"late_us", late.amount.count()},
                     {"fails_earlier", early.is_edge},
                     {"fails_later", late.is_edge}});
  }
  const TimedLine& press = margin.press;
  return {{"line", press.source.place.line},
          {"control", control_name(input_of(press)->control)},
          {"t_us", press.at.offset.count()},
          {"after", press.at.anchor.empty() ? Json() : Json(press.at.anchor)},
          {"rates", std::move(rates)}};
}

}  // namespace

std::string format_margins(std::span<const TestMargins> margins) {
  std::string text;
  for (const auto& [test, fails, presses, notes] : margins) {
    text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", place_words(test->source.place),
                        quote(test->name));
    std::vector<TableRow> rows{{"press", "rate", "may come early by", "may come late by"}};
    for (const auto& [press, rates] : presses) {
      for (const RateMargin& margin : rates) {
        rows.push_back({&margin == rates.data() ? printable(press_words(press)) : "",
                        format_rate(margin.rate), leeway_words(margin.early, press.at, -1),
                        leeway_words(margin.late, press.at, 1)});
      }
    }
    if (!presses.empty()) text += format_table(rows, "  ");
    for (const std::string& note : notes) text += fmt::format("  {}\n", printable(note));
  }
  return text;
}

std::string format_margins_json(std::span<const TestMargins> margins) {
  Json tests = Json::array();
  for (const auto& [test, fails, presses, notes] : margins) {
    Json list = Json::array();
    for (const PressMargin& press : presses) list.push_back(press_json(press));
    tests.push_back({{"name", test->name},
                     {"file", test->source.place.file},
                     {"line", test->source.place.line},
                     {"fails", fails},
                     {"presses", std::move(list)},
                     {"notes", notes}});
  }
  return Json{{"tests", std::move(tests)}}.line();
}

}  // namespace retap
