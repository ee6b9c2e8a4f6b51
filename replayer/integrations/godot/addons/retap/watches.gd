extends Reference
# The properties and signals that project.godot names under [retap], for a game whose code says
# nothing to retap.

signal event_seen(event_name)
signal mistake_found(reason)

var _values: Dictionary = _setting("retap/values")
var _events: Dictionary = _setting("retap/events")


func names() -> Array:
	return _values.keys() + _events.keys()


# Nodes come and go, so each is looked up anew.
func connect_signals(root: Node) -> void:
	for event_name in _events:
		var path: NodePath = NodePath(_events[event_name])
		var node: Node = _node_of(root, path)
		var signal_name: String = path.get_concatenated_subnames()
		if node == null:
			continue
		if not node.has_signal(signal_name):
			_report_mistake(event_name, path, "signal")
		elif not node.is_connected(signal_name, self, "_on_signal"):
			var _godot_prints_any_error: int = node.connect(signal_name, self, "_on_signal", [event_name])


# Of the nodes that are there now.
func read_values(root: Node) -> Dictionary:
	var values: Dictionary = {}
	for value_name in _values:
		var path: NodePath = NodePath(_values[value_name])
		var node: Node = _node_of(root, path)
		if node == null:
			continue
		if path.get_subname_count() > 0 and path.get_subname(0) in node:
			values[value_name] = node.get_indexed(path.get_concatenated_subnames())
		else:
			_report_mistake(value_name, path, "property")
	return values


func _report_mistake(watch_name: String, path: NodePath, kind: String) -> void:
	var reason: String = "project.godot takes %s from %s, but that node has no such %s"
	emit_signal("mistake_found", reason % [watch_name, path, kind])


# The signal's own arguments come first, however many it has, and the event's name is the last.
func _on_signal(a = null, b = null, c = null, d = null, e = null, f = null, g = null) -> void:
	for argument in [g, f, e, d, c, b, a]:
		if argument != null:
			emit_signal("event_seen", argument)
			return


static func _node_of(root: Node, path: NodePath) -> Node:
	return root.get_node_or_null(String(path).split(":")[0])


static func _setting(key: String) -> Dictionary:
	return ProjectSettings.get_setting(key) if ProjectSettings.has_setting(key) else {}
