#include "link/link.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <nlohmann/json.hpp>

#include "libc/callers.hpp"
#include "libc/lasting.hpp"
#include "link/environment.hpp"
#include "link/socket.hpp"

namespace retap {

NLOHMANN_JSON_SERIALIZE_ENUM(SampleKind, {{SampleKind::gap, "gap"},
                                          {SampleKind::value, "value"},
                                          {SampleKind::repeat, "repeat"},
                                          {SampleKind::present, "present"},
                                          {SampleKind::plug, "plug"},
                                          {SampleKind::unplug, "unplug"},
                                          {SampleKind::battery, "battery"},
                                          {SampleKind::blur, "blur"},
                                          {SampleKind::focus, "focus"}})

namespace preload::link {
namespace {

using Json = nlohmann::json;

struct Link {
  std::recursive_mutex mutex;
  LineSocket socket;
  Setup setup;
  void* picture = MAP_FAILED;
  void (*idle)() = nullptr;
};

Link& the_link() { return lasting<Link>(); }

/// What the game printed must reach retap before the frame ends.
void flush_printed_text() {
  // The game's own std::cout, which has a buffer of its own after sync_with_stdio(false).
  static void* const stream = dlsym(RTLD_DEFAULT, "_ZSt4cout");
  static const auto flush = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_DEFAULT, "_ZNSo5flushEv"));
  const bool constructed = stream != nullptr && *static_cast<void**>(stream) != nullptr;
  if (constructed && flush != nullptr) {
    flush(stream);
  }
  std::fflush(stdout);
  std::fflush(stderr);
}

/// The game is in the middle of a frame, where its exit handlers do not expect to run.
[[noreturn]] void end_process() {
  flush_printed_text();
  _exit(0);
}

void send(const Json& message) {
  const std::scoped_lock lock(the_link().mutex);
  the_link().socket.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json ask(const Json& message, void (*idle)() = nullptr) {
  const PlatformCall platform;
  const std::scoped_lock lock(the_link().mutex);
  send(message);
  Json answer = Json::parse(the_link().socket.receive(idle));
  if (answer["kind"] == "stop") {
    end_process();
  }
  return answer;
}

Sample read_sample(const Json& json) {
  Sample sample;
  sample.kind = json.at("kind").get<SampleKind>();
  sample.time = Micros{json.at("t_us").get<std::int64_t>()};
  sample.value = Fixed::from_double(json.value("value", 0.0));
  sample.raw = json.value("raw", 0);
  sample.device = parse_device(json.value("device", "")).value_or(DeviceId{});
  sample.control = parse_control(json.value("control", "")).value_or(ControlRef{}).parts[0];
  return sample;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

void connect() {
  const PlatformCall platform;
  Link& link = the_link();
  link.socket.connect(std::atoi(variable("RETAP_PORT").c_str()));
  const int file = open(variable(kPictureVariable).c_str(), O_RDWR | O_CLOEXEC);
  link.picture = mmap(nullptr, kPictureFileSize, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  const Json setup = ask({{"kind", "hello"},
                          {"protocol", 1},
                          {"token", variable("RETAP_TOKEN")},
                          {"home", variable("HOME")}});
  link.setup = {setup.at("live"), setup.at("display").at(0), setup.at("display").at(1),
                setup.at("settings")};
}

const Setup& setup() { return the_link().setup; }

void while_waiting(void (*task)()) { the_link().idle = task; }

Micros next_frame(std::optional<Micros> end) {
  flush_printed_text();
  Json message{{"kind", "next"}, {"input", false}};
  if (end) {
    message["t_us"] = end->count();
  }
  return Micros{ask(message, the_link().idle).at("t_us").get<std::int64_t>()};
}

std::vector<Sample> pull(Micros time) {
  const Json input = ask({{"kind", "pull"}, {"t_us", time.count()}}, the_link().idle);
  std::vector<Sample> samples;
  for (const Json& sample : input.at("samples")) {
    samples.push_back(read_sample(sample));
  }
  return samples;
}

void capture(const Sample& sample) {
  Json json{{"kind", sample.kind}, {"late_us", sample.late.count()}};
  if (sample.control != Control::none) {
    json["control"] = control_name(sample.device, sample.control);
    json["value"] = sample.value.to_double();
    json["raw"] = sample.raw;
  }
  send({{"kind", "capture"}, {"sample", json}});
}

void output(const Output& output) { ask({{"kind", "output"}, {"text", format_output(output)}}); }

std::span<std::uint32_t> room_for_picture(int width, int height) {
  if (the_link().picture == MAP_FAILED) {
    refuse("it cannot share its pictures with retap. Run both as one user, with /proc mounted");
  }
  if (width > kMaxPictureSide || height > kMaxPictureSide) {
    refuse("its window is past the limit of " + std::to_string(kMaxPictureSide) + " pixels a side");
  }
  return {static_cast<std::uint32_t*>(the_link().picture),
          static_cast<std::size_t>(width) * height};
}

void picture(int width, int height) {
  send({{"kind", "picture"}, {"width", width}, {"height", height}});
}

void tell(const Fields& message) {
  Json json;
  for (const auto& field : message) {
    std::visit([&](const auto& value) { json[field.first] = value; }, field.second);
  }
  send(json);
}

void leave() {
  send({{"kind", "closed"}});
  end_process();
}

void refuse(const std::string& reason) {
  send({{"kind", "refuse"}, {"reason", reason}});
  end_process();
}

}  // namespace preload::link
}  // namespace retap
