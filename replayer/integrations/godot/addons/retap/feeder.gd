extends Reference
# Turns retap's samples into Godot's own input events.

const Controls: GDScript = preload("controls.gd")
const TRIGGER_PRESS: float = 0.5
# Godot numbers all joypads together, and here the pads come first.
const FIRST_JOY_DEVICE: int = 8

var _root: Viewport
var _keys: Dictionary = Controls.keys()
var _held: Dictionary = {}  # the latest sample of each control that is not at rest
var _mouse: Vector2 = Vector2.ZERO  # in the root viewport
var _moved: Vector2 = Vector2.ZERO  # since the last motion event
var _pointed: Vector2 = Vector2.INF  # where the pointer has gone since then, if anywhere
var _focused: bool = true


func _init(root: Viewport) -> void:
	_root = root


func feed(samples: Array) -> void:
	for sample in samples:
		match sample.kind:
			"value", "repeat":
				if _focused:
					_change(sample)
			"present", "plug", "unplug":
				_release_all(sample.device)
				_connect(sample.device, sample.kind != "unplug")
			"gap":
				_release_all(sample.device)
			"blur", "focus":
				_set_focus(sample.kind == "focus")
	_send_motion()


# Puts Godot's idea of a control back as the samples left it, after a real device has changed it.
func restate(real: InputEvent) -> void:
	var event: InputEvent = real.duplicate()
	if event is InputEventMouse:
		_place(event)
	if event is InputEventJoypadMotion:
		event.axis_value = 0.0
	elif "pressed" in event:
		event.pressed = false
	send(event)
	for sample in _held.values():
		_send_change(sample)


static func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	if Input.has_method("flush_buffered_events"):  # from Godot 3.4 on
		Input.call("flush_buffered_events")


func _change(sample: Dictionary) -> void:
	var size: Vector2 = _root.get_visible_rect().size
	var part: String = _part(sample)
	if part in ["movex", "movey"]:
		_moved[0 if part == "movex" else 1] += sample.value
	elif sample.device.begins_with("pointer"):
		if part == "x":
			_pointed.x = (1.0 + sample.value) / 2.0 * size.x
		elif part == "y":
			_pointed.y = (1.0 - sample.value) / 2.0 * size.y
	elif part in Controls.WHEELS:
		_send_motion()
		_send_wheel(Controls.WHEELS[part][0 if sample.value > 0 else 1], abs(sample.value))
	else:
		_send_motion()
		if sample.value == 0:
			var _was_held: bool = _held.erase(sample.control)
		elif sample.kind == "value":
			_held[sample.control] = sample
		_send_change(sample)


func _send_change(sample: Dictionary) -> void:
	var part: String = _part(sample)
	var device: int = _joypad_index(sample.device)
	var down: bool = sample.value >= TRIGGER_PRESS or sample.kind == "repeat"
	match _kind(sample.device):
		"key":
			if part in _keys:
				_send_key(_keys[part], down, sample.kind == "repeat")
		"mouse":
			_send_mouse_button(Controls.MOUSE_BUTTONS[part], down)
		"pad":
			if part in Controls.PAD_AXES:
				var flip: float = -1.0 if part.ends_with("y") else 1.0
				_send_joypad_axis(device, Controls.PAD_AXES[part], sample.value * flip)
			if part in Controls.PAD_BUTTONS:
				_send_joypad_button(device, Controls.PAD_BUTTONS[part], down)
		"joy":
			if part.begins_with("axis") and int(part) < JOY_AXIS_MAX:
				_send_joypad_axis(device, int(part), sample.value)
			elif part.begins_with("button"):
				_send_joypad_button(device, int(part), down)


func _send_key(scancode: int, down: bool, echo: bool) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.scancode = scancode
	event.pressed = down
	event.echo = echo
	_add_modifiers(event)
	if scancode < SPKEY:
		var character: String = char(scancode)
		event.unicode = (character if event.shift else character.to_lower()).ord_at(0)
	send(event)


