#include <SDL.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "base/signals.hpp"
#include "base/system.hpp"
#include "live/device_table.hpp"
#include "live/live_source.hpp"
#include "live/sdl_controller.hpp"
#include "live/sdl_window.hpp"
#include "retap/error.hpp"

namespace retap::inline recorder {
namespace {

/// `space` for `key.space`.
std::string short_label(Control control) {
  const std::string name = control_name({device_kind(control)}, control);
  return name.substr(name.find('.') + 1);
}

/// The keyboard and the mouse, as a window sees them: SDL2 merges all of each into one.
class KeyboardAndMouse {
 public:
  explicit KeyboardAndMouse(DeviceTable& table) : table_(&table) {}

  /// Lists both devices now. Otherwise each is listed when it is first used.
  void list_devices() {
    keyboard();
    mouse();
  }

  void handle(const SDL_Event& event, Micros time, std::vector<Record>& records) {
    switch (event.type) {
      case SDL_KEYDOWN:
      case SDL_KEYUP:
        press_key(event.key, time, records);
        break;
      case SDL_MOUSEBUTTONDOWN:
      case SDL_MOUSEBUTTONUP:
        click(event.button, time, records);
        break;
      case SDL_MOUSEMOTION:
        move(Control::mouse_movex, event.motion.xrel, time, records);
        move(Control::mouse_movey, event.motion.yrel, time, records);
        break;
      case SDL_MOUSEWHEEL: {
        const int sign = event.wheel.direction == SDL_MOUSEWHEEL_FLIPPED ? -1 : 1;
        move(Control::mouse_wheelx, sign * event.wheel.x, time, records);
        move(Control::mouse_wheely, sign * event.wheel.y, time, records);
        break;
      }
      default:
        break;
    }
  }

  /// SDL releases the held keys before it says that the focus is lost. If the last record is a
  /// blur, this moves those releases after it, or they would fire whatever waits for a release.
  void put_blur_first(std::vector<Record>& records) const {
    if (records.empty() || records.back().kind != RecordKind::blur) return;
    const auto made_up = [&](const Record& record) {
      return record.time == records.back().time && record.kind == RecordKind::value &&
             record.value == 0 && table_->header().channels[record.index].device == keyboard_;
    };
    const auto first_made_up =
        std::find_if_not(records.rbegin() + 1, records.rend(), made_up).base();
    std::rotate(first_made_up, records.end() - 1, records.end());
  }

 private:
  std::uint16_t keyboard() {
    if (!keyboard_)
      keyboard_ = table_->add_device({.id = {DeviceKind::key}, .name = "Keyboard"}, "");
    return *keyboard_;
  }

  std::uint16_t mouse() {
    if (!mouse_) mouse_ = table_->add_device({.id = {DeviceKind::mouse}, .name = "Mouse"}, "");
    return *mouse_;
  }

  void press_key(const SDL_KeyboardEvent& event, Micros time, std::vector<Record>& records) {
    const SDL_Scancode code = event.keysym.scancode;
    if (code == SDL_SCANCODE_UNKNOWN || code >= kKeys) return;
    const std::uint32_t channel = table_->channel({.device = keyboard(),
                                                   .code = static_cast<std::uint32_t>(code),
                                                   .label = short_label(key_control(code)),
                                                   .control = key_control(code)});
    if (event.repeat != 0) {
      records.push_back({.time = time, .kind = RecordKind::repeat, .index = channel});
    } else {
      table_->report(channel, event.state, time, records);
    }
  }

  void click(const SDL_MouseButtonEvent& event, Micros time, std::vector<Record>& records) {
    const Control control = mouse_button(event.button);
    const bool named = control != Control::none;
    const std::uint32_t channel = table_->channel(
        {.device = mouse(),
         .code = event.button,
         .label = named ? short_label(control) : fmt::format("button{}", event.button),
         .control = control});
    table_->report(channel, event.state, time, records);
  }

  void move(Control axis, std::int32_t distance, Micros time, std::vector<Record>& records) {
    if (distance == 0) return;
    const std::uint32_t channel =
        table_->channel({.device = mouse(),
                         .type = ChannelType::relative,
                         .code = static_cast<std::uint32_t>(axis) -
                                 static_cast<std::uint32_t>(Control::mouse_movex),
                         .label = short_label(axis),
                         .control = axis,
                         .per_unit = 1});
    table_->report(channel, distance, time, records);
  }

