extends Node
# Keeps the real devices from the game between frames, so that all of its input comes from retap.
# What the keyboard and the mouse did is handed over to be recorded; retap reads pads itself.

signal captured(control, value, is_repeat)

const Controls: GDScript = preload("controls.gd")
const Feeder: GDScript = preload("feeder.gd")

var _keys: Dictionary = Controls.keys()
var _raised: bool = false
var _restating: bool = false
var _real_events: Array = []
var _action_events: Dictionary = {}  # the input map, which is empty while the shield is raised


func raise_shield() -> void:
	_raised = true
	raise()  # the root's last child is the first to see an event
	for action in InputMap.get_actions():
		_action_events[action] = InputMap.get_action_list(action)
		InputMap.action_erase_events(action)


func lower_shield(feeder: Feeder) -> void:
	_restating = true
	for event in _real_events:
		feeder.restate(event)
	_real_events.clear()
	_restating = false
	for action in _action_events:
		for event in _action_events[action]:
			InputMap.action_add_event(action, event)
	_action_events.clear()
	_raised = false


func _input(event: InputEvent) -> void:
	if not _raised:
		return
	get_tree().set_input_as_handled()
	if not _restating:
		_real_events.append(event)
		_capture(event)


func _capture(event: InputEvent) -> void:
	if event is InputEventKey:
		_capture_button("key.", Controls.name_of(_keys, event.scancode), event)
	elif event is InputEventMouseMotion:
		_capture_axis("mouse.movex", event.relative.x)
		_capture_axis("mouse.movey", event.relative.y)
		_capture_pointer(event.position)
	elif event is InputEventMouseButton:
		_capture_pointer(event.position)
		_capture_button("mouse.", Controls.name_of(Controls.MOUSE_BUTTONS, event.button_index), event)
		for wheel in Controls.WHEELS:
			var side: int = Controls.WHEELS[wheel].find(event.button_index)
			if side >= 0 and event.pressed:
				_capture_axis("mouse." + wheel, 1.0 if side == 0 else -1.0)


func _capture_button(prefix: String, button: String, event: InputEvent) -> void:
	if button != "":
		emit_signal("captured", prefix + button, float(event.is_pressed()), event.is_echo())


func _capture_axis(control: String, movement: float) -> void:
	if movement != 0.0:
		emit_signal("captured", control, movement, false)


func _capture_pointer(position: Vector2) -> void:
	var part: Vector2 = position / get_viewport().get_visible_rect().size
	emit_signal("captured", "pointer.x", clamp(2.0 * part.x - 1.0, -1.0, 1.0), false)
	emit_signal("captured", "pointer.y", clamp(1.0 - 2.0 * part.y, -1.0, 1.0), false)
