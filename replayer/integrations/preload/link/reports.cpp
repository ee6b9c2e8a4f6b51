// What a game reports through the C header.

#include <atomic>
#include <cmath>
#include <string>

#include "libc/callers.hpp"
#include "link/link.hpp"
#include "retap/retap.h"
#include "time/timeline.hpp"

namespace retap::preload {
namespace {

std::atomic<retap_id> last_id = 0;

/// A game may report before its first call to SDL.
bool connected() {
  if (active()) timeline::start();
  return active();
}

void report(const link::Fields& message) {
  if (connected()) link::tell(message);
}

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

retap_id report_event(link::Fields message, retap_id cause) {
  const retap_id id = --last_id;
  message.insert({{"id", id}, {"cause", cause}});
  report(message);
  return id;
}

const char* find_setting(void* /*context*/, const char* name) {
  if (!connected()) return nullptr;
  const auto found = link::setup().settings.find(name);
  return found != link::setup().settings.end() ? found->second.c_str() : nullptr;
}

void report_text(void* /*context*/, const char* name, const char* text) {
  report({{"kind", "value"}, {"name", text_of(name)}, {"value", text_of(text)}});
}

void report_number(void* context, const char* name, double number) {
  if (std::isfinite(number)) {
    report({{"kind", "value"}, {"name", text_of(name)}, {"value", number}});
  } else {
    report_text(context, name, std::isnan(number) ? "nan" : std::to_string(number).c_str());
  }
}

constexpr retap_host kHost{
    .version = RETAP_INTERFACE_VERSION,
    .setting = find_setting,
    .refuse =
        [](void*, const char* reason) {
          report({{"kind", "refuse"}, {"reason", text_of(reason)}});
        },
    .event =
        [](void*, const char* name, retap_id cause) {
          return report_event({{"kind", "event"}, {"name", text_of(name)}}, cause);
        },
    .drop =
        [](void*, const char* name, const char* reason, retap_id cause) {
          return report_event(
              {{"kind", "drop"}, {"name", text_of(name)}, {"reason", text_of(reason)}}, cause);
        },
    .number = report_number,
    .text = report_text,
    .loading =
        [](void*) {
          report({{"kind", "loading"}});
        },
    .sync =
        [](void*, const char* name) {
          report({{"kind", "sync"}, {"name", text_of(name)}});
        },
    .bookmark =
        [](void*, const char* note) {
          report({{"kind", "bookmark"}, {"note", text_of(note)}});
        }};

}  // namespace

extern "C" {
__attribute__((visibility("default"))) retap_host retap_preloaded_host = kHost;
}

namespace {

__attribute__((constructor)) void complete_host() {
  retap_preloaded_host.seed = run_seed();
  retap_preloaded_host.date = run_date();
}

}  // namespace
}  // namespace retap::preload
