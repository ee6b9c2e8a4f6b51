extends Reference
# Makes an iteration of Godot's main loop last as long as retap's frame, with the physics steps
# that fall in it.
#
# Under `--fixed-fps 1000000` an iteration is one tick of 1 us. For a frame of L us in a game with
# H steps a second, time_scale = L makes `_process` see L us, and iterations_per_second = L * H
# makes `_physics_process` see 1/H s.
#
# Godot keeps the part of a step that is left over, in ticks, so a change of L changes its worth
# and could add or lose steps. When it would, fillers come first: iterations that take no time and
# that the game never sees, which leave the right remainder.

const TICKS_PER_SECOND: int = 1000000
const MOST_ITERATIONS_PER_SECOND: int = 0x7fffffff
# In steps: how near a whole number the remainder may come, since Godot counts in 32-bit floats,
# and how near a filler puts it.
const CLOSEST: float = 0.001
const CLOSEST_AIM: float = 0.01

var _length_us: int = 0
var _elapsed_us: int = 0  # since the last restart, to the end of this frame
var _steps_done: int = 0  # likewise
var _remainder: float = 0.0  # in ticks
var _aimed: bool = false  # a filler has put the remainder right for this frame
var _planned_rate: int = 1

# The game's own settings, which hold whenever its code runs.
var _time_scale: float = Engine.time_scale
var _steps_per_second: int = Engine.iterations_per_second


func _init() -> void:
	Engine.physics_jitter_fix = 0.0


func begin_frame(length_us: int) -> void:
	_time_scale = Engine.time_scale
	if _steps_per_second != Engine.iterations_per_second:
		_steps_per_second = Engine.iterations_per_second
		restart()
	_length_us = length_us
	_elapsed_us += length_us
	_aimed = false


# Steps are counted from the end of this frame.
func restart() -> void:
	_elapsed_us = 0
	_steps_done = 0


# Sets up the next iteration. False if it has to be a filler.
func plan() -> bool:
	# Frame times are rounded down, so a step that is less than 1 us later counts.
	var due: float = (_elapsed_us + 1.0) * _steps_per_second / TICKS_PER_SECOND - _steps_done
	var rate: int = int(clamp(_length_us * _steps_per_second, 1, MOST_ITERATIONS_PER_SECOND))
	var steps_per_tick: float = float(rate) / TICKS_PER_SECOND
	var spare: float = (_remainder + 1.0) * steps_per_tick - floor(due)
	var fits: bool = spare > CLOSEST and spare < 1.0 - CLOSEST
	if fits or _aimed or due < 1.0:
		_set_engine(_length_us * _time_scale, rate if fits or _aimed else 1)
		return true

	var total: float = floor(due) + clamp(due - floor(due), CLOSEST_AIM, 1.0 - CLOSEST_AIM)
	var aim: float = max(total / steps_per_tick - 1.0, 0.0)
	# A filler's one step takes away all but `aim`, which only works if it is longer than `aim`.
	var excess: float = _remainder + 1.0 - aim
	_aimed = excess > aim + CLOSEST_AIM
	_set_engine(0.0, int(TICKS_PER_SECOND / excess) + 1 if _aimed else 1)
	return false


# Godot has read the plan by now.
func begin_iteration() -> void:
	_remainder = Engine.get_physics_interpolation_fraction() * TICKS_PER_SECOND / _planned_rate
	Engine.time_scale = _time_scale
	Engine.iterations_per_second = _steps_per_second


func count_step() -> void:
	_steps_done += 1


# False if Godot goes by the wall clock, or by another fixed rate.
func is_obeyed(delta: float) -> bool:
	var planned: float = _length_us * _time_scale / TICKS_PER_SECOND
	return abs(delta - planned) <= planned * CLOSEST_AIM


func _set_engine(time_scale: float, iterations_per_second: int) -> void:
	Engine.time_scale = time_scale
	Engine.iterations_per_second = iterations_per_second
	_planned_rate = iterations_per_second
