#include "analyses/determinism/determinism.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "games/run_game.hpp"
#include "import/open_input.hpp"
#include "model/record.hpp"
#include "retap/error.hpp"
#include "trace/format.hpp"
#include "trace/frame_digest.hpp"

namespace retap::inline analyses {
namespace {

/// Compares a replay's values, frame by frame, with those that the take holds from its play.
class PlayCheck {
 public:
  PlayCheck(const std::string& take, const std::vector<Probe>& probes);

  void add(const TraceFrame& frame, const ShownPicture& shown);

  [[nodiscard]] bool diverged() const { return divergence_.has_value(); }

  /// After the run. Also finds a replay that ended before the play did.
  std::optional<Divergence> finish();

  /// None, in a take that lost its hashes.
  [[nodiscard]] std::int64_t frames_compared() const { return compared_; }
  [[nodiscard]] std::vector<std::string> probes_left_out() const {
    return played_.probes_missing_in(replayed_);
  }
  [[nodiscard]] const std::optional<OtherRenderer>& other_renderer() const {
    return other_renderer_;
  }

 private:
  bool follow_take();
  std::optional<std::string> compare(const ShownPicture& shown);

  std::string take_;
  std::unique_ptr<RecordSource> source_;
  std::span<const Record> records_;
  FrameDigest played_;
  FrameDigest replayed_;
  std::int64_t compared_ = 0;
  std::optional<OtherRenderer> other_renderer_;
  Divergence last_frame_;
  std::optional<Divergence> divergence_;
};

PlayCheck::PlayCheck(const std::string& take, const std::vector<Probe>& probes)
    : take_(take), source_(open_input(take)), replayed_(value_probe_lines(probes)) {
  // A game that has loaded a checkpoint need not report again what it reported before it.
  const std::optional<PlayInfo>& played = source_->header().play;
  if (played && played->start > Micros{0} && follow_take()) replayed_.adopt_values(played_);
}

bool PlayCheck::follow_take() {
  while (!records_.empty() || !(records_ = source_->read()).empty()) {
    const Record& record = records_.front();
    records_ = records_.subspan(1);
    if (record.kind != RecordKind::frame_values) continue;
    if (played_.follow(record.text)) return true;
    throw Error({take_},
                fmt::format("the frame at {} has malformed values", format_time(record.time)));
  }
  return false;
}

std::optional<std::string> PlayCheck::compare(const ShownPicture& shown) {
  std::optional<std::string> exact = replayed_.difference(played_, "the take");
  const std::string& recorded = played_.renderer();
  if (recorded.empty() || shown.picture.pixels.empty() || recorded == shown.renderer) return exact;

  if (!other_renderer_) other_renderer_ = {recorded, shown.renderer};
  other_renderer_->hashes_differ |= exact.has_value();
  if (auto what = replayed_.difference_beside_picture(played_, "the take")) return what;
  if (!played_.thumbnail()) return std::nullopt;
  ++other_renderer_->thumbnails;
  const auto what = Thumbnail(shown.picture).difference(*played_.thumbnail());
  return what ? std::optional("its thumbnail " + *what) : std::nullopt;
}

void PlayCheck::add(const TraceFrame& frame, const ShownPicture& shown) {
  last_frame_ = {frame.index, frame.time, ""};
  if (divergence_ || !replayed_.update(frame) || !follow_take()) return;
  ++compared_;
  if (std::optional<std::string> what = compare(shown)) {
    divergence_ = Divergence{frame.index, frame.time, std::move(*what)};
  }
}

std::optional<Divergence> PlayCheck::finish() {
  if (!divergence_ && follow_take()) {
    divergence_ = last_frame_;
    divergence_->what = "the game ended there, but went on in the take";
  }
  return divergence_;
}

/// Compares two runs that should be the same. The first is kept in a temporary file, so that a long
/// one costs no memory. Loading frames are left out, and times count from the last of them.
class RepeatCheck {
 public:
  RepeatCheck();

  void add_first(const TraceFrame& frame);
  void start_second();
  void add_second(const TraceFrame& frame);
  [[nodiscard]] bool diverged() const { return divergence_.has_value(); }
  std::optional<Divergence> finish();

 private:
  struct Side {
    FrameDigest values;
    Micros origin{};
  };

