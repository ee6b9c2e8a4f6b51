retap_tests(logs LINKS retap::recorder NEEDS retap)
