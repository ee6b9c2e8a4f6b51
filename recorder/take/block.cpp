#include "take/block.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "base/file_kind.hpp"
#include "model/record.hpp"
#include "retap/error.hpp"
#include "take/schema.hpp"

namespace retap::inline take {
namespace {

constexpr std::string_view kMarker = "\xc1RT";
constexpr std::size_t kFrameBytes = 20;

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void append_u32(std::string& bytes, std::uint32_t number) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
}

std::uint32_t u32_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t number = 0;
  for (int byte = 3; byte >= 0; --byte) {
    number = number << 8 | static_cast<unsigned char>(bytes[offset + byte]);
  }
  return number;
}

/// Whether `bytes` are `size` long, start so, and end in the checksum of the rest.
bool passes_checksum(std::string_view bytes, std::size_t size, std::string_view start) {
  return bytes.size() == size && bytes.starts_with(start) &&
         u32_at(bytes, size - 4) == checksum(bytes.substr(0, size - 4));
}

}  // namespace

std::string take_preamble() {
  std::string bytes(kTakeMagic);
  append_u32(bytes, kTakeVersion);
  append_u32(bytes, checksum(bytes));
  return bytes;
}

bool check_preamble(InputFile& file) {
  const std::string bytes = file.read(0, kPreambleBytes);
  if (!passes_checksum(bytes, kPreambleBytes, kTakeMagic)) return false;
  const std::uint32_t version = u32_at(bytes, kTakeMagic.size());
  if (version > kTakeVersion) {
    throw Error({file.path()},
                fmt::format("this take has format version {}, and this retap reads up to version "
                            "{}; use a newer retap",
                            version, kTakeVersion));
  }
  return version > 0;
}

std::string frame_block(BlockKind kind, std::uint32_t number, std::string_view packed) {
  std::string bytes(kMarker);
  bytes += static_cast<char>(kind);
  append_u32(bytes, number);
  append_u32(bytes, static_cast<std::uint32_t>(packed.size()));
  append_u32(bytes, checksum(packed));
  append_u32(bytes, checksum(bytes));
  return bytes.append(packed);
}

FramedBlock read_framed_block(InputFile& file, std::uint64_t offset) {
  using enum FramedBlock::Fault;
  const std::string frame = file.read(offset, kFrameBytes);
  if (frame.size() < kFrameBytes) return {cut};
  if (!passes_checksum(frame, kFrameBytes, kMarker)) return {corrupt};
  const std::size_t length = u32_at(frame, 8);
  FramedBlock block{.kind = static_cast<BlockKind>(frame[3]),
                    .number = u32_at(frame, 4),
                    .next_offset = offset + kFrameBytes + length};
  if (length > 2 * kMaxBlockBytes) return {too_long};
  if (block.next_offset > file.size()) return {cut};
  block.packed = file.read(offset + kFrameBytes, length);
  if (checksum(block.packed) != u32_at(frame, 12)) block.fault = corrupt;
  return block;
}

std::optional<std::uint64_t> find_frame(InputFile& file, std::uint64_t offset) {
  constexpr std::size_t kStride = 4096;
  for (; offset < file.size(); offset += kStride) {
    const std::string window = file.read(offset, kStride + kFrameBytes);
    for (auto at = window.find(kMarker); at < kStride; at = window.find(kMarker, at + 1)) {
      if (passes_checksum(std::string_view(window).substr(at, kFrameBytes), kFrameBytes, kMarker)) {
        return offset + at;
      }
    }
  }
  return std::nullopt;
}

