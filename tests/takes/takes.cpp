#include "takes.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <limits>

#include "model/record.hpp"
#include "model/sample_codec.hpp"
#include "retap/error.hpp"
#include "support/numbers.hpp"
#include "take/block.hpp"
#include "take/take_writer.hpp"

namespace retap {

void PrintTo(const Record& record, std::ostream* out) {
  *out << fmt::format("{{{} late {} {} {} {} {}}}", record.time.count(), record.late.count(),
                      name_of(record.kind), record.index, record.value, record.text);
}

}  // namespace retap

namespace retap::test {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : numbers_(seed) {}

  int below(std::size_t limit) { return static_cast<int>(numbers_.next() % limit); }

  template <typename Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  std::int32_t raw() {
    using Limits = std::numeric_limits<std::int32_t>;
    return pick({0, 1, -1, below(256), below(65'536) - 32'768, Limits::min(), Limits::max()});
  }

  std::string text() {
    std::string text = pick({"", "late", "# \"x\" \\", "=1+1\n"});
    for (int more = below(4); more > 0; --more) text += static_cast<char>(below(256));
    return text;
  }

 private:
  SplitMix64 numbers_;
};

Channel random_channel(Dice& dice, std::size_t devices) {
  using enum Control;
  std::array range{dice.raw(), dice.raw(), dice.raw()};
  std::ranges::sort(range);
  Channel channel{
      .device = static_cast<std::uint16_t>(dice.below(devices)),
      .type = static_cast<ChannelType>(dice.below(3)),
      .code = static_cast<std::uint32_t>(dice.raw()),
      .label = dice.text(),
      .control = dice.pick({none, pad_a, pad_dpdown, pad_leftx, pad_lefttrigger, pad_gyrox,
                            mouse_movex, first_joy_axis, key_control(dice.below(kKeys))}),
      .min = range[0],
      .centre = range[1],
      .max = range[2],
      .per_unit = dice.pick({0, 0, 1, 120}),
      .inverted = dice.below(2) == 0,
      .rest = dice.raw()};
  if (channel.control == pad_dpdown) channel.negative = pad_dpup;
  return channel;
}

}  // namespace

void Take::add(Record record) {
  record.text = texts->emplace_back(record.text);
  records.push_back(record);
  end = std::max(end, record.time);
}

void Take::write(const TakeHeader& /*grown*/, std::span<const Record> more) {
  for (const Record& record : more) add(record);
}

void Take::finish(const TakeHeader& whole, Micros end_time) {
  header = whole;
  end = end_time;
}

Take load_take(const std::string& path, const OpenOptions& options) {
  Take take;
  copy_records(*open_input(path, options), take);
  return take;
}

void save_take(const Take& take, const std::string& path) {
  const std::unique_ptr<RecordSink> sink = create_take(path, true);
  sink->write(take.header, take.records);
  sink->finish(take.header, take.end);
}

Take take_from_text(std::string_view text) {
  const Scratch scratch;
  return load_take(scratch.write("input.txt", text));
}

Take pad_take() {
  using enum ChannelType;
  Take take;
  take.header.source = "synthetic";
  take.header.devices = {{{DeviceKind::pad, 1}, "Synthetic pad"}};
  take.header.channels = {
      {0, absolute, 1, "lefty", Control::pad_lefty, Control::none, -32768, 0, 32767, 0, true},
      {0, button, 2, "a", Control::pad_a},
      {0, absolute, 3, "hat", Control::pad_dpdown, Control::pad_dpup, -1, 0, 1},
      {0, absolute, 4, "trigger", Control::pad_lefttrigger, Control::none, 0, 0, 255}};
  return take;
}

Take moving_pad_take(Micros length) {
  Take take = pad_take();
  take.add({.index = 1, .value = 1});
  for (Micros time = 5ms; time <= length; time += 5ms) {
    take.add({.time = time, .value = static_cast<std::int32_t>(time / 1ms)});
  }
  return take;
}

Take random_take(std::uint64_t seed, int records) {
  Dice dice(seed);
  Take take;
  TakeHeader& header = take.header;
  header.source = dice.text();
  header.clock_resolution = Micros{dice.below(2000)};
  for (int number = dice.below(3) + 1; number > 0; --number) {
    const DeviceId id{static_cast<DeviceKind>(dice.below(5)), static_cast<std::uint8_t>(number)};
    header.devices.push_back({id, dice.text(), 3, 0x45e, 0xffff, 1, dice.below(2) == 0});
  }
  for (int more = dice.below(40); more >= 0; --more) {
    header.channels.push_back(random_channel(dice, header.devices.size()));
  }
  if (dice.below(2) == 0) {
    header.play = {
        dice.text(), dice.text(), dice.text() + "\n" + dice.text(), {{dice.text(), dice.text()}},
        ~seed,       dice.raw()};
  }

  for (Micros time{}; std::ssize(take.records) < records;) {
    time += dice.pick<Micros>({0us, 0us, 1us, 1ms, 40ms, dice.below(50) == 0 ? 360h : 0h});
    Record record{time, std::min<Micros>(time, dice.pick({0us, 0us, 700us})),
                  static_cast<RecordKind>(dice.pick({0, dice.below(kRecordKindNames.size())}))};
    if (names_channel(record.kind)) record.index = dice.below(header.channels.size());
    if (names_device(record.kind)) record.index = dice.below(header.devices.size());
    if (record.kind == RecordKind::value || record.kind == RecordKind::state)
      record.value = dice.raw();
    if (record.kind == RecordKind::battery) record.value = dice.below(101);
    const std::string text = dice.text();
    if (record.kind > RecordKind::frame && record.kind < RecordKind::state) record.text = text;
    take.add(record);
  }
  take.end += Micros{dice.below(2)};
  return take;
}

std::string forged_take(const TakeHeader& header, std::string_view packed_chunk) {
  BlockPacker packer;
  return take_preamble() + frame_block(BlockKind::header, 0, packer.pack({.header = header})) +
         frame_block(BlockKind::chunk, 1, packed_chunk) +
         frame_block(BlockKind::end, 2, packer.pack({.header = header, .end = 1s}));
}

std::string zstd_of(const std::string& bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

std::string describe(const Sample& sample) {
  const std::array kinds{"",        "repeat", "present", "plug", "unplug",
                         "battery", "blur",   "focus",   "gap"};
  const std::string time = sample.time == 0us ? "0" : format_time(sample.time);
  const std::string subject = sample.control == Control::none
                                  ? device_name(sample.device)
                                  : control_name(sample.device, sample.control);
  if (sample.kind == SampleKind::value) {
    return fmt::format("{} {} {}", time, subject, format_fixed(sample.value));
  }
  return fmt::format("{} {} {}", time, kinds.at(static_cast<std::size_t>(sample.kind)), subject);
}

Lines samples_of(const Take& take) {
  SampleDecoder decoder;
  std::vector<Sample> samples;
  decoder.start(take.header, samples);
  for (const Record& record : take.records) decoder.decode(take.header, record, samples);
  Lines lines;
  for (const Sample& sample : samples) lines.push_back(describe(sample));
  return lines;
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace retap::test
