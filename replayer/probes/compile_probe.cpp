#include "probes/compile_probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/quoting.hpp"
#include "integrations/traps/trap_table.hpp"
#include "probes/call_sites.hpp"

namespace retap::inline probes {
namespace {

void add_argument_sites(const DebugFiles& files, const Expression& expression,
                        const std::vector<CallSite>& sites, CompiledProbe& compiled) {
  bool is_lost = false;
  for (const CallSite& site : sites) {
    const bool waits = site.die == site.function && has_argument_on_stack(site.die);
    const Standpoint standpoint{files, site.file, site.function,
                                waits ? after_prologue(site.die) : site.address};
    Reading& reading =
        compiled.sites.emplace_back(CompiledProbe::Site{site.file, standpoint.address}).reading;
    try {
      compiled.reading = reading = compile_reading(standpoint, site.die, expression);
    } catch (const OptimisedOut&) {
      is_lost = true;
    }
    if (reading.steps.size() > kMaxStepsAtCall)
      throw Error(quote(expression.text) + " follows too many pointers to be read at a call");
  }
  if (!is_lost || !compiled.reading.steps.empty()) return;
  throw Error(
      fmt::format("the compiler keeps nothing from which to read {} in {}. Reach it through a "
                  "global instead, or build {} with -O0",
                  quote(expression.text), sites[0].die.qualified_name(),
                  file_name(sites[0].function.source_file())));
}

CompiledProbe look_up(const DebugFiles& files, const Probe& probe) {
  const Expression expression = probe.is_call() ? Expression{} : parse_expression(probe.expression);
  if (probe.function.empty()) return {compile_reading({files}, {}, expression)};

  const std::vector<CallSite> sites =
      find_call_sites(files, find_function(files, parse_function_name(probe.function)));
  if (sites.empty()) {
    throw Error(
        fmt::format("the compiler left no trace of the calls of {}. Build with -O0 to probe it",
                    quote(probe.function)));
  }
  CompiledProbe compiled;
  if (probe.is_call()) {
    for (const CallSite& site : sites) compiled.sites.push_back({site.file, site.address});
  } else {
    add_argument_sites(files, expression, sites, compiled);
  }
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const CallSite& site = sites[index];
    for (const Edge& edge : probe.is_call() ? site.side_entries : std::vector<Edge>{})
      compiled.sites.push_back({site.file, edge.from, {}, false, edge.condition});
    if (compiled.sites[index].address != site.address) continue;
    for (const Edge& edge : site.loops)
      compiled.sites.push_back({site.file, edge.from, {}, true, edge.condition});
  }
  return compiled;
}

}  // namespace

std::shared_ptr<const CompiledProbe> compile_probe(const DebugFiles& files, const Probe& probe) {
  using Key = std::tuple<DebugFiles, std::string, std::string>;
  static auto& known = *new std::map<Key, std::shared_ptr<const CompiledProbe>>;
  auto& compiled = known[{files, probe.expression, probe.function}];
  if (!compiled) compiled = std::make_shared<const CompiledProbe>(look_up(files, probe));
  return compiled;
}

}  // namespace retap::inline probes
