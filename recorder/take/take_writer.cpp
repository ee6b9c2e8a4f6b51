#include "take/take_writer.hpp"

#include "base/output_file.hpp"
#include "take/take_encoder.hpp"

namespace retap {
namespace {

class WholeTake final : public RecordSink {
 public:
  WholeTake(const std::string& path, bool overwrite)
      : file_(path, FileRole::take, overwrite), encoder_(path) {}

  void write(const TakeHeader& header, std::span<const Record> records) override {
    encoder_.add(header, records);
    file_.write(encoder_.take_bytes());
  }

  void finish(const TakeHeader& header, Micros end_time) override {
    encoder_.finish(header, end_time);
    file_.write(encoder_.take_bytes());
    file_.commit();
  }

 private:
  OutputFile file_;
  TakeEncoder encoder_;
};

}  // namespace

std::unique_ptr<RecordSink> create_take(const std::string& path, bool overwrite) {
  return std::make_unique<WholeTake>(path, overwrite);
}

}  // namespace retap
