retap_tests(compare LINKS retap::analyses NEEDS retap retap_preload)
