// The part of SDL3's binary interface that the back end uses. It is declared here so that retap
// builds where SDL3 is not installed, and still serves a game that brings its own. SDL keeps that
// interface stable, and the tests run against the real library.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace retap::preload::sdl3 {

using Id = std::uint32_t;  ///< of a window, a display, a device or a set of properties

using Guid = std::array<std::uint8_t, 16>;

struct AudioStream;
struct Condition;
struct Cursor;
struct Gamepad;
struct Haptic;
struct Joystick;
struct Mutex;
struct Renderer;
struct Semaphore;
struct Texture;
struct Window;

enum Subsystem : std::uint32_t {
  kInitAudio = 0x10,
  kInitVideo = 0x20,
  kInitJoystick = 0x200,
  kInitEvents = 0x4000
};

enum WindowFlag : std::uint64_t {
  kWindowFullscreen = 0x1,
  kWindowOpenGl = 0x2,
  kWindowHidden = 0x8,
  kWindowBorderless = 0x10,
  kWindowResizable = 0x20,
  kWindowMinimized = 0x40,
  kWindowMouseGrabbed = 0x100,
  kWindowInputFocus = 0x200,
  kWindowMouseFocus = 0x400,
  kWindowHighPixelDensity = 0x2000,
  kWindowMouseRelative = 0x8000,
  kWindowKeyboardGrabbed = 0x100000,
  kWindowVulkan = 0x10000000
};

enum EventType : std::uint32_t {
  kWindowShown = 0x202,
  kWindowHiddenEvent = 0x203,
  kWindowExposed = 0x204,
  kWindowResized = 0x206,
  kWindowPixelSizeChanged = 0x207,
  kWindowMouseEnter = 0x20c,
  kWindowMouseLeave = 0x20d,
  kWindowFocusGained = 0x20e,
  kWindowFocusLost = 0x20f,
  kWindowCloseRequested = 0x210,
  kWindowEnterFullscreen = 0x217,
  kWindowLeaveFullscreen = 0x218,
  kKeyDown = 0x300,
  kKeyUp = 0x301,
  kTextInput = 0x303,
  kKeymapChanged = 0x304,
  kMouseMotion = 0x400,
  kMouseButtonDown = 0x401,
  kMouseButtonUp = 0x402,
  kMouseWheel = 0x403,
  kFirstJoystickEvent = 0x600,
  kJoystickAxisMotion = 0x600,
  kJoystickButtonUp = 0x604,
  kJoystickBatteryUpdated = 0x607,
  kJoystickUpdateComplete = 0x608,
  kGamepadButtonDown = 0x651,
  kGamepadButtonUp = 0x652,
  kGamepadAdded = 0x653,
  kGamepadTouchpadDown = 0x656,
  kGamepadTouchpadMotion = 0x657,
  kGamepadTouchpadUp = 0x658,
  kGamepadSensorUpdate = 0x659,
  kFingerDown = 0x700,
  kFingerUp = 0x701,
  kFingerMotion = 0x702,
  kFingerCancelled = 0x703,
  kAudioDeviceAdded = 0x1100,
  kLastEvent = 0xffff
};

/// What every event that is used here begins with.
struct EventHead {
  std::uint32_t type;
  std::uint32_t reserved;
  std::uint64_t timestamp;  ///< in nanoseconds
};

struct WindowEvent {
  EventHead head;
  Id window;
  std::int32_t data1;
  std::int32_t data2;
};

struct KeyEvent {
  EventHead head;
  Id window;
  Id keyboard;
  int scancode;
  std::uint32_t key;
  std::uint16_t modifiers;
  std::uint16_t raw;
  bool down;
  bool repeat;
};

struct TextEvent {
  EventHead head;
  Id window;
  const char* text;
};

struct MotionEvent {
  EventHead head;
  Id window;
  Id mouse;
  std::uint32_t buttons;
  float x;
  float y;
  float moved_x;
  float moved_y;
};

struct ButtonEvent {
  EventHead head;
  Id window;
  Id mouse;
  std::uint8_t button;
  bool down;
  std::uint8_t clicks;
  float x;
  float y;
};

struct WheelEvent {
  EventHead head;
  Id window;
  Id mouse;
  float x;
  float y;
  int direction;
  float mouse_x;
  float mouse_y;
  std::int32_t whole_x;
  std::int32_t whole_y;
};

/// Also how each event of a joystick or a gamepad begins.
struct DeviceEvent {
  EventHead head;
  Id device;
};

struct AxisEvent {
  EventHead head;
  Id device;
  std::uint8_t axis;
  std::array<std::uint8_t, 3> padding;
  std::int16_t value;
};

inline constexpr std::uint8_t kGuideButton = 5;

struct PadButtonEvent {
  EventHead head;
  Id device;
  std::uint8_t button;
  bool down;
};

struct TouchpadEvent {
  EventHead head;
  Id device;
  std::int32_t touchpad;
  std::int32_t finger;
  float x;
  float y;
  float pressure;
};

