#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "retap/fixed.hpp"
#include "retap/time.hpp"

namespace retap::loader {

/// A value in a TOML file, with its key and its line. What does not fit is an `Error` there.
class Field {
 public:
  /// Both must outlive the field.
  Field(const toml::node& node, const std::string& file) : node_(&node), file_(&file) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] int line() const { return static_cast<int>(node_->source().begin.line); }
  [[nodiscard]] bool is_table() const { return node_->is_table(); }
  [[nodiscard]] bool is_list() const { return node_->is_array(); }

  [[nodiscard]] bool flag() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] Fixed number() const;
  [[nodiscard]] Micros time() const;
  [[nodiscard]] std::string text() const;

  /// A list's items. Anything else counts as a list of itself.
  [[nodiscard]] std::vector<Field> items() const;

  /// A table's entries, in the file's order.
  [[nodiscard]] std::vector<Field> entries() const;
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return find(key).has_value(); }

  /// `what` is the table, for the message: "the binding".
  [[nodiscard]] Field required(std::string_view key, std::string_view what) const;
  void allow_only(const std::vector<std::string>& keys) const;

  /// The field at the end of these keys and list indexes, or the list item that lacks it.
  [[nodiscard]] std::optional<Field> follow(const std::vector<std::string>& path) const;

  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void expected(std::string_view wanted) const;

 private:
  [[nodiscard]] Field child(const toml::node& node, std::string_view key) const;
  [[nodiscard]] const toml::table& table() const;

  const toml::node* node_;
  const std::string* file_;
  std::string key_;
};

}  // namespace retap::loader
