retap_tests(files NEEDS retap plain_sdl faulty no_tmpfile)

add_library(no_tmpfile MODULE programs/no_tmpfile.c)
retap_compile_options(no_tmpfile)
