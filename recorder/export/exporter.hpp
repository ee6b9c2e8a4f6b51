#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "import/open_input.hpp"
#include "model/record.hpp"
#include "retap/fixed.hpp"

namespace retap::inline recorder {

using Emit = std::function<void(std::string_view)>;

/// Writes records in a text format, and keeps count of what that cannot hold.
class Exporter : public RecordSink {
 public:
  explicit Exporter(Emit emit) : emit_(std::move(emit)) {}

  void write(const TakeHeader& header, std::span<const Record> records) final;
  void finish(const TakeHeader& header, Micros end_time) final;

  /// Such as `checkpoints (3)`.
  [[nodiscard]] std::vector<std::string> left_out() const;

 protected:
  virtual void begin(const TakeHeader& header) = 0;
  virtual void declare_device(const Device& /*device*/) {}
  virtual void declare_channel(const TakeHeader& /*header*/, std::size_t /*index*/) {}
  virtual void add(const TakeHeader& header, const Record& record) = 0;
  virtual void end(Micros /*end_time*/) {}

  void add_text(std::string_view text) { buffer_ += text; }
  void line(std::string_view text) { buffer_.append(text) += '\n'; }
  void leave_out(RecordKind kind);
  void leave_out(const std::string& what, std::uint64_t count = 0) { left_out_[what] += count; }

 private:
  Emit emit_;
  std::string buffer_;
  bool begun_ = false;
  std::size_t devices_ = 0;
  std::size_t channels_ = 0;
  std::map<std::string, std::uint64_t> left_out_;
};

std::unique_ptr<Exporter> text_exporter(Emit emit);
std::unique_ptr<Exporter> csv_exporter(Emit emit);
std::unique_ptr<Exporter> jsonl_exporter(Emit emit);
/// Writes one device, so it needs the whole header first.
std::unique_ptr<Exporter> evemu_exporter(Emit emit, const TakeHeader& header, std::uint16_t device);

/// What one record of a channel means to a person.
struct ControlReading {
  DeviceId device;
  Control control = Control::none;  ///< of a hat, the side that went down, or else up
  Fixed value;
  bool flips = false;  ///< a hat's other side went up as well
};

/// Follows a take's records, to know which side of a hat is let go.
class ControlReader {
 public:
  /// For a record that names a channel.
  ControlReading read(const TakeHeader& header, const Record& record);

 private:
  std::vector<int> sides_;
};

struct ExportOptions {
  std::string format = "text";  ///< text, csv, jsonl or evemu
  std::string device{};         ///< for evemu; if empty, the one with the most samples
  OpenOptions open{};
};

/// Returns what the format leaves out. Throws `Error`.
std::vector<std::string> export_take(const std::string& path, const ExportOptions& options,
                                     Emit emit);

}  // namespace retap::inline recorder
