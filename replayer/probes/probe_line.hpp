#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/quoting.hpp"
#include "run/probe.hpp"

namespace retap::inline probes {

/// Reads what follows `probe` or `--probe`. Throws `Error`, with no place.
Probe parse_probe(std::span<const Word> line, const Place& place = {});

/// The words that `parse_probe` reads back.
std::string format_probe(const Probe& probe);

/// Adds it, in place of an earlier one of the same name. Throws `Error` past the limit.
void add_probe(std::vector<Probe>& probes, Probe probe);

}  // namespace retap::inline probes
