#include "logs/survey.hpp"

#include <fmt/core.h>

#include "evdev/kernel_codes.hpp"
#include "evdev/layout.hpp"

namespace retap {
namespace {

struct CodeUse {
  std::int32_t lowest;
  std::int32_t highest;
  std::int64_t first_line;
};

using CodeUses = std::map<EvdevCode, CodeUse>;

/// Adds the code if the description lacks it, and says whether it did.
bool add_used_code(EvdevCode code, const CodeUse& use, EvdevDescription& device) {
  if (code.type == kEvKey) return device.keys.insert(code.code).second;
  if (code.type == kEvRel) return device.relative.insert(code.code).second;
  if (code.type != kEvAbs) return false;
  EvdevAxis& axis = device.absolute[code.code];
  if (axis.min != axis.max) return false;
  const auto start = axis.value;
  axis = guess_evdev_axis(code.code, use.lowest, use.highest);
  axis.value = start;
  return true;
}

void complete_description(const CodeUses& uses, const std::string& file, EvdevDescription& device,
                          Notices& notices) {
  std::vector<EvdevCode> guessed_axes;
  for (const auto& [code, use] : uses) {
    // An axis that is listed with no range does not make the list any less whole.
    const bool listed = code.type == kEvAbs && device.absolute.contains(code.code);
    if (!add_used_code(code, use, device)) continue;
    device.partial = device.partial || !listed;
    if (code.type == kEvAbs) guessed_axes.push_back(code);
  }
  if (guessed_axes.empty()) return;
  const CodeMappings mappings = find_layout(device).mappings;
  for (const EvdevCode code : guessed_axes) {
    const auto mapping = mappings.find(code);
    if (mapping == mappings.end() || mapping->second.negative != Control::none) continue;
    const EvdevAxis& axis = device.absolute[code.code];
    notices.say("guessed ranges", {file, uses.at(code).first_line},
                fmt::format("the log does not give the range of {}; guessed {} to {}",
                            evdev_name(code), axis.min, axis.max));
  }
}

}  // namespace

Survey survey_log(LogParser& parser, Notices& notices) {
  Survey survey;
  std::map<std::size_t, CodeUses> uses;
  for (LogEvent event; parser.next(event);) {
    const auto [device, is_first] = uses.try_emplace(event.device);
    if (is_first) survey.first_time = std::min(survey.first_time, event.time);
    if (event.code.type > kEvAbs) continue;
    const CodeUse once{event.value, event.value, parser.lines().line_number()};
    CodeUse& use = device->second.try_emplace(event.code, once).first->second;
    use.lowest = std::min(use.lowest, event.value);
    use.highest = std::max(use.highest, event.value);
  }
  for (const auto& [index, codes] : uses) {
    EvdevDescription& device = survey.devices[index] = parser.devices()[index];
    complete_description(codes, parser.lines().place().file, device, notices);
  }
  return survey;
}

}  // namespace retap
