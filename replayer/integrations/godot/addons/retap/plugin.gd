tool
extends EditorPlugin


func enable_plugin() -> void:
	add_autoload_singleton("Retap", "res://addons/retap/retap.gd")


func disable_plugin() -> void:
	remove_autoload_singleton("Retap")
