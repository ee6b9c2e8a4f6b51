extends Reference
# retap's names for Godot's buttons, axes and keys.

const PAD_BUTTONS: Dictionary = {
	"a": JOY_XBOX_A,
	"b": JOY_XBOX_B,
	"x": JOY_XBOX_X,
	"y": JOY_XBOX_Y,
	"back": JOY_SELECT,
	"start": JOY_START,
	"leftstick": JOY_L3,
	"rightstick": JOY_R3,
	"leftshoulder": JOY_L,
	"rightshoulder": JOY_R,
	"lefttrigger": JOY_L2,
	"righttrigger": JOY_R2,
	"dpup": JOY_DPAD_UP,
	"dpdown": JOY_DPAD_DOWN,
	"dpleft": JOY_DPAD_LEFT,
	"dpright": JOY_DPAD_RIGHT,
}
const PAD_AXES: Dictionary = {
	"leftx": JOY_ANALOG_LX,
	"lefty": JOY_ANALOG_LY,
	"rightx": JOY_ANALOG_RX,
	"righty": JOY_ANALOG_RY,
	"lefttrigger": JOY_ANALOG_L2,
	"righttrigger": JOY_ANALOG_R2,
}
const MOUSE_BUTTONS: Dictionary = {
	"left": BUTTON_LEFT,
	"middle": BUTTON_MIDDLE,
	"right": BUTTON_RIGHT,
	"x1": BUTTON_XBUTTON1,
	"x2": BUTTON_XBUTTON2,
}
# The buttons for a notch in the positive and in the negative direction.
const WHEELS: Dictionary = {
	"wheely": [BUTTON_WHEEL_UP, BUTTON_WHEEL_DOWN],
	"wheelx": [BUTTON_WHEEL_RIGHT, BUTTON_WHEEL_LEFT],
}

# Keys that Godot calls something else. Of two names for one key, recording uses the first.
const RENAMED_KEYS: Dictionary = {
	"return": KEY_ENTER,
	"left_shift": KEY_SHIFT,
	"right_shift": KEY_SHIFT,
	"left_ctrl": KEY_CONTROL,
	"right_ctrl": KEY_CONTROL,
	"left_alt": KEY_ALT,
	"right_alt": KEY_ALT,
	"left_gui": KEY_META,
	"right_gui": KEY_META,
	"application": KEY_MENU,
	"printscreen": KEY_PRINT,
	"keypad_enter": KEY_KP_ENTER,
	"keypad_+": KEY_KP_ADD,
	"keypad_-": KEY_KP_SUBTRACT,
	"keypad_*": KEY_KP_MULTIPLY,
	"keypad_/": KEY_KP_DIVIDE,
	"keypad_.": KEY_KP_PERIOD,
}
const NAMED_KEYS: String = (
	"space escape backspace tab capslock scrolllock numlock pause insert delete home end "
	+ "pageup pagedown left right up down"
)
const CHARACTER_KEYS: String = "abcdefghijklmnopqrstuvwxyz0123456789-=[]\\;'`,./"


# Godot's scancodes, by retap's names without `key.`.
static func keys() -> Dictionary:
	var scancodes: Dictionary = RENAMED_KEYS.duplicate()
	for key in NAMED_KEYS.split(" "):
		scancodes[key] = OS.find_scancode_from_string(key)
	for character in CHARACTER_KEYS:
		scancodes[character] = character.to_upper().ord_at(0)
	for digit in 10:
		scancodes["keypad_%d" % digit] = KEY_KP_0 + digit
	for index in 16:
		scancodes["f%d" % (index + 1)] = KEY_F1 + index
	return scancodes


# The first name that `table` has for `code`, or "".
static func name_of(table: Dictionary, code: int) -> String:
	var index: int = table.values().find(code)
	return table.keys()[index] if index >= 0 else ""
