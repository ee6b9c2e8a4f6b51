# Joins the files of page/ into one page, and writes it as C++ to OUTPUT. The scripts become one
# module, in the order of SCRIPTS.
set(folder "${CMAKE_CURRENT_LIST_DIR}/page")
file(READ "${folder}/page.html" page)
file(READ "${folder}/page.css" style)
foreach(name IN LISTS SCRIPTS)
  file(READ "${folder}/${name}.js" text)
  string(APPEND script "${text}\n")
endforeach()
string(CONFIGURE "${page}" page @ONLY)

# As numbers, because compilers limit the length of a string literal.
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include <string_view>
namespace retap::inline viewer {
std::string_view page_template() {
  static const unsigned char kBytes[] = {${bytes}};
  return {reinterpret_cast<const char*>(kBytes), sizeof kBytes};
}
}
")
