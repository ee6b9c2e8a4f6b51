retap_tests(html LINKS retap::analyses retap::recorder NEEDS retap)
