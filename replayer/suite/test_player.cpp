#include "suite/test_player.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "retap/bindings_file.hpp"
#include "script/checks/snapshot.hpp"
#include "script/script_feed.hpp"
#include "suite/screen_changes.hpp"

namespace retap::inline suite {
namespace {

constexpr std::size_t kWarningsKept = 10;

/// An error from before the run started is blamed on the `game` or `restore` line.
Error at_its_line(const Error& error, const ScriptTest& test, bool has_started) {
  if (error.place().line != 0) return error;
  const TestSettings& settings = test.settings;
  const bool of_take = settings.restore && settings.restore->take == error.place().file;
  const SourceLine& setup = of_take ? settings.sources.restore : settings.sources.game;
  const bool in_setup = !has_started && setup.place.line != 0;
  return {(in_setup ? setup : test.source).place, error.what()};
}

/// Whether an expectation at this rate says what the game's exit status should be.
bool judges_exit_status(const ScriptTest& test, const Rate& rate) {
  return std::ranges::any_of(test.expectations, [&](const Expectation& expectation) {
    const auto* claim = std::get_if<ValueClaim>(&expectation.claim);
    return claim != nullptr && claim->measure.name == kExitStatus &&
           among_rates(test.settings, expectation.on, rate);
  });
}

/// Keeps a game that quit by itself from passing a test that it never got through.
void refuse_early_quit(const ScriptTest& test, const RunSummary& summary) {
  // A line after the end fails by itself, and its failure points at that line.
  const auto is_after_end = [&](const TimedLine& line) { return line.at.offset > summary.length; };
  if (std::ranges::any_of(test.lines, is_after_end)) return;

  const bool may_quit = test.settings.game.kind->may_quit;
  if (summary.unplayed_press) {
    throw RunFailure(format_quit(summary) +
                     (may_quit ? "; if it should, expect a value of exit.status" : ""));
  }
  // Whoever cannot change the game may have no other way to end it.
  if (const std::optional<Micros> length = test.settings.length; length && !may_quit) {
    throw RunFailure(
        fmt::format("{}, before the run's end at {}", format_quit(summary), format_time(*length)));
  }
}

}  // namespace

std::vector<std::size_t> chosen_runs(const TestSettings& settings, const RunChoice& choice) {
  const std::vector<RunCase> cases = cases_of(settings);
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (among_rates(settings, choice.rates, cases[index].rate) &&
        (choice.phases.empty() || std::ranges::count(choice.phases, cases[index].phase) != 0)) {
      chosen.push_back(index);
    }
  }
  return chosen;
}

TestPlayer::TestPlayer(const ScriptTest& test, const TestOptions& options)
    : test_(test),
      options_(options),
      cases_(cases_of(test.settings)),
      artifacts_(artifacts_of(test, options.game.artifacts)) {
  const TestSettings& settings = test.settings;
  spec_.game = settings.game;
  spec_.setup.settings = settings.game_settings;
  spec_.options = options.game;
  spec_.sampler = settings.sampler;
  spec_.length = settings.length;
  spec_.restore = settings.restore;
  if (!settings.bindings.empty()) {
    spec_.bindings = std::make_shared<const Bindings>(
        blame(settings.sources.bindings.place, [&] { return load_bindings(settings.bindings); }));
  }
  TakeHeader last_adopted;
  // The take that is adopted last sets the seed, and that should be the one the run starts with.
  for (const TimedLine& line : std::views::reverse(test.lines)) {
    const auto* take = std::get_if<PlayStep>(&line.step);
    if (take != nullptr && !settings.restore)
      last_adopted = adopt(take->path, take->map, line.source);
  }
  if (settings.restore) adopt(settings.restore->take, {}, settings.sources.restore);
  if (settings.seed) spec_.setup.seed = *settings.seed;
  if (const auto* take = test.lines.empty() ? nullptr : std::get_if<PlayStep>(&test.lines[0].step);
      take != nullptr && test.lines[0].at.offset == take->from) {
    adopt_start(last_adopted, take->path, spec_);
  }
}

