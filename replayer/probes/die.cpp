#include "probes/die.hpp"

#include <fmt/format.h>

#include "probes/expression.hpp"

namespace retap::inline probes {
namespace {

/// Debug information that is damaged may lead in a circle.
constexpr int kLongestChain = 64;

/// Outermost first. libdw knows no parents, but a child lies between its parent and the next.
std::vector<Die> scopes_of(const Die& inner) {
  std::vector<Die> scopes;
  for (Die scope = inner.unit().first_child(); scope && scope != inner;) {
    const Die next = scope.next_sibling();
    if (next && next.get()->addr <= inner.get()->addr) {
      scope = next;
    } else {
      scopes.push_back(scope);
      scope = scope.first_child();
    }
  }
  return scopes;
}

std::string type_words(const Die& type, int depth) {
  if (!type || depth > kLongestChain) return "void";
  switch (type.tag()) {
    case DW_TAG_pointer_type:
      return type_words(type.type(), depth + 1) + '*';
    case DW_TAG_reference_type:
      return type_words(type.type(), depth + 1) + '&';
    case DW_TAG_rvalue_reference_type:
      return type_words(type.type(), depth + 1) + "&&";
    case DW_TAG_array_type:
      return type_words(type.type(), depth + 1) + "[]";
    case DW_TAG_const_type:
      return "const " + type_words(type.type(), depth + 1);
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
      return type_words(type.type(), depth + 1);
    case DW_TAG_subroutine_type:
      return "function";
    default:
      if (!type.name().empty()) return std::string(without_template(type.name()));
      return type.tag() == DW_TAG_enumeration_type ? "enum" : "struct";
  }
}

}  // namespace

std::optional<Dwarf_Attribute> Die::find(unsigned attribute) const {
  Dwarf_Attribute found;
  if (!*this || dwarf_attr_integrate(&die_, attribute, &found) == nullptr) return std::nullopt;
  return found;
}

std::string_view Die::text(unsigned attribute) const {
  std::optional<Dwarf_Attribute> found = find(attribute);
  const char* letters = found ? dwarf_formstring(&*found) : nullptr;
  return letters != nullptr ? letters : "";
}

std::optional<std::uint64_t> Die::number(unsigned attribute) const {
  std::optional<Dwarf_Attribute> found = find(attribute);
  Dwarf_Word value = 0;
  if (!found || dwarf_formudata(&*found, &value) != 0) return std::nullopt;
  return value;
}

Die Die::follow(unsigned attribute) const {
  std::optional<Dwarf_Attribute> found = find(attribute);
  Dwarf_Die other;
  return found && dwarf_formref_die(&*found, &other) != nullptr ? Die(other) : Die();
}

Die Die::first_child() const {
  Dwarf_Die child;
  return *this && dwarf_child(&die_, &child) == 0 ? Die(child) : Die();
}

Die Die::next_sibling() const {
  Dwarf_Die sibling;
  return dwarf_siblingof(&die_, &sibling) == 0 ? Die(sibling) : Die();
}

std::vector<Die> Die::children(int with_tag) const {
  std::vector<Die> found;
  for (Die child = first_child(); child; child = child.next_sibling()) {
    if (child.tag() == with_tag) found.push_back(child);
  }
  return found;
}

Die Die::unit() const {
  Dwarf_Die found;
  return dwarf_diecu(&die_, &found, nullptr, nullptr) != nullptr ? Die(found) : Die();
}

Die Die::declaration() const {
  Die found = *this;
  for (int depth = 0; found && depth < kLongestChain; ++depth) {
    const unsigned link =
        found.has(DW_AT_abstract_origin) ? DW_AT_abstract_origin : DW_AT_specification;
    const Die other = found.has(link) ? found.follow(link) : Die();
    if (!other) break;
    found = other;
  }
  return found;
}

Die Die::bare() const {
  Dwarf_Die peeled;
  if (!*this || dwarf_peel_type(&die_, &peeled) != 0) return {};
  const Die type(peeled);
  return type.has(DW_AT_signature) ? type.follow(DW_AT_signature) : type;
}

bool Die::is_class() const {
  const int kind = tag();
  return kind == DW_TAG_structure_type || kind == DW_TAG_class_type || kind == DW_TAG_union_type;
}

std::vector<std::string> Die::qualified_parts() const {
  std::vector<std::string> parts;
  for (const Die& scope : scopes_of(declaration())) {
    if (scope.declaration() != scope) {
      parts = scope.qualified_parts();
    } else if (!scope.name().empty() && !scope.has(DW_AT_export_symbols)) {
      parts.emplace_back(scope.name());
    }
  }
  parts.emplace_back(name());
  return parts;
}

std::string Die::qualified_name() const {
  return fmt::to_string(fmt::join(qualified_parts(), "::"));
}

std::string_view Die::source_file() const {
  // dwarf_decl_file of libdw 0.188 aborts on split DWARF, and takes DWARF 5's file 0 for none.
  const std::optional<Dwarf_Attribute> attribute = find(DW_AT_decl_file);
  Dwarf_Die owner;
  Dwarf_Files* files = nullptr;
  const bool has_files = attribute &&
                         dwarf_cu_die(attribute->cu, &owner, nullptr, nullptr, nullptr, nullptr,
                                      nullptr, nullptr) != nullptr &&
                         dwarf_getsrcfiles(&owner, &files, nullptr) == 0;
  const char* file =
      has_files ? dwarf_filesrc(files, number(DW_AT_decl_file).value_or(0), nullptr, nullptr)
                : nullptr;
  return file != nullptr ? file : declaration().unit().name();
}

std::string type_words(const Die& type) { return type_words(type, 0); }

std::string parameter_words(const Die& function) {
  std::vector<std::string> types;
  for (const Die& parameter : function.declaration().children(DW_TAG_formal_parameter)) {
    const Die type = parameter.type();
    if (!parameter.find(DW_AT_artificial))
      types.push_back(type_words(type.tag() == DW_TAG_const_type ? type.type() : type));
  }
  return fmt::format("({})", fmt::join(types, ", "));
}

}  // namespace retap::inline probes
