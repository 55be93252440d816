#include "symbols.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <span>

namespace pqtrial::adapter {
namespace {

struct LoadedFile {
  std::uintptr_t address;  // the one that is looked for
  const char* path = nullptr;
  std::uintptr_t base = 0;
};

int note_if_holder(dl_phdr_info* object, std::size_t /*size*/, void* found) {
  LoadedFile& file = *static_cast<LoadedFile*>(found);
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || file.address - object->dlpi_addr - segment.p_vaddr >= segment.p_memsz) continue;
    file.path = object->dlpi_name;
    file.base = object->dlpi_addr;
    return 1;
  }
  return 0;
}

const char* own_program() {
  static std::array<char, 4096> path;
  return readlink("/proc/self/exe", path.data(), path.size() - 1) > 0 ? path.data() : "";
}

std::string_view content_of_file(const char* path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  const off_t size = lseek(descriptor, 0, SEEK_END);
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  return bytes == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(bytes), size);
}

// Empty if the file is too short for it.
template <class Entry>
std::span<const Entry> table_in(std::string_view file, std::size_t offset, std::size_t count) {
  if (offset > file.size() || count > (file.size() - offset) / sizeof(Entry)) return {};
  return {reinterpret_cast<const Entry*>(file.data() + offset), count};
}

std::string_view function_in(std::string_view file, std::uintptr_t offset) {
  const auto header = table_in<ElfW(Ehdr)>(file, 0, 1);
  if (header.empty()) return {};
  const auto sections = table_in<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum);
  for (const auto& section : sections) {
    if ((section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) || section.sh_link >= sections.size())
      continue;
    for (const auto& symbol : table_in<ElfW(Sym)>(file, section.sh_offset, section.sh_size / sizeof(ElfW(Sym)))) {
      const std::size_t name = sections[section.sh_link].sh_offset + symbol.st_name;
      const bool holds = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && offset - symbol.st_value < symbol.st_size;
      if (holds && name < file.size()) return file.substr(name, file.find('\0', name) - name);
    }
  }
  return {};
}

}  // namespace

CodePlace place_of(std::uintptr_t address) {
  LoadedFile file{address};
  if (dl_iterate_phdr(note_if_holder, &file) == 0) return {};
  if (file.path == nullptr || *file.path == '\0') file.path = own_program();
  const std::string_view path = file.path;
  const std::uintptr_t offset = address - file.base;
  return {path.substr(path.rfind('/') + 1), offset, function_in(content_of_file(file.path), offset)};
}

}  // namespace pqtrial::adapter