TakeHeader TestPlayer::adopt(const std::string& path, const std::string& map,
                             const SourceLine& source) {
  return blame(source.place, [&] {
    TakeHeader header = open_input(path, {map})->header();
    adopt_play(header, path, spec_);
    return header;
  });
}

void TestPlayer::warn(const std::string& warning) {
  if (warnings_.size() < kWarningsKept && std::ranges::count(warnings_, warning) == 0) {
    warnings_.push_back(warning);
  }
}

RunSummary TestPlayer::play(std::size_t index, const std::function<void(const RunView&)>& begin,
                            const FrameObserver& observer,
                            std::function<std::size_t()> count_failures) {
  using Clock = std::chrono::steady_clock;
  spec_.rate = cases_[index].rate;
  spec_.phase = cases_[index].phase;
  spec_.options.artifacts = artifacts(index);
  spec_.options.count_failures = std::move(count_failures);
  spec_.options.judges_exit_status = judges_exit_status(test_, spec_.rate);
  waits_.emplace(test_);
  ScriptFeed feed(test_, spec_, *waits_, [this](const std::string& warning) { warn(warning); });
  if (options_.on_run) options_.on_run(index);

  Clock::time_point started = Clock::now();
  std::optional<std::int64_t> last_frame;
  Micros last_time{};

  const auto on_frame = [&](const TraceFrame& frame) {
    if (!last_frame && begin) begin({index, cases_[index], &*waits_, feed.bindings()});
    last_frame = frame.index;
    last_time = frame.time;
    waits_->add(frame);

    observer(frame);
    if (options_.watch) options_.watch(frame);
    if (spec_.options.timeout && Clock::now() - started > *spec_.options.timeout) {
      throw RunFailure("the game timed out: the run took over " +
                       format_time(*spec_.options.timeout));
    }
  };
  const auto with_last_frame = [&](const std::string& what) {
    const bool has_it = what.find("last frame: ") != std::string::npos;
    return RunFailure(has_it ? what : what + last_frame_words(last_frame, last_time));
  };
  try {
    const std::optional<ScreenChanges> changes = find_screen_changes(test_, spec_);
    started = Clock::now();
    RunSummary summary = run_game(spec_, feed, [&](const TraceFrame& frame) {
      changes ? on_frame(changes->added_to(frame)) : on_frame(frame);
    });
    if (summary.still_loading) throw RunFailure(format_quit(summary));
    if (summary.quit && !spec_.options.judges_exit_status) {
      refuse_early_quit(test_, summary);
      warn(format_quit(summary));
    }
    return summary;
  } catch (const Error& error) {
    throw at_its_line(error, test_, feed.bindings() != nullptr);
  } catch (const RunFailure& failure) {
    throw with_last_frame(failure.what());
  } catch (const std::bad_alloc&) {
    throw;  // as likely retap's own as the game's
  } catch (const std::exception& thrown) {
    throw with_last_frame(fmt::format("the game threw an exception: {}", thrown.what()));
  }
}

std::string TestPlayer::artifacts(std::size_t index) const {
  if (artifacts_.empty()) return {};
  const RunCase& run = cases_[index];
  return fmt::format("{}/{}.phase-{}", artifacts_, file_word(format_rate(run.rate)),
                     run.phase.index);
}

std::string artifacts_of(const ScriptTest& test, const std::string& folder) {
  if (folder.empty()) return {};
  std::filesystem::path script = std::filesystem::path(test.source.place.file).lexically_normal();
  std::filesystem::path path = folder;
  for (const std::filesystem::path& part : script.replace_extension().relative_path()) {
    path /= part == ".." ? "up" : part;
  }
  return (path / file_word(test.name)).string();
}

std::string last_frame_words(std::optional<std::int64_t> frame, Micros time) {
  return frame ? fmt::format("\n  last frame: {}, at {} (the last that ended)", *frame,
                             format_time(time))
               : "\n  last frame: none had ended";
}

}  // namespace retap::inline suite
