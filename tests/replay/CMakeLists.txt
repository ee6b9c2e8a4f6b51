retap_tests(replay
  LINKS retap::replayer retap::recorder retap::bindings_file retap::fixtures retap::self_recording
  NEEDS retap)
