#include "live/evdev/node_finder.hpp"

#include <fmt/core.h>
#include <grp.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "base/quoting.hpp"
#include "base/system.hpp"
#include "evdev/layout.hpp"

namespace retap {
namespace {

std::vector<std::string> event_paths() {
  std::vector<std::string> paths;
  std::error_code no_devices_yet;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/input", no_devices_yet)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("event")) paths.push_back("/dev/input/" + name);
  }
  std::ranges::sort(paths, {},
                    [](const std::string& path) { return std::pair(path.size(), path); });
  return paths;
}

/// Differs once the path is another device's, or udev has changed who may read it.
std::string node_version(const std::string& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return fmt::format("{}:{}.{}", status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// sysfs tells anyone a device's name.
std::string path_and_name(const std::string& path) {
  std::string name;
  std::ifstream file("/sys/class/input/" + path.substr(path.rfind('/') + 1) + "/device/name");
  return std::getline(file, name) ? fmt::format("{} ({})", path, quote(name)) : path;
}

std::string reading_group(const std::string& path) {
  struct stat status {};
  const bool by_group = stat(path.c_str(), &status) == 0 && (status.st_mode & S_IRGRP) != 0;
  const group* owner = by_group && status.st_gid != 0 ? getgrgid(status.st_gid) : nullptr;
  return owner != nullptr ? owner->gr_name : "input";
}

}  // namespace

Nodes NodeFinder::open_new() {
  const std::vector<std::string> paths = event_paths();
  std::erase_if(seen_,
                [&](const auto& seen) { return std::ranges::count(paths, seen.first) == 0; });
  Nodes nodes;
  for (const std::string& path : paths) {
    const std::string version = node_version(path);
    Seen& seen = seen_[path];
    if (seen.version == version) continue;
    seen = {version};
    try {
      nodes.push_back(std::make_unique<EvdevNode>(path));
    } catch (const std::system_error& error) {
      // Any other failure is a device that has just left, or that is no input device.
      if (error.code().value() == EACCES || error.code().value() == EPERM) {
        seen.denied_since = monotonic_now();
      }
    }
  }
  std::ranges::stable_partition(
      nodes, [](const auto& node) { return !are_motion_sensors(node->description()); });
  return nodes;
}

std::string NodeFinder::explain_denied(Micros patience) {
  std::string names;
  std::string group;
  for (auto& [path, seen] : seen_) {
    if (monotonic_now() - seen.denied_since < patience) continue;
    seen.denied_since = kNever;
    names += (names.empty() ? "" : ", ") + path_and_name(path);
    group = reading_group(path);
  }
  if (names.empty()) return {};
  return fmt::format(
      "no permission to read {}\n"
      "  For every device, join the group \"{}\" and log in again: sudo usermod -aG {} $USER\n"
      "  For pads and joysticks alone, put this udev rule in /etc/udev/rules.d/70-retap.rules:\n"
      "    SUBSYSTEM==\"input\", ENV{{ID_INPUT_JOYSTICK}}==\"1\", TAG+=\"uaccess\"",
      names, group, group);
}

}  // namespace retap
