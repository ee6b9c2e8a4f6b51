#include "bindings/setting.hpp"
#include "loader/read_tables.hpp"
#include "loader/toml_file.hpp"
#include "retap/bindings_file.hpp"

namespace retap {

Bindings parse_bindings(std::string_view toml, const std::string& file) {
  const toml::table root = loader::parse_toml(toml, file);
  const loader::Field top(root, file);
  Bindings bindings = loader::read_tables(top);
  bindings.file = file;
  try {
    validate(bindings);
  } catch (const BindingsError& error) {
    const std::optional<loader::Field> field = top.follow(error.path);
    throw Error({file, field ? field->line() : error.place().line}, error.cause());
  }
  return bindings;
}

Bindings load_bindings(const std::string& path) {
  return parse_bindings(loader::read_toml_text(path), path);
}

}  // namespace retap
