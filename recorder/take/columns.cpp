#include "take/columns.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "retap/error.hpp"

namespace retap::inline take {
namespace {

// A tag is a record's index, then these two bits.
constexpr std::uint64_t kTimeSteps = 1;
constexpr std::uint64_t kHasDetails = 2;
constexpr int kIndexShift = 2;

[[noreturn]] void refuse_columns(const char* cause) { throw Error(cause); }

inline void put_varint(std::string& column, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) column += static_cast<char>(number | 0x80);
  column += static_cast<char>(number);
}

inline void put_split(std::string& low, std::string& high, std::uint64_t number) {
  low += static_cast<char>(number);
  put_varint(high, number >> 8);
}

inline std::uint64_t take_byte(std::string_view& column) {
  if (column.empty()) [[unlikely]] {
    refuse_columns("a column is too short");
  }
  const auto byte = static_cast<unsigned char>(column.front());
  column.remove_prefix(1);
  return byte;
}

/// At most 56 bits, so that no sum of two overflows.
inline std::uint64_t take_varint(std::string_view& column, int bits = 56) {
  std::uint64_t number = take_byte(column);
  if (number < 0x80) [[likely]] {
    return number;
  }
  number &= 0x7f;
  for (int shift = 7; shift < bits; shift += 7) {
    const std::uint64_t byte = take_byte(column);
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80) return number;
  }
  refuse_columns("a number is too long");
}

inline std::uint64_t take_split(std::string_view& low, std::string_view& high) {
  return take_byte(low) | take_varint(high, 49) << 8;
}

constexpr std::uint32_t zigzag(std::uint32_t number) { return number << 1 ^ (0 - (number >> 31)); }
constexpr std::uint32_t unzigzag(std::uint32_t number) { return number >> 1 ^ (0 - (number & 1)); }

}  // namespace

void ColumnWriter::add(const Record& record) {
  assert(record.time >= time_ && record.late >= Micros{0});
  const bool steps = record.time != time_;
  const bool detailed =
      record.kind != RecordKind::value || record.late != Micros{0} || !record.text.empty();
  put_varint(columns_.tags, std::uint64_t{record.index} << kIndexShift |
                                (detailed ? kHasDetails : 0) | (steps ? kTimeSteps : 0));
  if (steps) put_split(columns_.steps_low, columns_.steps_high, (record.time - time_).count());
  time_ = record.time;

  auto change = static_cast<std::uint32_t>(record.value);
  if (record.kind == RecordKind::value) {
    if (record.index >= last_values_.size()) last_values_.resize(record.index + 1);
    change -= std::exchange(last_values_[record.index], record.value);
  }
  put_split(columns_.values_low, columns_.values_high, zigzag(change));

  if (!detailed) return;
  put_varint(columns_.details, static_cast<std::uint64_t>(record.kind));
  put_varint(columns_.details, record.late.count());
  put_varint(columns_.details, record.text.size());
  columns_.texts += record.text;
}

ColumnReader::ColumnReader(const TakeHeader& header, const Columns& columns, Micros start,
                           Micros end)
    : header_(&header),
      tags_(columns.tags),
      steps_low_(columns.steps_low),
      steps_high_(columns.steps_high),
      values_low_(columns.values_low),
      values_high_(columns.values_high),
      details_(columns.details),
      texts_(columns.texts),
      time_(start),
      end_(end),
      last_values_(header.channels.size()) {}

std::span<Record> ColumnReader::read(std::span<Record> records) {
  records = records.first(std::min(records.size(), values_low_.size()));
  // As members, these would be read again after every store to a record.
  std::string_view tags = tags_;
  std::string_view values_low = values_low_;
  std::string_view values_high = values_high_;
  const std::span last_values = last_values_;
  Micros time = time_;
  for (Record& record : records) {
    const std::uint64_t tag = take_varint(tags);
    if ((tag & kTimeSteps) != 0) {
      time += Micros(take_split(steps_low_, steps_high_));
      if (time > end_) refuse_columns("a record lies after the end of its chunk");
    }
    const auto index = static_cast<std::uint32_t>(tag >> kIndexShift);
    const auto change = unzigzag(static_cast<std::uint32_t>(take_split(values_low, values_high)));
    record = {.time = time, .index = index, .value = static_cast<std::int32_t>(change)};
    if ((tag & kHasDetails) != 0) [[unlikely]] {
      read_details(record);
      if (record.kind != RecordKind::value) continue;
    }
    if (index >= last_values.size()) refuse_columns("a record's channel is not declared");
    record.value = static_cast<std::int32_t>(last_values[index] += change);
  }
  time_ = time;
  tags_ = tags;
  values_low_ = values_low;
  values_high_ = values_high;
  if (records.empty() && tags_.size() + steps_low_.size() + steps_high_.size() +
                                 values_high_.size() + details_.size() + texts_.size() >
                             0) {
    refuse_columns("a column is too long");
  }
  return records;
}

void ColumnReader::read_details(Record& record) {
  record.kind = static_cast<RecordKind>(take_byte(details_));
  record.late = Micros(take_varint(details_));
  const std::uint64_t length = take_varint(details_);
  if (length > texts_.size()) refuse_columns("a column is too short");
  record.text = texts_.substr(0, length);
  texts_.remove_prefix(length);
  validate(*header_, record);
}

}  // namespace retap::inline take
