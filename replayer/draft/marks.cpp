#include "draft/marks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "draft/draft.hpp"
#include "open/open_input.hpp"
#include "outcomes/outcomes.hpp"

namespace retap {
namespace {

struct Mark {
  Micros time{};
  std::string note;
};

struct Marks {
  std::vector<Mark> marks;
  Micros end{};
};

Marks read_marks(const PlayStep& take, RecordKind kind) {
  const std::unique_ptr<RecordSource> source = open_input(take.path, {take.map});
  Marks found;
  for (auto records = source->read(); !records.empty(); records = source->read()) {
    for (const Record& record : records) {
      if (record.kind != kind) continue;
      found.marks.push_back(
          {record.time, std::string(kind == RecordKind::bookmark ? record.text : "")});
    }
  }
  found.end = source->end_time();
  return found;
}

}  // namespace

bool has_checkpoint(const PlayStep& take) {
  const std::vector<Mark> marks = read_marks(take, RecordKind::checkpoint).marks;
  return !marks.empty() && marks.front().time <= take.from;
}

Micros find_moment(const PlayStep& take, const std::string& text) {
  const auto [bookmarks, end] = read_marks(take, RecordKind::bookmark);
  if (const std::optional<Micros> time = parse_time(text)) {
    if (*time <= end + kRunTail) return *time;
    throw Error({take.path}, fmt::format("it ends at {}, before {}", format_clock(end), text));
  }
  if (const auto named = std::ranges::find(bookmarks, text, &Mark::note);
      named != bookmarks.end()) {
    return named->time;
  }
  if (text == "bookmark" && !bookmarks.empty()) return bookmarks.back().time;
  std::vector<std::string> known;
  known.reserve(bookmarks.size());
  for (const Mark& mark : bookmarks)
    known.push_back(quote(mark.note) + " at " + format_clock(mark.time));
  throw Error({take.path},
              fmt::format("{} is no time, such as 7:12.5, and no bookmark; it has {}", quote(text),
                          known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", "))));
}

}  // namespace retap
