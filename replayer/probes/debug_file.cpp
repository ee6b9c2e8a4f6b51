#include "probes/debug_file.hpp"

#include <gelf.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <utility>

#include "probes/expression.hpp"

namespace retap::inline probes {
namespace {

constexpr std::uint64_t kPageBytes = 4096;

constexpr Dwfl_Callbacks kFindBesideOrByBuildId{.find_elf = dwfl_build_id_find_elf,
                                                .find_debuginfo = dwfl_standard_find_debuginfo,
                                                .section_address = dwfl_offline_section_address};

/// Whether a variable inside a function is a static one, and so has a fixed address.
bool is_static_local(const Die& variable) {
  Dwarf_Attribute location;
  Dwarf_Block block;
  if (dwarf_attr(variable.get(), DW_AT_location, &location) == nullptr ||
      dwarf_formblock(&location, &block) != 0 || block.length == 0) {
    return false;
  }
  const unsigned first = block.data[0];
  Dwarf_Op* ops = nullptr;
  std::size_t count = 0;
  return (first == DW_OP_addr || first == DW_OP_addrx || first == DW_OP_GNU_addr_index) &&
         dwarf_getlocation(&location, &ops, &count) == 0 &&
         (count != 2 || ops[1].atom != DW_OP_stack_value);  // a pointer to a global
}

void add_to(NameIndex& index, const Die& die, const Die& function = {}) {
  const std::string_view name = without_template(die.name());
  if (!name.empty()) index[name].push_back({die, function});
}

}  // namespace

std::optional<std::uint64_t> entry_of(const Die& function) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  // The first range of a function that is split is the one that is entered.
  if (dwarf_entrypc(function.get(), &start) != 0 &&
      dwarf_ranges(function.get(), 0, &base, &start, &end) <= 0) {
    return std::nullopt;
  }
  // A linker that drops a function leaves its entry, at an address that no code has.
  return start > 1 && start < UINT64_MAX - 1 ? std::optional(start) : std::nullopt;
}

std::shared_ptr<const DebugFile> DebugFile::open(const std::string& path) {
  namespace fs = std::filesystem;
  using Version = std::pair<fs::file_time_type, std::uintmax_t>;
  static auto& opened = *new std::map<std::string, std::pair<Version, DebugFiles::value_type>>;
  std::error_code missing;
  const std::string real_path = fs::canonical(path, missing);
  if (missing) return nullptr;
  const Version version{fs::last_write_time(real_path, missing), fs::file_size(real_path, missing)};
  auto& [known, file] = opened[real_path];
  if (std::exchange(known, version) != version) file = std::make_shared<DebugFile>(real_path);
  return file->elf_ != nullptr ? file : nullptr;
}

DebugFile::DebugFile(std::string path)
    : path_(std::move(path)), session_(dwfl_begin(&kFindBesideOrByBuildId)) {
  module_ = dwfl_report_elf(session_.get(), path_.c_str(), path_.c_str(), -1, 0, true);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  if (module_ == nullptr) return;
  Dwarf_Addr bias = 0;
  elf_ = dwfl_module_getelf(module_, &bias);
  index_units();
}

void DebugFile::index_units() {
  Dwarf_Addr bias = 0;
  Dwarf* dwarf = dwfl_module_getdwarf(module_, &bias);
  Dwarf_CU* unit = nullptr;
  std::uint8_t kind = 0;
  Dwarf_Die root;
  Dwarf_Die split;
  while (dwarf != nullptr &&
         dwarf_get_units(dwarf, unit, &unit, nullptr, &kind, &root, &split) == 0) {
    if (kind != DW_UT_partial) index_scope(Die(kind == DW_UT_skeleton ? split : root), false, {});
  }
}

void DebugFile::index_scope(const Die& scope, bool is_in_function, const Die& function) {
  for (Die die = scope.first_child(); die; die = die.next_sibling()) {
    index_entry(die, is_in_function, function);
  }
}