  DeviceTable* table_;
  std::optional<std::uint16_t> keyboard_;
  std::optional<std::uint16_t> mouse_;
};

/// SDL2 stamps an event when it is pumped, so this is the true resolution of its clock.
constexpr Micros kPumpPeriod{1'000};

bool is_controller_event(const SDL_Event& event) {
  return event.type >= SDL_JOYAXISMOTION && event.type < SDL_FINGERDOWN;
}

class SdlSource final : public LiveSource {
 public:
  explicit SdlSource(const SdlSourceOptions& options)
      : options_(options), table_("sdl", kPumpPeriod, options.warn) {
    if (!pads_.started()) throw Error(std::string("SDL2 cannot start: ") + SDL_GetError());
    if (options.own_window) window_ = RecorderWindow::open(options);
    SDL_JoystickUpdate();
    SDL_FlushEvent(SDL_JOYDEVICEADDED);
    for (int index = 0; index < SDL_NumJoysticks(); ++index) open_controller(index, true);
    if (window_) keyboard_and_mouse_.list_devices();
    start_ = monotonic_now();
  }

  [[nodiscard]] const TakeHeader& header() const override { return table_.header(); }
  [[nodiscard]] Micros now() const override { return monotonic_now() - start_; }
  [[nodiscard]] bool stopped() const override {
    return closed_ || game_window_.closed() || StopSignals::received();
  }

  void read_until(Micros time, std::vector<Record>& records) override {
    while (pump(records) < time && !stopped()) {
      // On a grid, so that the time a pump takes does not add to the period.
      const Micros next_pump = (now() / kPumpPeriod + 1) * kPumpPeriod;
      std::this_thread::sleep_for(std::min(next_pump, time) - now());
    }
  }

  bool send(DeviceId device, const Output& output) override {
    for (const auto& [instance, controller] : controllers_) {
      if (controller && header().devices[controller->device()].id == device) {
        return controller->send(output);
      }
    }
    return false;
  }

  std::vector<ListedDevice> list() {
    if (open_display(options_.warn)) keyboard_and_mouse_.list_devices();
    std::vector<ListedDevice> listed;
    for (const Device& device : header().devices) listed.push_back({device});
    for (const auto& [instance, controller] : controllers_) {
      if (controller) listed[controller->device()].path = controller->path();
    }
    return listed;
  }

 private:
  /// Returns the one time stamp that all it read was given.
  Micros pump(std::vector<Record>& records) {
    SDL_PumpEvents();
    const Micros time = now();
    SDL_Event event;
    while (SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1) {
      handle(event, time, records);
    }
    for (const auto& [instance, controller] : controllers_) {
      if (controller) controller->catch_up(time, records);
    }
    return time;
  }

  void handle(const SDL_Event& event, Micros time, std::vector<Record>& records) {
    if (event.type == SDL_QUIT || event.type == SDL_WINDOWEVENT) {
      handle_window(event, time, records);
    } else if (event.type == SDL_JOYDEVICEADDED) {
      plug_new_controllers(time, records);
    } else if (event.type == SDL_JOYDEVICEREMOVED) {
      const auto gone = controllers_.extract(event.jdevice.which);
      if (gone && gone.mapped()) table_.unplug(gone.mapped()->device(), time, records);
    } else if (is_controller_event(event)) {
      // All of these events begin alike, with the joystick that they came from.
      const auto from = controllers_.find(event.jdevice.which);
      if (from != controllers_.end() && from->second) from->second->handle(event, time, records);
    } else {
      keyboard_and_mouse_.handle(event, time, records);
    }
  }

  void handle_window(const SDL_Event& event, Micros time, std::vector<Record>& records) {
    if (!options_.own_window) {
      game_window_.handle(event, time, records);
      keyboard_and_mouse_.put_blur_first(records);
    } else if (event.type == SDL_QUIT) {
      closed_ = true;
    } else if (window_ && event.window.event == SDL_WINDOWEVENT_EXPOSED) {
      window_->draw();
    }
  }

  void plug_new_controllers(Micros time, std::vector<Record>& records) {
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
      if (const SdlController* opened = open_controller(index, false)) {
        table_.plug(opened->device(), time, records);
      }
    }
  }

  /// Null if it is open already, or cannot be opened.
  const SdlController* open_controller(int index, bool at_start) {
    const auto [entry, is_new] = controllers_.try_emplace(SDL_JoystickGetDeviceInstanceID(index));
    if (!is_new) return nullptr;
    entry->second = SdlController::open(index, at_start, table_, options_.warn);
    return entry->second.get();
  }

  SdlSourceOptions options_;
  StopSignals signals_;
  SdlSubsystem pads_{SDL_INIT_GAMECONTROLLER};
  SdlSubsystem haptics_{SDL_INIT_HAPTIC};
  std::unique_ptr<RecorderWindow> window_;
  GameWindow game_window_;
  DeviceTable table_;
  KeyboardAndMouse keyboard_and_mouse_{table_};
  /// Null for one that was refused, so that the user is told once.
  std::map<SDL_JoystickID, std::unique_ptr<SdlController>> controllers_;
  Micros start_{};
  bool closed_ = false;
};

std::unique_ptr<SdlSource> start_sdl(const SdlSourceOptions& options) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  return std::make_unique<SdlSource>(options);
}

}  // namespace

std::unique_ptr<LiveSource> open_sdl_source(const SdlSourceOptions& options) {
  return start_sdl(options);
}

std::vector<ListedDevice> list_sdl_devices(const Warn& warn) {
  return start_sdl({.own_window = false, .warn = warn})->list();
}

}  // namespace retap::inline recorder