namespace {

constexpr const char* kOverChunkLimit = "a chunk is over the limit of 16 MiB once unpacked";

capnp::Text::Reader as_text(const std::string& text) { return {text.c_str(), text.size()}; }
std::string as_string(capnp::Text::Reader text) { return {text.begin(), text.end()}; }
std::string as_string(capnp::Data::Reader data) { return {data.asChars().begin(), data.size()}; }

capnp::Data::Reader as_data(const std::string& bytes) {
  return kj::arrayPtr(bytes.data(), bytes.size()).asBytes();
}

template <typename Container>
unsigned length_of(const Container& container) {
  return static_cast<unsigned>(container.size());
}

void store(const Device& device, stored::Device::Builder out) {
  out.setKind(static_cast<std::uint8_t>(device.id.kind));
  out.setNumber(device.id.number);
  out.setName(as_text(device.name));
  out.setBus(device.bus);
  out.setVendor(device.vendor);
  out.setProduct(device.product);
  out.setVersion(device.version);
  out.setThereFromStart(device.there_from_start);
  if (!device.profile.empty()) out.setProfile(as_text(device.profile));
}

Device load(stored::Device::Reader in) {
  return {.id = {static_cast<DeviceKind>(in.getKind()), in.getNumber()},
          .name = as_string(in.getName()),
          .bus = in.getBus(),
          .vendor = in.getVendor(),
          .product = in.getProduct(),
          .version = in.getVersion(),
          .there_from_start = in.getThereFromStart(),
          .profile = as_string(in.getProfile())};
}

void store(const Channel& channel, stored::Channel::Builder out) {
  out.setDevice(channel.device);
  out.setType(static_cast<std::uint8_t>(channel.type));
  out.setCode(channel.code);
  out.setLabel(as_text(channel.label));
  out.setControl(static_cast<std::uint16_t>(channel.control));
  out.setNegative(static_cast<std::uint16_t>(channel.negative));
  out.setMin(channel.min);
  out.setCentre(channel.centre);
  out.setMax(channel.max);
  out.setPerUnit(channel.per_unit);
  out.setInverted(channel.inverted);
  out.setRest(channel.rest);
}

Channel load(stored::Channel::Reader in) {
  return {.device = in.getDevice(),
          .type = static_cast<ChannelType>(in.getType()),
          .code = in.getCode(),
          .label = as_string(in.getLabel()),
          .control = static_cast<Control>(in.getControl()),
          .negative = static_cast<Control>(in.getNegative()),
          .min = in.getMin(),
          .centre = in.getCentre(),
          .max = in.getMax(),
          .per_unit = in.getPerUnit(),
          .inverted = in.getInverted(),
          .rest = in.getRest()};
}

void store(const Settings::value_type& setting, stored::Setting::Builder out) {
  out.setName(as_text(setting.first));
  out.setValue(as_text(setting.second));
}

template <typename Container, typename List>
void store_all(const Container& items, List list) {
  unsigned index = 0;
  for (const auto& item : items) store(item, list[index++]);
}

template <typename List>
auto load_all(List list) {
  if (list.size() > kMaxChannels) throw Error("the header lists too much");
  std::vector<decltype(load(list[0]))> items;
  for (const auto item : list) items.push_back(load(item));
  return items;
}

void store(const PlayInfo& play, stored::Play::Builder out) {
  out.setGame(as_text(play.game));
  out.setBuild(as_text(play.build));
  out.setBindings(as_text(play.bindings));
  store_all(play.settings, out.initSettings(length_of(play.settings)));
  out.setSeed(play.seed);
  out.setDate(play.date);
  out.setStart(play.start.count());
  out.setFramesLost(play.frames_lost);
}

PlayInfo load(stored::Play::Reader in) {
  PlayInfo play{.game = as_string(in.getGame()),
                .build = as_string(in.getBuild()),
                .bindings = as_string(in.getBindings()),
                .seed = in.getSeed(),
                .date = in.getDate(),
                .start = Micros{in.getStart()},
                .frames_lost = in.getFramesLost()};
  for (const auto setting : in.getSettings()) {
    play.settings[as_string(setting.getName())] = as_string(setting.getValue());
  }
  return play;
}

void store(const TakeHeader& header, stored::Header::Builder out) {
  out.setSource(as_text(header.source));
  out.setClockResolution(header.clock_resolution.count());
  store_all(header.devices, out.initDevices(length_of(header.devices)));
  store_all(header.channels, out.initChannels(length_of(header.channels)));
  if (header.play) store(*header.play, out.initPlay());
}

TakeHeader load(stored::Header::Reader in) {
  TakeHeader header{.source = as_string(in.getSource()),
                    .clock_resolution = Micros{in.getClockResolution()},
                    .devices = load_all(in.getDevices()),
                    .channels = load_all(in.getChannels())};
  if (in.hasPlay()) header.play = load(in.getPlay());
  validate(header);
  return header;
}

void store(const Block& block, stored::Block::Builder out) {
  if (block.header) store(*block.header, out.initHeader());
  out.setStart(block.start.count());
  out.setEnd(block.end.count());

  auto channels = out.initHeldChannels(length_of(block.held.values));
  auto values = out.initHeldValues(length_of(block.held.values));
  for (unsigned index = 0; const auto& [channel, value] : block.held.values) {
    channels.set(index, static_cast<std::uint16_t>(channel));
    values.set(index++, value);
  }
  auto plugged = out.initPluggedDevices(length_of(block.held.plugged));
  for (unsigned index = 0; const std::uint32_t device : block.held.plugged) {
    plugged.set(index++, static_cast<std::uint16_t>(device));
  }
  out.setBlurred(block.held.blurred);

  out.setTags(as_data(block.columns.tags));
  out.setStepsHigh(as_data(block.columns.steps_high));
  out.setStepsLow(as_data(block.columns.steps_low));
  out.setValuesLow(as_data(block.columns.values_low));
  out.setValuesHigh(as_data(block.columns.values_high));
  out.setDetails(as_data(block.columns.details));
  out.setTexts(as_data(block.columns.texts));
}

Block load(stored::Block::Reader in) {
  Block block{.start = Micros{in.getStart()},
              .end = Micros{in.getEnd()},
              .held = {.blurred = in.getBlurred()},
              .columns = {as_string(in.getTags()), as_string(in.getStepsLow()),
                          as_string(in.getStepsHigh()), as_string(in.getValuesLow()),
                          as_string(in.getValuesHigh()), as_string(in.getDetails()),
                          as_string(in.getTexts())}};
  if (block.start < Micros{0} || block.end < block.start || block.end >= kNever) {
    throw Error("a block's times are out of range");
  }
  if (in.hasHeader()) block.header = load(in.getHeader());
  const auto channels = in.getHeldChannels();
  const auto values = in.getHeldValues();
  if (channels.size() != values.size()) throw Error("held channels and values differ in number");
  for (unsigned index = 0; index < channels.size(); ++index) {
    block.held.values[channels[index]] = values[index];
  }
  for (const std::uint16_t device : in.getPluggedDevices()) block.held.plugged.insert(device);
  return block;
}

/// Where the long columns start and end in a message. zstd fits one code table to each part.
std::vector<std::size_t> column_bounds(kj::ArrayPtr<const capnp::word> message) {
  constexpr std::size_t kWorthATable = 128;
  capnp::FlatArrayMessageReader reader(message);
  const auto block = reader.getRoot<stored::Block>();
  std::vector<std::size_t> bounds;
  for (const auto column : {block.getTags(), block.getStepsHigh(), block.getValuesLow(),
                            block.getValuesHigh(), block.getDetails()}) {
    if (column.size() >= kWorthATable) bounds.push_back(column.end() - message.asBytes().begin());
  }
  std::ranges::sort(bounds);
  return bounds;
}

}  // namespace