void DebugFile::index_entry(const Die& die, bool is_in_function, const Die& function) {
  switch (die.tag()) {
    case DW_TAG_variable:
      if (is_in_function ? is_static_local(die)
                         : !die.has(DW_AT_declaration) || die.has(DW_AT_location))
        add_to(variables_, die);
      break;
    case DW_TAG_enumerator:
      add_to(variables_, die);
      break;
    case DW_TAG_subprogram:
      if (!die.has(DW_AT_declaration)) {
        const Die code = entry_of(die) ? die : Die();
        add_to(functions_, die, code);
        index_scope(die, true, code);
      }
      break;
    case DW_TAG_inlined_subroutine:
      if (function) add_to(functions_, die, function);
      [[fallthrough]];
    case DW_TAG_lexical_block:
    case DW_TAG_namespace:
    case DW_TAG_enumeration_type:
      index_scope(die, is_in_function, function);
      break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      // The code of a lambda is inside its class.
      if (is_in_function) return index_scope(die, true, {});
      if (!die.has(DW_AT_declaration)) add_to(classes_, die);
      break;
    case DW_TAG_base_type:
      has_types_ = true;
      break;
    case DW_TAG_imported_unit:
      if (const Die unit = die.follow(DW_AT_import);
          unit.tag() == DW_TAG_partial_unit && imported_units_.insert(unit.get()->addr).second) {
        index_scope(unit, false, {});
      }
      break;
    default:
      break;
  }
}

void DebugFile::each_code_segment(const auto& visit) const {
  GElf_Phdr segment;
  for (int index = 0; gelf_getphdr(elf_, index, &segment) != nullptr; ++index) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) visit(segment);
  }
}

std::uint64_t DebugFile::code_start() const {
  std::uint64_t start = UINT64_MAX;
  each_code_segment([&](const GElf_Phdr& segment) { start = std::min(start, segment.p_vaddr); });
  return start - start % kPageBytes;
}

std::pair<std::uint64_t, std::string_view> DebugFile::header() const {
  GElf_Phdr segment{};
  for (int index = 0; segment.p_type != PT_LOAD && gelf_getphdr(elf_, index, &segment) != nullptr;)
    ++index;
  return {segment.p_vaddr, {elf_rawfile(elf_, nullptr), sizeof(GElf_Ehdr)}};
}

std::string_view DebugFile::code_at(std::uint64_t address) const {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf_, &size);
  std::string_view code;
  each_code_segment([&](const GElf_Phdr& segment) {
    const std::uint64_t offset = address - segment.p_vaddr;
    if (offset < segment.p_filesz && segment.p_offset + segment.p_filesz <= size)
      code = {bytes + segment.p_offset + offset, segment.p_filesz - offset};
  });
  return code;
}

std::string_view DebugFile::symbol_at(std::uint64_t address) const {
  for (int index = symbols_.empty() ? dwfl_module_getsymtab(module_) : 0; index-- > 0;) {
    GElf_Sym symbol;
    GElf_Addr at = 0;
    const char* name =
        dwfl_module_getsym_info(module_, index, &symbol, &at, nullptr, nullptr, nullptr);
    if (name != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC) symbols_.emplace(at, name);
  }
  const auto found = symbols_.find(address);
  return found != symbols_.end() ? found->second : "";
}

std::optional<std::uint64_t> DebugFile::dynamic_address(std::string_view symbol) const {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym entry;
    for (int index = 0; gelf_getsym(table, index, &entry) != nullptr; ++index) {
      const char* name = elf_strptr(elf_, header.sh_link, entry.st_name);
      if (name != nullptr && name == symbol)
        return entry.st_shndx == SHN_UNDEF ? 0 : entry.st_value;
    }
  }
  return std::nullopt;
}

std::vector<Dwarf_Op> DebugFile::frame_address_at(std::uint64_t address) const {
  Dwarf_Addr bias = 0;
  for (const auto table_of : {dwfl_module_eh_cfi, dwfl_module_dwarf_cfi}) {
    Dwarf_CFI* table = table_of(module_, &bias);
    Dwarf_Frame* found = nullptr;
    if (table == nullptr || dwarf_cfi_addrframe(table, address, &found) != 0) continue;
    const Handle<Dwarf_Frame, std::free> frame(found);
    Dwarf_Op* ops = nullptr;
    std::size_t count = 0;
    if (dwarf_frame_cfa(found, &ops, &count) == 0) return {ops, ops + count};
  }
  return {};
}

}  // namespace retap::inline probes
