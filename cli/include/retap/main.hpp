#pragma once

#include "retap/game.hpp"

namespace retap {

/// The whole command line of `retap`, with these games known by name. Returns the exit status.
int main(int argc, const char* const* argv, const Games& games = {});

}  // namespace retap
