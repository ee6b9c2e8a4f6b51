#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace retap::inline probes {

/// One entry of the debug information: a variable, a function, a type or a scope. It may be null.
/// An attribute is also looked for in the entries that this one completes.
class Die {
 public:
  Die() = default;
  explicit Die(const Dwarf_Die& die) : die_(die) {}

  explicit operator bool() const { return die_.addr != nullptr; }
  friend bool operator==(const Die& one, const Die& other) {
    return one.die_.addr == other.die_.addr;
  }

  [[nodiscard]] Dwarf_Die* get() const { return &die_; }
  [[nodiscard]] int tag() const { return *this ? dwarf_tag(&die_) : 0; }
  [[nodiscard]] std::string_view name() const { return text(DW_AT_name); }

  /// Whether this very entry has it.
  [[nodiscard]] bool has(unsigned attribute) const { return dwarf_hasattr(&die_, attribute) != 0; }
  [[nodiscard]] std::optional<Dwarf_Attribute> find(unsigned attribute) const;
  [[nodiscard]] std::string_view text(unsigned attribute) const;
  [[nodiscard]] std::optional<std::uint64_t> number(unsigned attribute) const;
  [[nodiscard]] Die follow(unsigned attribute) const;
  [[nodiscard]] Die type() const { return follow(DW_AT_type); }

  [[nodiscard]] Die first_child() const;
  [[nodiscard]] Die next_sibling() const;
  [[nodiscard]] std::vector<Die> children(int with_tag) const;
  [[nodiscard]] Die unit() const;

  /// The entry that declares it, inside its class or namespace.
  [[nodiscard]] Die declaration() const;

  /// Of a type: without typedefs, `const` and the like.
  [[nodiscard]] Die bare() const;
  [[nodiscard]] bool is_class() const;

  /// `{"game", "Player", "jump"}`. Scopes that the source need not spell are left out.
  [[nodiscard]] std::vector<std::string> qualified_parts() const;
  [[nodiscard]] std::string qualified_name() const;
  [[nodiscard]] std::string_view source_file() const;

 private:
  mutable Dwarf_Die die_{};  // libdw keeps a cache in it
};

/// As a declaration would spell it, without template arguments.
std::string type_words(const Die& type);

/// `(int, float)`
std::string parameter_words(const Die& function);

}  // namespace retap::inline probes