  std::optional<std::string> read_line();
  std::optional<std::string> compare(const TraceFrame& frame);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  Side first_;
  Side second_;
  Divergence last_frame_;
  std::optional<Divergence> divergence_;
};

std::string events_line(const TraceFrame& frame, Micros origin) {
  std::string line;
  for (const TraceEvent& event : frame.events) {
    line += fmt::format("{}{} at {}", line.empty() ? "" : ", ", format_event(event),
                        format_millis(event.time - origin));
  }
  return (line.empty() ? "no event" : line) + '\n';
}

[[noreturn]] void fail_to_keep() {
  throw Error(
      fmt::format("cannot keep the first run in a temporary file: {}", std::strerror(errno)));
}

RepeatCheck::RepeatCheck() : file_(std::tmpfile(), &std::fclose) {
  if (!file_) fail_to_keep();
}

void RepeatCheck::add_first(const TraceFrame& frame) {
  const std::optional<std::string> digest = first_.values.add(frame);
  if (!digest) {
    first_.origin = frame.time;
  } else if (std::fputs((*digest + events_line(frame, first_.origin)).c_str(), file_.get()) < 0) {
    fail_to_keep();
  }
}

void RepeatCheck::start_second() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail_to_keep();
}

std::optional<std::string> RepeatCheck::read_line() {
  std::string line;
  for (int byte = 0; byte != '\n';) {
    byte = std::fgetc(file_.get());
    if (byte == EOF) return std::nullopt;
    line += static_cast<char>(byte);
  }
  return line;
}

std::optional<std::string> RepeatCheck::compare(const TraceFrame& frame) {
  const std::optional<std::string> digest = read_line();
  if (!digest) return "the first run had ended by then";
  first_.values.follow(*digest);
  if (auto what = second_.values.difference(first_.values, "the first run")) return what;
  std::string before = read_line().value_or("\n");
  std::string now = events_line(frame, second_.origin);
  if (now == before) return std::nullopt;
  now.pop_back();
  before.pop_back();
  return fmt::format("it has {}, but had {} in the first run", now, before);
}

void RepeatCheck::add_second(const TraceFrame& frame) {
  if (divergence_) return;
  last_frame_ = {frame.index, frame.time, ""};
  if (!second_.values.update(frame)) {
    second_.origin = frame.time;
  } else if (std::optional<std::string> what = compare(frame)) {
    divergence_ = Divergence{frame.index, frame.time, std::move(*what)};
  }
}

std::optional<Divergence> RepeatCheck::finish() {
  if (!divergence_ && read_line()) {
    divergence_ = last_frame_;
    divergence_->what = "the game ended there, but went on in the first run";
  }
  return divergence_;
}

}  // namespace

ReplayChecks run_checked_replay(const Replay& replay, bool twice, const FrameObserver& observer) {
  std::optional<PlayCheck> play_check;
  std::optional<RepeatCheck> repeat_check;
  if (reproduces_play(replay)) play_check.emplace(replay.playback.path, replay.spec.game.probes);
  if (twice) repeat_check.emplace();

  ReplayChecks checks;
  Replay first = replay;
  first.spec.options.count_failures = [&] { return play_check && play_check->diverged(); };
  const auto shown = first.spec.options.shown = std::make_shared<ShownPicture>();
  checks.summary = run_replay(first, [&](const TraceFrame& frame) {
    if (play_check) play_check->add(frame, *shown);
    if (repeat_check) repeat_check->add_first(frame);
    observer(frame);
  });
  if (play_check) {
    checks.from_play = play_check->finish();
    checks.frames_compared = play_check->frames_compared();
    checks.other_renderer = play_check->other_renderer();
    checks.probes_left_out = play_check->probes_left_out();
  }
  if (repeat_check) {
    Replay again = replay;
    again.playback.open.warn = nullptr;
    again.spec.setup.live = false;
    again.spec.options.pictures.clear();
    again.spec.options.count_failures = [&] { return repeat_check->diverged(); };
    repeat_check->start_second();
    run_replay(again, [&](const TraceFrame& frame) { repeat_check->add_second(frame); });
    checks.from_first_run = repeat_check->finish();
  }
  return checks;
}

std::vector<std::string> describe_checks(const ReplayChecks& checks, bool twice) {
  std::vector<std::string> found;
  const RunSummary& run = checks.summary;
  if (run.pace.is_own()) found.push_back("the game paced itself: " + format_pace(run.pace));
  if (run.unplayed_press) found.push_back(format_quit(run));
  const std::optional<OtherRenderer>& other = checks.other_renderer;
  if (other) {
    found.push_back(fmt::format(
        "the take was drawn by {} and this replay by {}, so their thumbnails are compared, with a "
        "tolerance",
        quote(other->recorded), quote(other->replayed)));
  }
  if (checks.from_play) {
    found.push_back("the replay leaves the recorded play: " + format_divergence(*checks.from_play));
  } else if (checks.frames_compared == 0) {
    found.emplace_back("the take holds no frame's hash, so nothing was compared");
  } else if (other && other->hashes_differ) {
    found.push_back(fmt::format(
        "the recorded play is matched in {} and in the other values of {}; the pictures between "
        "the "
        "thumbnails were not compared",
        counted(other->thumbnails, "thumbnail"), counted(*checks.frames_compared, "frame")));
  } else if (checks.frames_compared) {
    found.push_back(fmt::format("all {} frames match the recorded play", *checks.frames_compared));
  }
  if (!checks.probes_left_out.empty()) {
    std::string flags;
    for (const std::string& line : checks.probes_left_out)
      flags += " --probe " + shell_line({line});
    found.push_back("the take also holds the values of probes; to compare those too, add" +
                    printable(flags));
  }
  if (checks.from_first_run) {
    found.push_back("the game is not deterministic: " + format_divergence(*checks.from_first_run));
  } else if (twice) {
    found.push_back(fmt::format("a second run gave the same {} frames", run.frames));
  }
  return found;
}

std::string format_divergence(const Divergence& divergence) {
  return fmt::format("frame {} ({}) differs: {}", divergence.frame, format_millis(divergence.time),
                     divergence.what);
}

}  // namespace retap::inline analyses
