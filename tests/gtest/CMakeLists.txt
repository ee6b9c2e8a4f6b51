retap_tests(gtest LINKS retap::gtest)
