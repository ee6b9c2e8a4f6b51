// take.capnp, as C++.
#pragma once

#include <capnp/common.h>
#include <kj/string.h>

// Cap'n Proto 0.9 counts on C++20 to reverse these, which clang 16 rightly does not do.
#if defined(__clang__) && CAPNP_VERSION < 10'000
namespace kj {
inline bool operator==(const char* a, const StringPtr& b) { return b.operator==(StringPtr(a)); }
inline bool operator!=(const char* a, const StringPtr& b) { return !operator==(a, b); }
}  // namespace kj
#endif

#include <capnp/message.h>
#include <capnp/serialize.h>
#include <take.capnp.h>
