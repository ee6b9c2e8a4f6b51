#include "link/link.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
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

long connected_process = 0;
bool run_is_over = false;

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

/// A start script may hide the status. This can run in a signal handler, so it allocates nothing.
void report_exit(int status) {
  if (connected_process != syscall(SYS_getpid)) return;
  std::array<char, 64> line{};
  std::snprintf(line.data(), line.size(), "{\"kind\":\"exit\",\"status\":%d}\n", status);
  the_link().socket.try_send(line.data());
}

[[noreturn]] void exit_at_once(int status) {
  report_exit(status);
  while (true) syscall(SYS_exit_group, status);
}

void send(const Json& message) {
  const std::scoped_lock lock(the_link().mutex);
  the_link().socket.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json ask(const Json& message, void (*idle)() = nullptr) {
  const PlatformCall platform;
  const std::scoped_lock lock(the_link().mutex);
  if (run_is_over) end_process();
  send(message);
  return Json::parse(the_link().socket.receive(idle));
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
                          {"reports_exit", true},
                          {"home", variable("HOME")}});
  connected_process = syscall(SYS_getpid);
  on_exit([](int status, void* /*context*/) { report_exit(status); }, nullptr);
  link.setup = {setup.at("live"), setup.at("display").at(0), setup.at("display").at(1),
                setup.at("settings"), Micros{setup.at("frozen_after_us").get<std::int64_t>()}};
}

const Setup& setup() { return the_link().setup; }

void while_waiting(void (*task)()) { the_link().idle = task; }

std::optional<Micros> next_frame(std::optional<Micros> end) {
  flush_printed_text();
  Json message{{"kind", "next"}, {"input", false}};
  if (end) {
    message["t_us"] = end->count();
  }
  const Json answer = ask(message, the_link().idle);
  run_is_over = answer.at("kind") == "stop";
  if (run_is_over) return std::nullopt;
  return Micros{answer.at("t_us").get<std::int64_t>()};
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

/// The game is in the middle of a frame, where its exit handlers do not expect to run.
void end_process() {
  flush_printed_text();
  exit_at_once(0);
}

void fail(const std::string& reason) {
  flush_printed_text();
  send({{"kind", "exit"}, {"reason", reason}});
  exit_at_once(1);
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

RETAP_EXPORT void _exit(int status) { retap::preload::link::exit_at_once(status); }
RETAP_EXPORT void _Exit(int status) noexcept { retap::preload::link::exit_at_once(status); }
