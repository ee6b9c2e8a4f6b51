#pragma once

#include <set>
#include <string>

#include "retap/bindings.hpp"

namespace retap {

/// Reads `w,a,s,d` or `key.w key.space`. Throws `Error` for a name that is no key.
std::set<Control> keys_in_list(const std::string& list);

/// Every key that a binding reads.
std::set<Control> keys_in_bindings(const Bindings& bindings);

}  // namespace retap
