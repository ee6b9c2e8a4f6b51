retap_tests(godot NEEDS retap)