func _send_mouse_button(button: int, down: bool, factor: float = 1.0) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = down
	event.factor = factor
	_place(event)
	send(event)


func _send_wheel(button: int, notches: float) -> void:
	var clicks: int = int(ceil(notches))
	for _click in clicks:
		_send_mouse_button(button, true, notches / clicks)
		_send_mouse_button(button, false, notches / clicks)


# As in Godot itself, motion adds up until some other event or the end of the frame.
func _send_motion() -> void:
	if _moved == Vector2.ZERO and is_inf(_pointed.x) and is_inf(_pointed.y):
		return
	var before: Vector2 = _mouse
	var size: Vector2 = _root.get_visible_rect().size
	for axis in 2:
		var pointed: bool = not is_inf(_pointed[axis])
		_mouse[axis] = _pointed[axis] if pointed else clamp(before[axis] + _moved[axis], 0, size[axis])
	var event: InputEventMouseMotion = InputEventMouseMotion.new()
	event.relative = (_moved if _moved != Vector2.ZERO else _mouse - before) * _window_scale()
	_moved = Vector2.ZERO
	_pointed = Vector2.INF
	_place(event)
	send(event)


func _send_joypad_axis(device: int, axis: int, value: float) -> void:
	var event: InputEventJoypadMotion = InputEventJoypadMotion.new()
	event.device = device
	event.axis = axis
	event.axis_value = value
	send(event)


func _send_joypad_button(device: int, button: int, down: bool) -> void:
	if Input.is_joy_button_pressed(device, button) == down:
		return  # a trigger moves many times for one press
	var event: InputEventJoypadButton = InputEventJoypadButton.new()
	event.device = device
	event.button_index = button
	event.pressed = down
	send(event)


# Godot takes mouse events in the window's coordinates.
func _place(event: InputEventMouse) -> void:
	var margin: Vector2 = (OS.window_size - _root.get_visible_rect().size * _window_scale()) / 2.0
	event.position = _mouse * _window_scale() + margin
	event.global_position = event.position
	event.button_mask = 0
	for button in Controls.MOUSE_BUTTONS:
		if "mouse." + button in _held:
			event.button_mask |= 1 << (Controls.MOUSE_BUTTONS[button] - 1)
	_add_modifiers(event)


func _window_scale() -> float:
	var scale: Vector2 = OS.window_size / _root.get_visible_rect().size
	return min(scale.x, scale.y)


func _add_modifiers(event: InputEventWithModifiers) -> void:
	event.shift = "key.left_shift" in _held or "key.right_shift" in _held
	event.control = "key.left_ctrl" in _held or "key.right_ctrl" in _held
	event.alt = "key.left_alt" in _held or "key.right_alt" in _held
	event.meta = "key.left_gui" in _held or "key.right_gui" in _held


func _connect(device: String, connected: bool) -> void:
	if _kind(device) in ["pad", "joy"]:
		Input.joy_connection_changed(_joypad_index(device), connected, device if connected else "", "")


func _set_focus(focused: bool) -> void:
	_release_all("")
	_focused = focused
	_root.propagate_notification(
		MainLoop.NOTIFICATION_WM_FOCUS_IN if focused else MainLoop.NOTIFICATION_WM_FOCUS_OUT
	)


# An empty `device` stands for all.
func _release_all(device: String) -> void:
	for sample in _held.values():
		if device in ["", sample.device]:
			sample.value = 0
			_change(sample)


static func _part(sample: Dictionary) -> String:
	return sample.control.substr(sample.control.find(".") + 1, sample.control.length())


static func _kind(device: String) -> String:
	return device.rstrip("0123456789")


static func _joypad_index(device: String) -> int:
	return int(max(int(device), 1)) - 1 + (FIRST_JOY_DEVICE if _kind(device) == "joy" else 0)
