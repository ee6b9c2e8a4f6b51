#pragma once

#include "expect/check.hpp"

// The kinds of check, for `make_check`.
namespace retap {

std::unique_ptr<Check> check_of(const CountClaim& claim);
std::unique_ptr<Check> check_of(const OrderClaim& claim);
std::unique_ptr<Check> check_of(const EachClaim& claim);
std::unique_ptr<Check> check_of(const LatencyClaim& claim);
std::unique_ptr<Check> check_of(const ValueClaim& claim);
std::unique_ptr<Check> check_of(const SameEventsClaim& claim);
std::unique_ptr<Check> check_of(const SameValueClaim& claim);
std::unique_ptr<Check> check_of_snapshot(const ScriptTest& test, SnapshotMode mode);

}  // namespace retap
