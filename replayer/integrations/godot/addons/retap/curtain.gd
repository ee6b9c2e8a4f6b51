extends Node
# While it is closed, Godot's iterations pass without the game noticing.

const PROCESS_GROUPS: Array = [
	"idle_process", "idle_process_internal", "physics_process", "physics_process_internal"
]

var _stopped: Dictionary = {}  # the nodes taken out of each group
var _unseen_edges: Array = []  # actions that changed since the game's last physics step


func is_closed() -> bool:
	return not _stopped.empty()


func close() -> void:
	if is_closed():
		return
	for group in PROCESS_GROUPS:
		_stopped[group] = get_tree().get_nodes_in_group(group)
		_stopped[group].erase(self)
		for node in _stopped[group]:
			node.remove_from_group(group)
	_set_world_running(false)


func open() -> void:
	if not is_closed():
		return
	for group in _stopped:
		for node in _stopped[group]:
			if is_instance_valid(node):
				node.add_to_group(group)
	_stopped.clear()
	_set_world_running(true)


func _set_world_running(running: bool) -> void:
	get_tree().set_block_signals(not running)
	PhysicsServer.set_active(running and not get_tree().paused)
	Physics2DServer.set_active(running and not get_tree().paused)


# "Just pressed" lasts for one step, and a hidden step must not use it up.
func _physics_process(_delta: float) -> void:
	if not is_closed():
		return
	for action in InputMap.get_actions():
		if Input.is_action_just_pressed(action) or Input.is_action_just_released(action):
			_unseen_edges.append(action)


func _process(_delta: float) -> void:
	for action in _unseen_edges:
		if Input.is_action_pressed(action):
			Input.action_press(action, Input.get_action_strength(action))
		else:
			Input.action_release(action)
	_unseen_edges.clear()
