find_package(PkgConfig REQUIRED)
pkg_check_modules(evemu REQUIRED IMPORTED_TARGET evemu)

retap_tests(takes LINKS retap::recorder PkgConfig::evemu PkgConfig::retap_libzstd NEEDS retap)
