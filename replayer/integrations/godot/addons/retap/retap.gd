extends Node
# The autoload `Retap`. Under retap it runs the game in lockstep and feeds it its input. Without
# retap, it and all of its functions do nothing.

const Clock: GDScript = preload("clock.gd")
const Curtain: GDScript = preload("curtain.gd")
const Feeder: GDScript = preload("feeder.gd")
const Link: GDScript = preload("link.gd")
const Shield: GDScript = preload("shield.gd")
const Watches: GDScript = preload("watches.gd")

var _link: Link = Link.new()
var _watches: Watches = Watches.new()
var _setup: Dictionary = _link.open({"names": _watches.names()})
var _clock: Clock
var _curtain: Curtain
var _feeder: Feeder
var _shield: Shield

var _frame: Dictionary = {}
var _frame_has_begun: bool = false
var _stepped_in_frame: bool = false
var _steps: int = 0
var _last_id: int = 0
var _sync_points: Array = []  # marked in this frame


func is_active() -> bool:
	return not _setup.empty()


func setting(setting_name: String, otherwise: String = "") -> String:
	return _setup.get("settings", {}).get(setting_name, otherwise)


# `event_name` is stage:name. Gives an id to pass as the cause of a later event.
func event(event_name: String, cause: int = 0) -> int:
	return _tell_with_id({"kind": "event", "name": event_name, "cause": cause})


# The game refused an input, for a reason of its own.
func drop(input_name: String, reason: String, cause: int = 0) -> int:
	return _tell_with_id({"kind": "drop", "name": input_name, "reason": reason, "cause": cause})


# A bool counts as 0 or 1, and whatever is not a number as its text.
func value(value_name: String, reported) -> void:
	if reported is bool:
		reported = int(reported)
	elif not (reported is int or (reported is float and not is_nan(reported - reported))):
		reported = str(reported)
	_link.tell({"kind": "value", "name": value_name, "value": reported})


# "rumble 0.5 1 for 200ms", "led 1 0 0". False if no device did it.
func output(text: String, cause: int = 0) -> bool:
	return _link.ask({"kind": "output", "text": text, "cause": cause}).get("ok", false)


# This frame and those up to the next sync point vary from run to run.
func loading() -> void:
	_link.tell({"kind": "loading"})


# The game is ready. A replay anchors the input that follows to the end of this frame.
func sync_point(point_name: String) -> void:
	if is_active():
		_sync_points.append(point_name)


func bookmark(note: String = "") -> void:
	_link.tell({"kind": "bookmark", "note": note})


func _init() -> void:
	if is_active():
		seed(int(_setup.seed))


func _ready() -> void:
	if not is_active():
		return
	OS.vsync_enabled = false
	_clock = Clock.new()
	_feeder = Feeder.new(get_tree().root)
	_curtain = Curtain.new()
	_shield = Shield.new()
	for node in [_curtain, _shield]:
		node.pause_mode = PAUSE_MODE_PROCESS
	add_child(_curtain)
	_listen(get_tree(), "physics_frame", "_on_physics_step")
	_listen(get_tree(), "idle_frame", "_on_idle")
	_listen(_watches, "event_seen", "event")
	_listen(get_tree(), "node_added", "_on_node_added")
	_listen(_watches, "mistake_found", "_refuse")
	_watches.connect_signals(get_tree().root)
	_listen(_shield, "captured", "_on_captured")
	get_tree().root.call_deferred("add_child", _shield)
	# The first iteration comes before the first frame, since the scene is not ready yet.
	_clock.begin_frame(0)
	var _takes_no_time: bool = _clock.plan()
	_call_after_iteration()


func _exit_tree() -> void:
	_link.close()


func _listen(source: Object, signal_name: String, method: String) -> void:
	var error: int = source.connect(signal_name, self, method)
	assert(error == OK)


func _tell_with_id(message: Dictionary) -> int:
	_last_id -= 1
	message.id = _last_id
	_link.tell(message)
	return _last_id


func _refuse(reason: String) -> void:
	_link.tell({"kind": "refuse", "reason": reason})
	_link.close()


# Before its `_ready`, which may already emit a signal.
func _on_node_added(_node: Node) -> void:
	_watches.connect_signals(get_tree().root)


func _on_captured(control: String, amount: float, is_repeat: bool) -> void:
	var kind: String = "repeat" if is_repeat else "value"
	_link.tell({"kind": "capture", "sample": {"kind": kind, "control": control, "value": amount}})


func _on_physics_step() -> void:
	if _frame.empty():
		return
	_begin_frame()
	if _stepped_in_frame:
		_report_watched_values()
	_stepped_in_frame = true
	_clock.count_step()
	_steps += 1
	# Godot gives a frame all of its input at once, so this pull only numbers the step.
	var _no_input: Dictionary = _link.ask({"kind": "pull", "t_us": _frame.t_us, "step": _steps})


func _on_idle() -> void:
	if _frame.empty():
		_curtain.close()
		return
	_begin_frame()
	if not _clock.is_obeyed(get_process_delta_time()):
		_refuse("start Godot with --fixed-fps 1000000")


func _begin_frame() -> void:
	if _frame_has_begun:
		return
	_frame_has_begun = true
	_stepped_in_frame = false
	_clock.begin_iteration()
	_shield.lower_shield(_feeder)
	_watches.connect_signals(get_tree().root)
	_feeder.feed(_frame.samples)


func _end_frame() -> void:
	_report_watched_values()
	for point_name in _sync_points:
		_link.tell({"kind": "sync", "name": point_name})
		_clock.restart()
	_sync_points.clear()
	if _setup.live:
		VisualServer.force_draw()  # or the picture would wait for the next frame's time


func _report_watched_values() -> void:
	var values: Dictionary = _watches.read_values(get_tree().root)
	for value_name in values:
		value(value_name, values[value_name])


# A timer that is already due fires after every `_process`, and what it defers runs after the
# game's own timers.
func _call_after_iteration() -> void:
	var timer: SceneTreeTimer = get_tree().create_timer(-1.0)
	var error: int = timer.connect("timeout", self, "_after_iteration", [], CONNECT_DEFERRED)
	assert(error == OK)


func _after_iteration() -> void:
	if _frame_has_begun:
		_end_frame()
	else:
		_clock.begin_iteration()
	if _frame_has_begun or _frame.empty():
		_frame_has_begun = false
		_frame = _link.ask({"kind": "next"})
		_shield.raise_shield()
		if _frame.get("kind") != "frame":
			_curtain.close()
			get_tree().quit()
			return
		_clock.begin_frame(int(_frame.length_us))
	if _clock.plan():
		_curtain.open()
	else:
		_curtain.close()
	_call_after_iteration()
