#pragma once

#include <string>

// One synthetic play in each format: a pad whose stick starts at a quarter to the right has its
// south button pressed, its stick pushed up, and the button released.
namespace retap::test {

inline const std::string kEvemuPad = R"(# EVEMU 1.3
# Input device name: "Synthetic pad"
# Supported events:
#   Event type 3 (EV_ABS)
#     Event code 0 (ABS_X)
#       Value       25
#       Min       -100
#       Max        100
N: Synthetic pad
I: 0003 fff0 0001 0100
P: 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 01 00
B: 03 03 00 00 00 00 00 00 00
A: 00 -100 100 0 0 0
A: 01 -100 100 0 0 0
E: 7.000000 0004 0004 589825	# EV_MSC / MSC_SCAN             589825
E: 7.000000 0001 0130 0001	# EV_KEY / BTN_SOUTH            1
E: 7.000000 0000 0000 0000	# ------------ SYN_REPORT (0) ---------- +0ms
E: 7.010000 0003 0001 -080
E: 7.010000 0000 0000 0000
E: 7.050000 0001 0130 0000
E: 7.051000 0000 0000 0000
)";

inline const std::string kEvtestPad = R"(Input driver version is 1.0.1
Input device ID: bus 0x3 vendor 0xfff0 product 0x1 version 0x100
Input device name: "Synthetic pad"
Supported events:
  Event type 0 (EV_SYN)
  Event type 1 (EV_KEY)
    Event code 304 (BTN_SOUTH)
  Event type 3 (EV_ABS)
    Event code 0 (ABS_X)
      Value     25
      Min     -100
      Max      100
    Event code 1 (ABS_Y)
      Value      0
      Min     -100
      Max      100
Key repeat handling:
  Repeat type 20 (EV_REP)
    Repeat code 0 (REP_DELAY)
      Value    250
Properties:
Testing ... (interrupt to exit)
Event: time 7.000000, type 4 (EV_MSC), code 4 (MSC_SCAN), value 9000a
Event: time 7.000000, type 1 (EV_KEY), code 304 (BTN_SOUTH), value 1
Event: time 7.000000, -------------- SYN_REPORT ------------
Event: time 7.010000, type 3 (EV_ABS), code 1 (ABS_Y), value -80
Event: time 7.010000, -------------- SYN_REPORT ------------
Event: time 7.050000, type 1 (EV_KEY), code 304 (BTN_SOUTH), value 0
Event: time 7.051000, -------------- SYN_REPORT ------------
)";

inline const std::string kLibinputPad = R"(# libinput record
version: 1
ndevices: 1
libinput:
  version: "1.22.1"
system:
  kernel: "6.1.0"
devices:
- node: /dev/input/event7
  evdev:
    # Name: Synthetic pad
    # Event type 3 (EV_ABS)
    #   Event code 0 (ABS_X)
    #       Value       25
    name: "Synthetic pad"
    id: [3, 65520, 1, 256]
    codes:
      0: [0, 1, 2] # EV_SYN
      1: [304] # EV_KEY
      3: [0, 1] # EV_ABS
    absinfo:
      0: [-100, 100, 0, 0, 0]
      1: [-100, 100, 0, 0, 0]
    properties: []
  hid: [
    0x05, 0x01, 0x09, 0x05
  ]
  udev:
    properties:
    - ID_INPUT=1
  quirks:
  events:
  - evdev:
    - [  7,      0,   1, 304,       1] # EV_KEY / BTN_SOUTH                 1
    - [  7,      0,   0,   0,       0] # ------------ SYN_REPORT (0) ---------- +0ms
  - libinput:
    - {time: 7.000000, type: POINTER_MOTION, delta: [ 1.00, 0.00]}
  - evdev:
    - [  7,  10000,   3,   1,     -80] # EV_ABS / ABS_Y                   -80 (-80)
    - [  7,  10000,   0,   0,       0]
  - evdev:
    - [  7,  50000,   1, 304,       0]
    - [  7,  51000,   0,   0,       0]
)";

inline const std::string kGeteventPad = R"(add device 1: /dev/input/event2
  name:     "gpio-keys"
could not get driver version for /dev/input/mice, Not a typewriter
add device 2: /dev/input/event7
  bus:      0003
  vendor    fff0
  product   0001
  version   0100
  name:     "Synthetic pad"
  location: ""
  id:       ""
  version:  1.0.1
  events:
    KEY (0001): BTN_GAMEPAD           BTN_EAST
                BTN_START
    ABS (0003): ABS_X                 : value 25, min -100, max 100, fuzz 0, flat 0, resolution 0
                0001  : value 0, min -100, max 100, fuzz 0, flat 0, resolution 0
  input props:
    <none>
[       7.000000] /dev/input/event7: EV_KEY       BTN_GAMEPAD          DOWN
[       7.000000] /dev/input/event7: EV_SYN       SYN_REPORT           00000000
[       7.010000] /dev/input/event7: 0003 0001 ffffffb0
[       7.010000] /dev/input/event7: 0000 0000 00000000 rate 100
7-50000: /dev/input/event7: 0001 0130 00000000
7-51000: /dev/input/event7: 0000 0000 00000000
)";

}  // namespace retap::test
