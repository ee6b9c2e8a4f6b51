#pragma once

#include <cstdint>

// The numbers of Linux's input events that retap uses, so that logs can be read and written on any
// system. `kBtnDpadUp` is the kernel's `BTN_DPAD_UP`; the spelling differs so that a file can
// include <linux/input.h> too. tests/logs/kernel_codes_test.cpp checks each number against that
// header.

namespace retap::inline recorder {

// clang-format off
// Types of event.
inline constexpr std::uint16_t kEvSyn = 0x00, kEvKey = 0x01, kEvRel = 0x02, kEvAbs = 0x03,
    kEvMsc = 0x04;

// Codes of the type `kEvSyn`.
inline constexpr std::uint16_t kSynReport = 0x00, kSynConfig = 0x01, kSynMtReport = 0x02,
    kSynDropped = 0x03, kSynMax = 0x0f;

// Of `kEvMsc`.
inline constexpr std::uint16_t kMscRaw = 0x03, kMscScan = 0x04;

// Of `kEvRel`: relative axes.
inline constexpr std::uint16_t kRelX = 0x00, kRelY = 0x01, kRelHwheel = 0x06, kRelWheel = 0x08,
    kRelWheelHiRes = 0x0b, kRelHwheelHiRes = 0x0c, kRelMax = 0x0f;

// Of `kEvAbs`: absolute axes.
inline constexpr std::uint16_t kAbsX = 0x00, kAbsY = 0x01, kAbsZ = 0x02, kAbsRx = 0x03,
    kAbsRy = 0x04, kAbsRz = 0x05, kAbsThrottle = 0x06, kAbsWheel = 0x08, kAbsGas = 0x09,
    kAbsBrake = 0x0a, kAbsHat0X = 0x10, kAbsHat0Y = 0x11, kAbsHat1X = 0x12, kAbsHat1Y = 0x13,
    kAbsHat2X = 0x14, kAbsHat2Y = 0x15, kAbsHat3X = 0x16, kAbsHat3Y = 0x17, kAbsPressure = 0x18,
    kAbsMtSlot = 0x2f, kAbsMtTouchMajor = 0x30, kAbsMtPositionX = 0x35, kAbsMtPositionY = 0x36,
    kAbsMtTrackingId = 0x39, kAbsMtPressure = 0x3a, kAbsMtDistance = 0x3b, kAbsMtToolY = 0x3d,
    kAbsMax = 0x3f;

// Of `kEvKey`: buttons. The first of a group also has the name of the group.
inline constexpr std::uint16_t kBtn0 = 0x100, kBtnMisc = 0x100, kBtn9 = 0x109, kBtnLeft = 0x110,
    kBtnMouse = 0x110, kBtnRight = 0x111, kBtnMiddle = 0x112, kBtnSide = 0x113, kBtnExtra = 0x114,
    kBtnTask = 0x117, kBtnJoystick = 0x120, kBtnDead = 0x12f, kBtnA = 0x130, kBtnGamepad = 0x130,
    kBtnB = 0x131, kBtnC = 0x132, kBtnX = 0x133, kBtnY = 0x134, kBtnTl = 0x136, kBtnTr = 0x137,
    kBtnTl2 = 0x138, kBtnTr2 = 0x139, kBtnSelect = 0x13a, kBtnStart = 0x13b, kBtnMode = 0x13c,
    kBtnThumbl = 0x13d, kBtnThumbr = 0x13e, kBtnDigi = 0x140, kBtnToolPen = 0x140,
    kBtnStylus3 = 0x149, kBtnTouch = 0x14a, kBtnStylus = 0x14b, kBtnStylus2 = 0x14c,
    kBtnToolQuadtap = 0x14f, kBtnGearDown = 0x150, kBtnWheel = 0x150, kBtnGearUp = 0x151,
    kBtnDpadUp = 0x220, kBtnDpadDown = 0x221, kBtnDpadLeft = 0x222, kBtnDpadRight = 0x223,
    kBtnTriggerHappy = 0x2c0, kBtnTriggerHappy1 = 0x2c0, kBtnTriggerHappy2 = 0x2c1,
    kBtnTriggerHappy3 = 0x2c2, kBtnTriggerHappy4 = 0x2c3, kBtnTriggerHappy5 = 0x2c4,
    kBtnTriggerHappy6 = 0x2c5, kBtnTriggerHappy7 = 0x2c6, kBtnTriggerHappy8 = 0x2c7,
    kBtnTriggerHappy9 = 0x2c8, kBtnTriggerHappy40 = 0x2e7;

// Of `kEvKey`: keys.
inline constexpr std::uint16_t kKeyReserved = 0, kKeyEsc = 1, kKey1 = 2, kKey2 = 3, kKey3 = 4,
    kKey4 = 5, kKey5 = 6, kKey6 = 7, kKey7 = 8, kKey8 = 9, kKey9 = 10, kKey0 = 11, kKeyMinus = 12,
    kKeyEqual = 13, kKeyBackspace = 14, kKeyTab = 15, kKeyQ = 16, kKeyW = 17, kKeyE = 18,
    kKeyR = 19, kKeyT = 20, kKeyY = 21, kKeyU = 22, kKeyI = 23, kKeyO = 24, kKeyP = 25,
    kKeyLeftbrace = 26, kKeyRightbrace = 27, kKeyEnter = 28, kKeyLeftctrl = 29, kKeyA = 30,
    kKeyS = 31, kKeyD = 32, kKeyF = 33, kKeyG = 34, kKeyH = 35, kKeyJ = 36, kKeyK = 37, kKeyL = 38,
    kKeySemicolon = 39, kKeyApostrophe = 40, kKeyGrave = 41, kKeyLeftshift = 42, kKeyBackslash = 43,
    kKeyZ = 44, kKeyX = 45, kKeyC = 46, kKeyV = 47, kKeyB = 48, kKeyN = 49, kKeyM = 50,
    kKeyComma = 51, kKeyDot = 52, kKeySlash = 53, kKeyRightshift = 54, kKeyKpasterisk = 55,
    kKeyLeftalt = 56, kKeySpace = 57, kKeyCapslock = 58, kKeyF1 = 59, kKeyF2 = 60, kKeyF3 = 61,
    kKeyF4 = 62, kKeyF5 = 63, kKeyF6 = 64, kKeyF7 = 65, kKeyF8 = 66, kKeyF9 = 67, kKeyF10 = 68,
    kKeyNumlock = 69, kKeyScrolllock = 70, kKeyKp7 = 71, kKeyKp8 = 72, kKeyKp9 = 73,
    kKeyKpminus = 74, kKeyKp4 = 75, kKeyKp5 = 76, kKeyKp6 = 77, kKeyKpplus = 78, kKeyKp1 = 79,
    kKeyKp2 = 80, kKeyKp3 = 81, kKeyKp0 = 82, kKeyKpdot = 83, kKeyZenkakuhankaku = 85,
    kKey102Nd = 86, kKeyF11 = 87, kKeyF12 = 88, kKeyRo = 89, kKeyKatakana = 90, kKeyHiragana = 91,
    kKeyHenkan = 92, kKeyKatakanahiragana = 93, kKeyMuhenkan = 94, kKeyKpjpcomma = 95,
    kKeyKpenter = 96, kKeyRightctrl = 97, kKeyKpslash = 98, kKeySysrq = 99, kKeyRightalt = 100,
    kKeyHome = 102, kKeyUp = 103, kKeyPageup = 104, kKeyLeft = 105, kKeyRight = 106, kKeyEnd = 107,
    kKeyDown = 108, kKeyPagedown = 109, kKeyInsert = 110, kKeyDelete = 111, kKeyMute = 113,
    kKeyVolumedown = 114, kKeyVolumeup = 115, kKeyPower = 116, kKeyKpequal = 117,
    kKeyKpplusminus = 118, kKeyPause = 119, kKeyKpcomma = 121, kKeyHangeul = 122, kKeyHanja = 123,
    kKeyYen = 124, kKeyLeftmeta = 125, kKeyRightmeta = 126, kKeyCompose = 127, kKeyStop = 128,
    kKeyAgain = 129, kKeyUndo = 131, kKeyCopy = 133, kKeyPaste = 135, kKeyFind = 136, kKeyCut = 137,
    kKeyHelp = 138, kKeyMenu = 139, kKeyCalc = 140, kKeySleep = 142, kKeyProg1 = 148,
    kKeyProg2 = 149, kKeyWww = 150, kKeyMail = 155, kKeyBookmarks = 156, kKeyComputer = 157,
    kKeyBack = 158, kKeyForward = 159, kKeyEjectcd = 161, kKeyEjectclosecd = 162,
    kKeyNextsong = 163, kKeyPlaypause = 164, kKeyPrevioussong = 165, kKeyStopcd = 166,
    kKeyRecord = 167, kKeyRewind = 168, kKeyHomepage = 172, kKeyRefresh = 173,
    kKeyKpleftparen = 179, kKeyKprightparen = 180, kKeyRedo = 182, kKeyF13 = 183, kKeyF14 = 184,
    kKeyF15 = 185, kKeyF16 = 186, kKeyF17 = 187, kKeyF18 = 188, kKeyF19 = 189, kKeyF20 = 190,
    kKeyF21 = 191, kKeyF22 = 192, kKeyF23 = 193, kKeyF24 = 194, kKeyPlaycd = 200, kKeyPlay = 207,
    kKeyFastforward = 208, kKeyPrint = 210, kKeyEmail = 215, kKeySearch = 217, kKeyAlterase = 222,
    kKeyCancel = 223, kKeyBrightnessdown = 224, kKeyBrightnessup = 225, kKeyMedia = 226,
    kKeySwitchvideomode = 227, kKeyKbdillumtoggle = 228, kKeyKbdillumdown = 229,
    kKeyKbdillumup = 230, kKeyUnknown = 240, kKeyOk = 352, kKeySelect = 353, kKeyClear = 355,
    kKeyMax = 767;

// Values of `ABS_MT_TOOL_TYPE`.
inline constexpr std::uint16_t kMtToolFinger = 0x00, kMtToolPen = 0x01, kMtToolPalm = 0x02,
    kMtToolDial = 0x0a;

// A device's properties.
inline constexpr std::uint16_t kInputPropPointer = 0x00, kInputPropDirect = 0x01,
    kInputPropAccelerometer = 0x06;

// A device's bus.
inline constexpr std::uint16_t kBusVirtual = 0x06;
// clang-format on

}  // namespace retap::inline recorder
