#pragma once

#include "loader/field.hpp"
#include "retap/bindings.hpp"

namespace retap::loader {

/// Refuses unknown keys and wrong types, and leaves the rest to `validate`.
Bindings read_tables(const Field& top);

}  // namespace retap::loader
