# cmake -DLIBRARY=… -DOUTPUT=… -P embed_library.cmake writes the library's bytes as C++.
file(READ "${LIBRARY}" bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(SIZE "${LIBRARY}" size)
file(WRITE "${OUTPUT}" "#include \"integrations/home/user_database.hpp\"

#pragma GCC diagnostic ignored \"-Woverlength-strings\"
std::string_view retap::home_library_bytes() { return {\"${bytes}\", ${size}}; }
")
