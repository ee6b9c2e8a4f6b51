#include <fmt/core.h>

#include <cerrno>
#include <chrono>
#include <cstring>

#include "base/background_file.hpp"
#include "retap/error.hpp"
#include "take/take_encoder.hpp"
#include "take/take_reader.hpp"
#include "take/take_writer.hpp"

namespace retap {
namespace {

class LiveTake final : public RecordSink {
 public:
  LiveTake(const std::string& path, bool overwrite)
      : path_(path), file_(path, overwrite), encoder_(path) {}
  LiveTake(const LiveTake&) = delete;
  LiveTake& operator=(const LiveTake&) = delete;

  /// A recording that ends in an error keeps its last moments, and stays unfinished.
  ~LiveTake() override {
    if (!unfinished_header_) return;
    try {
      encoder_.close_chunk(*unfinished_header_, encoder_.time());
      file_.append(encoder_.take_bytes());
    } catch (const std::exception&) {
      // The error that ended the recording is the one to report.
    }
  }

  void write(const TakeHeader& header, std::span<const Record> records) override {
    const Clock::time_point now = Clock::now();
    if (!unfinished_header_) chunk_opened_ = now;
    if (!unfinished_header_ || !records.empty()) last_heard_ = now;
    if (!unfinished_header_ || unfinished_header_->channels.size() != header.channels.size() ||
        unfinished_header_->devices.size() != header.devices.size()) {
      unfinished_header_ = header;
    }
    encoder_.add(header, records);
    if (now - chunk_opened_ >= kChunkPeriod) {
      const auto silence = std::chrono::duration_cast<Micros>(now - last_heard_);
      encoder_.close_chunk(header, encoder_.time() + silence);
      unfinished_header_ = header;
      chunk_opened_ = now;
    }
    report(file_.append(encoder_.take_bytes()));
  }

  void finish(const TakeHeader& header, Micros end_time) override {
    encoder_.finish(header, end_time);
    unfinished_header_.reset();
    file_.append(encoder_.take_bytes());
    report(file_.close());
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kChunkPeriod{200};

  void report(int failure) const {
    if (failure == 0) return;
    const bool full = failure == ENOSPC || failure == EDQUOT;
    throw Error({path_}, fmt::format("the recording stopped: {}; {}",
                                     full ? "the disk is full" : std::strerror(failure),
                                     recover_advice(path_)));
  }

  std::string path_;
  BackgroundFile file_;
  TakeEncoder encoder_;
  std::optional<TakeHeader> unfinished_header_;
  Clock::time_point chunk_opened_;
  Clock::time_point last_heard_;
};

}  // namespace

std::unique_ptr<RecordSink> create_live_take(const std::string& path, bool overwrite) {
  return std::make_unique<LiveTake>(path, overwrite);
}

}  // namespace retap
