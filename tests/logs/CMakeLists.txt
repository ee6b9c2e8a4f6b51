retap_tests(logs LINKS retap::recorder SDL2::SDL2 NEEDS retap)
