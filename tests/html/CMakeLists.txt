retap_tests(html LINKS retap::replayer retap::recorder NEEDS retap)
