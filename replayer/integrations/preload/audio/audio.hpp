#pragma once

namespace retap::preload {

/// SDL's audio has stopped, and has closed the real devices itself.
void close_all_audio();

}  // namespace retap::preload
