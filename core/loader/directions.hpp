#pragma once

#include <optional>
#include <string_view>

#include "loader/field.hpp"
#include "retap/bindings.hpp"

// `walk:down_right`: a direction of the composite that is bound to the action `walk`. The composite
// may come later in the file, so such a name is first read as a placeholder.
namespace retap::loader {

/// A control with a sector and no parts, if the name has that form and begins with no device.
std::optional<ControlRef> direction_placeholder(std::string_view name);

/// Gives the binding's placeholders the buttons of their composite. `table` is its `[[bind]]`.
void resolve_directions(Binding& binding, const Field& table, const Bindings& bindings);

}  // namespace retap::loader
