// Lines may be out of time order. A first pass finds how far back any of them steps, so the second
// need only keep that much of the file in memory to give them in order.

#include "text/text_reader.hpp"

#include <fmt/core.h>

#include <deque>

#include "model/sample_codec.hpp"
#include "text/step_player.hpp"
#include "text/text_lines.hpp"

namespace retap::inline take {
namespace {

/// Lines out of time order wait in memory for their turn.
constexpr std::size_t kMaxWaitingLines = 200'000;
constexpr std::size_t kTextBatch = 256;

class TextReader final : public RecordSource {
 public:
  TextReader(const std::string& path, const Warn& warn) : path_(path), lines_(path) {
    first_pass(warn);
  }

  [[nodiscard]] const TakeHeader& header() const override { return header_; }
  [[nodiscard]] Micros end_time() const override { return end_time_; }

  std::span<const Record> read() override {
    batch_.clear();
    texts_.clear();
    while (batch_.size() < kTextBatch) {
      const TextLine* line = earliest_line();
      const Sample* sample = player_.peek();
      if (sample != nullptr && (line == nullptr || sample->time <= line->record.time)) {
        add_sample(*sample);
        player_.pop();
      } else if (line != nullptr) {
        add_line(std::move(waiting_.extract(waiting_.begin()).mapped()));
      } else {
        break;
      }
    }
    if (!batch_.empty()) end_time_ = std::max(end_time_, batch_.back().time);
    return batch_;
  }

 private:
  /// Builds the header, since a later line may plug a device that an earlier one takes to be there.
  void first_pass(const Warn& warn) {
    TextLines lines(path_);
    Micros latest{};
    while (const std::optional<TextLine> line = lines.next()) {
      const Micros step_back = latest - line->record.time;
      if (step_back > Micros{0} && disorder_ == Micros{0} && warn) {
        warn(fmt::format("{}:{}: time steps back by {}; lines play in the order of their times",
                         path_, line->number, format_time(step_back)));
      }
      if (step_back > disorder_) {
        disorder_ = step_back;
        disorder_line_ = line->number;
      }
      latest = std::max(latest, line->record.time);
    }
    if (!lines.has_content())
      throw Error({path_}, "it holds no input, only comments or blank lines");
    header_ = lines.declarations().finish();
    controls_ = lines.declarations().controls();
    end_time_ = lines.declarations().end_time();
  }

  const TextLine* earliest_line() {
    while (waiting_.empty() || waiting_.begin()->first + disorder_ > latest_) {
      std::optional<TextLine> line = lines_.next();
      if (!line) break;
      if (waiting_.size() == kMaxWaitingLines) {
        throw Error({path_, disorder_line_},
                    fmt::format("time steps back across more than {} lines, which is the limit; "
                                "sort the lines by time",
                                kMaxWaitingLines));
      }
      const Micros time = line->record.time;
      latest_ = std::max(latest_, time);
      waiting_.emplace(time, std::move(*line));
    }
    return waiting_.empty() ? nullptr : &waiting_.begin()->second;
  }

  void add_line(TextLine line) {
    last_line_ = line.record;
    if (line.step) return player_.add(line.record.time, *line.step);
    batch_.push_back(line.record);
    if (!line.text.empty()) batch_.back().text = texts_.emplace_back(std::move(line.text));
  }

  void add_sample(Sample sample) {
    if (sample.time == last_line_.time) sample.late = last_line_.late;
    std::optional<Record> record = controls_.record_of(header_, sample);
    batch_.push_back(record ? *record : *encoder_.encode(header_, sample));
  }

  std::string path_;
  TextLines lines_;
  TakeHeader header_;
  ControlChannels controls_;
  Micros end_time_{};
  Micros disorder_{};  ///< the furthest that a line's time lies before that of a line above it
  std::int64_t disorder_line_ = 0;
  Micros latest_{};
  std::multimap<Micros, TextLine> waiting_;
  Record last_line_;
  StepPlayer player_;
  SampleEncoder encoder_;
  std::vector<Record> batch_;
  std::deque<std::string> texts_;
};

}  // namespace

bool starts_as_text(const std::string& path) {
  LineReader lines(path);
  while (const std::optional<std::string_view> line = lines.next()) {
    try {
      const std::vector<Word> words = split_words(*line);
      if (words.empty()) continue;
      WordCursor cursor(words);
      if (!cursor.accept("at")) return Declarations().read(cursor);
      return parse_input_step(cursor.rest().subspan(cursor.done() ? 0 : 1)).has_value();
    } catch (const Error&) {
      return false;
    }
  }
  return false;
}

std::unique_ptr<RecordSource> open_text(const std::string& path, const Warn& warn) {
  return std::make_unique<TextReader>(path, warn);
}

}  // namespace retap::inline take