BlockPacker::BlockPacker() : zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!zstd_) throw std::bad_alloc();
}

std::string BlockPacker::pack(const Block& block) {
  capnp::MallocMessageBuilder builder(1 << 13);
  store(block, builder.initRoot<stored::Block>());
  const kj::Array<capnp::word> message = capnp::messageToFlatArray(builder);
  const auto bytes = message.asBytes();
  if (bytes.size() > kMaxBlockBytes) throw Error(kOverChunkLimit);

  const std::vector<std::size_t> bounds = column_bounds(message);
  std::string packed(ZSTD_compressBound(bytes.size()) + 64 * bounds.size(), '\0');
  ZSTD_outBuffer out{packed.data(), packed.size(), 0};
  ZSTD_inBuffer in{bytes.begin(), 0, 0};
  const auto compress_to = [&](std::size_t bound, ZSTD_EndDirective directive) {
    in.size = bound;
    if (ZSTD_compressStream2(zstd_.get(), &out, &in, directive) != 0) {
      throw Error("zstd cannot compress a chunk");
    }
  };
  ZSTD_CCtx_setPledgedSrcSize(zstd_.get(), bytes.size());
  for (const std::size_t bound : bounds) compress_to(bound, ZSTD_e_flush);
  compress_to(bytes.size(), ZSTD_e_end);
  packed.resize(out.pos);
  return packed;
}

BlockUnpacker::BlockUnpacker() : zstd_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!zstd_) throw std::bad_alloc();
}

Block BlockUnpacker::unpack(std::string_view packed) {
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size >= ZSTD_CONTENTSIZE_ERROR) throw Error("a block is no zstd frame of a stated size");
  if (size > kMaxBlockBytes) throw Error(kOverChunkLimit);
  auto message = kj::heapArray<capnp::word>(size / sizeof(capnp::word));
  if (ZSTD_decompressDCtx(zstd_.get(), message.begin(), message.asBytes().size(), packed.data(),
                          packed.size()) != size) {
    throw Error("a block does not unpack");
  }
  try {
    // The limit keeps pointers that share a target from multiplying it.
    capnp::FlatArrayMessageReader reader(message, {.traversalLimitInWords = 2 * message.size()});
    return load(reader.getRoot<stored::Block>());
  } catch (const kj::Exception&) {
    throw Error("a block is no sound Cap'n Proto message");
  }
}

}  // namespace retap::inline take
