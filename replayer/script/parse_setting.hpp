#pragma once

#include "script/script.hpp"
#include "text/word_cursor.hpp"

namespace retap {

/// Reads a whole line into `settings`, or returns false if it is no setting. `folder` is that of
/// the line's file. Throws `Error`, with no place.
bool read_setting(WordCursor& words, const SourceLine& line, const std::string& folder,
                  TestSettings& settings);

}  // namespace retap
