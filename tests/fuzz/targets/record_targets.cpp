#include <functional>

#include "export/exporter.hpp"
#include "fuzz/targets/memory_file.hpp"
#include "fuzz/targets/targets.hpp"
#include "import/log_source.hpp"
#include "import/open_input.hpp"
#include "model/record.hpp"
#include "model/sample_codec.hpp"
#include "retap/error.hpp"
#include "summary/take_summary.hpp"
#include "take/salvage.hpp"
#include "take/take_reader.hpp"
#include "take/take_writer.hpp"

namespace retap::fuzz {
namespace {

/// One line, `move … over 24:00:00`, gives more than there is time for.
constexpr std::size_t kMostRecords = 4096;

void ignore(std::string_view /*text*/) {}

/// Does with records what the commands do. Whatever a reader gives must be fit for all of it.
class EveryUse final : public RecordSink {
 public:
  void write(const TakeHeader& header, std::span<const Record> records) override {
    without_refusal([&] {
      take_.add(header, records);
      for (RecordSink* sink : sinks()) sink->write(header, records);
      std::vector<Sample> samples;
      if (!std::exchange(started_, true)) decoder_.start(header, samples);
      for (const Record& record : records) decoder_.decode(header, record, samples);
    });
  }

  void finish(const TakeHeader& header, Micros end_time) override {
    without_refusal([&] {
      take_.finish(header, end_time);
      for (RecordSink* sink : sinks()) sink->finish(header, end_time);
      TakeSummary summary = summariser_.summary();
      summary.health = health_.devices();
      ignore(summary_table(summary));
      read_back(take_.take_bytes());
      read_back(text_);
    });
  }

 private:
  static void without_refusal(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      throw std::logic_error(std::string("accepted, and then refused: ") + error.what());
    }
  }

  std::array<RecordSink*, 4> sinks() {
    return {&summariser_, as_text_.get(), as_csv_.get(), as_json_.get()};
  }

  void read_back(std::string_view bytes) const {
    const MemoryFile file(bytes);
    Summariser again;
    copy_records(*open_input(file.path()), again);
    if (again.summary().samples() != summariser_.summary().samples()) {
      throw std::logic_error("what was written reads back as other samples");
    }
  }

  TakeEncoder take_{"take"};
  HealthMeter health_;
  Summariser summariser_{&health_};
  std::string text_;
  std::unique_ptr<Exporter> as_text_ = text_exporter([this](auto more) { text_ += more; });
  std::unique_ptr<Exporter> as_csv_ = csv_exporter(ignore);
  std::unique_ptr<Exporter> as_json_ = jsonl_exporter(ignore);
  SampleDecoder decoder_;
  bool started_ = false;
};

bool use_records(const std::function<std::unique_ptr<RecordSource>()>& open) {
  try {
    const std::unique_ptr<RecordSource> source = open();
    EveryUse uses;
    std::size_t count = 0;
    for (auto records = source->read(); !records.empty(); records = source->read()) {
      count += records.size();
      if (count >= kMostRecords) return true;
      uses.write(source->header(), records);
    }
    uses.finish(source->header(), source->end_time());
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool read_log(const LogFormat& format, std::string_view bytes) {
  const MemoryFile file(bytes);
  return use_records([&] { return open_event_log(format, file.path(), ignore); });
}

}  // namespace

bool read_take(std::string_view bytes) {
  const MemoryFile file(bytes);
  if (use_records([&] { return open_take(file.path()); })) return true;
  try {
    EveryUse uses;
    salvage_take(file.path(), uses);
  } catch (const Error&) {
    // Nothing is whole.
  }
  return false;
}

bool read_text(std::string_view bytes) {
  const MemoryFile file(bytes);
  return use_records([&] { return open_input(file.path(), {.warn = ignore}); });
}

bool read_evemu(std::string_view bytes) { return read_log(kEvemuFormat, bytes); }
bool read_evtest(std::string_view bytes) { return read_log(kEvtestFormat, bytes); }
bool read_libinput(std::string_view bytes) { return read_log(kLibinputFormat, bytes); }

bool read_getevent(std::string_view bytes) {
  return read_log(kGeteventFormat, bytes) || read_log(kUntimedGeteventFormat, bytes);
}

bool read_csv(std::string_view bytes) {
  constexpr std::string_view kDivider = "\n---\n";
  const std::size_t divider = bytes.find(kDivider);
  if (divider == std::string_view::npos) return false;
  const MemoryFile map(bytes.substr(0, divider));
  const MemoryFile table(bytes.substr(divider + kDivider.size()));
  return use_records([&] { return open_input(table.path(), {map.path(), ignore}); });
}

}  // namespace retap::fuzz
