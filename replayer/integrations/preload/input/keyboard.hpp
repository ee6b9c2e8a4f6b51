#pragma once

#include "retap/sample.hpp"

namespace retap::preload {

void apply_to_keyboard(const Sample& sample);
void release_keys();

}  // namespace retap::preload
