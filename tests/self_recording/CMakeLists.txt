retap_tests(self_recording LINKS retap::self_recording retap::replayer retap::recorder)
