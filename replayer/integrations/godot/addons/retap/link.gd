extends Reference
# The game's end of the connection to retap.

const PROTOCOL: int = 1
const LINE_END: int = 10

var _socket: StreamPeerTCP = StreamPeerTCP.new()
var _unsent: PoolStringArray = PoolStringArray()
var _has_launcher: bool = false


# Gives retap's `setup`, which is empty if retap is absent.
func open(hello: Dictionary) -> Dictionary:
	var port: int = int(OS.get_environment("RETAP_PORT"))
	if port == 0 or _socket.connect_to_host("127.0.0.1", port) != OK:
		return {}
	while _socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(100)
	if not _socket.is_connected_to_host():
		return {}
	_socket.set_no_delay(true)
	hello.kind = "hello"
	hello.protocol = PROTOCOL
	hello.token = OS.get_environment("RETAP_TOKEN")
	var setup: Dictionary = ask(hello)
	_has_launcher = setup.get("launcher", false)
	return setup


# For a message with no answer. It goes out with the next one that has.
func tell(message: Dictionary) -> void:
	if _socket.is_connected_to_host():
		_unsent.append(to_json(message) + "\n")


# Gives the answer, which is empty once the connection is closed. In lockstep no other line can
# follow it.
func ask(message: Dictionary) -> Dictionary:
	tell(message)
	_flush()
	var line: PoolByteArray = PoolByteArray()
	while line.size() == 0 or line[line.size() - 1] != LINE_END:
		if not _socket.is_connected_to_host():
			return {}
		var read: Array = _socket.get_data(int(max(1, _socket.get_available_bytes())))
		if read[0] != OK:
			return {}
		line.append_array(read[1])
	return parse_json(line.get_string_from_utf8())


func close() -> void:
	if _has_launcher:
		tell({"kind": "exit", "status": OS.exit_code})
	_flush()
	_socket.disconnect_from_host()


func _flush() -> void:
	if _socket.is_connected_to_host() and _unsent.size() > 0:
		var _closed_shows_on_reading: int = _socket.put_data(_unsent.join("").to_utf8())
	_unsent = PoolStringArray()