/// The mouse that SDL makes of a finger.
inline constexpr Id kTouchMouse = 0xffffffff;
enum TouchDeviceType : int { kNoTouchDevice = -1, kTouchScreen };

struct FingerEvent {
  EventHead head;
  std::int64_t screen;
  std::int64_t finger;
  float x;
  float y;
  float moved_x;
  float moved_y;
  float pressure;
  Id window;
};

struct BatteryEvent {
  EventHead head;
  Id device;
  int state;
  int percent;
};

struct SensorEvent {
  EventHead head;
  Id device;
  std::int32_t sensor;
  std::array<float, 3> data;
  std::uint64_t sensor_timestamp;
};

union Event {
  std::array<std::uint8_t, 128> bytes{};
  EventHead head;
  WindowEvent window;
  KeyEvent key;
  TextEvent text;
  MotionEvent motion;
  ButtonEvent button;
  WheelEvent wheel;
  DeviceEvent device;
  PadButtonEvent pad_button;
  FingerEvent finger;
  BatteryEvent battery;
  SensorEvent sensor;
};

enum PeepAction : int { kPeek = 1, kGet = 2 };
using EventFilter = bool (*)(void* data, Event* event);

struct Rect {
  int x;
  int y;
  int w;
  int h;
};

struct FloatRect {
  float x;
  float y;
  float w;
  float h;
};

enum PixelFormat : std::uint32_t { kXrgb8888 = 0x16161804, kArgb8888 = 0x16362004 };

struct Surface {
  std::uint32_t flags;
  std::uint32_t format;
  int w;
  int h;
  int pitch;
  void* pixels;
};

struct DisplayMode {
  Id display = 0;
  std::uint32_t format = 0;
  int w = 0;
  int h = 0;
  float pixel_density = 0;
  float refresh_rate = 0;
  int refresh_numerator = 0;
  int refresh_denominator = 0;
  void* internal = nullptr;
};

enum GlAttribute : int {
  kGlDoubleBuffer = 5,
  kGlMultisampleBuffers = 13,
  kGlMultisampleSamples = 14,
  kGlAcceleratedVisual = 15
};

enum AudioFormat : int { kAudioS16 = 0x8010, kAudioF32 = 0x8120 };
inline constexpr Id kDefaultSpeaker = 0xffffffff;

struct AudioSpec {
  int format = 0;
  int channels = 0;
  int frequency = 0;
};

using StreamCallback = void (*)(void* data, AudioStream* stream, int additional, int total);
using PostmixCallback = void (*)(void* data, const AudioSpec* spec, float* buffer, int bytes);

enum JoystickType : std::uint16_t { kUnknownJoystick, kGamepadJoystick };
enum SensorType : int { kAccelerometer = 1, kGyroscope = 2 };
enum PowerState : int { kPowerUnknown, kOnBattery, kNoBattery };

struct VirtualJoystick {
  std::uint32_t version = sizeof(VirtualJoystick);
  std::uint16_t type = 0;
  std::uint16_t padding = 0;
  std::uint16_t vendor = 0;
  std::uint16_t product = 0;
  std::uint16_t axes = 0;
  std::uint16_t buttons = 0;
  std::uint16_t balls = 0;
  std::uint16_t hats = 0;
  std::uint16_t touchpad_count = 0;
  std::uint16_t sensor_count = 0;
  std::array<std::uint16_t, 2> more_padding{};
  std::uint32_t button_mask = 0;
  std::uint32_t axis_mask = 0;
  const char* name = nullptr;
  const void* touchpads = nullptr;
  const void* sensors = nullptr;
  void* data = nullptr;
  void (*update)(void* data) = nullptr;
  void (*set_player)(void* data, int player) = nullptr;
  bool (*rumble)(void* data, std::uint16_t low, std::uint16_t high) = nullptr;
  bool (*rumble_triggers)(void* data, std::uint16_t left, std::uint16_t right) = nullptr;
  bool (*set_light)(void* data, std::uint8_t red, std::uint8_t green, std::uint8_t blue) = nullptr;
  bool (*send_effect)(void* data, const void* bytes, int size) = nullptr;
  bool (*enable_sensors)(void* data, bool enabled) = nullptr;
  void (*clean_up)(void* data) = nullptr;
};

inline constexpr std::uint32_t kReturnKeyDefault = 1;

struct MessageButton {
  std::uint32_t flags;
  int id;
  const char* text;
};

struct MessageBox {
  std::uint32_t flags;
  Window* window;
  const char* title;
  const char* message;
  int button_count;
  const MessageButton* buttons;
};

struct Assertion {
  bool is_ignored;
  unsigned count;
  const char* condition;
};

enum AppResult : int { kAppContinues, kAppSucceeded, kAppFailed };
enum HintPriority : int { kHintOverrides = 2 };

}  // namespace retap::preload::sdl3
