// Names a kernel from the image that the runtime has uploaded, which begins with its ELF header.
#include "dispatch.hpp"
#include "memory.hpp"

#include <elf.h>

#include <cstring>
#include <span>

namespace simulator {
namespace {

// Several images may share one allocation, each from the start of a page.
const std::byte* image_around(const reached& inside) {
  for (std::uint64_t back = inside.offset % page_size; back <= inside.offset; back += page_size)
    if (std::memcmp(inside.bytes - back, ELFMAG, SELFMAG) == 0) return inside.bytes - back;
  return nullptr;
}

template <class T>
const T* part_of(const std::byte* image, std::uint64_t offset) {
  return reinterpret_cast<const T*>(image + offset);
}

std::uint64_t dynamic_entry(const std::byte* image, Elf64_Sxword tag) {
  const auto& header = *part_of<Elf64_Ehdr>(image, 0);
  for (const Elf64_Phdr& segment : std::span{part_of<Elf64_Phdr>(image, header.e_phoff), header.e_phnum}) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const auto* entry = part_of<Elf64_Dyn>(image, segment.p_vaddr); entry->d_tag != DT_NULL; ++entry)
      if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  fault("a code object lacks this dynamic entry", static_cast<std::uint64_t>(tag));
}

}  // namespace

std::string_view kernel_name(gpu_id gpu, std::uint64_t kernel_object) {
  constexpr std::string_view suffix = ".kd";
  const reached descriptor = reach(gpu, kernel_object, sizeof(kernel_descriptor));
  const std::byte* const image = image_around(descriptor);
  if (image == nullptr) fault("a kernel object is in no frozen code object", kernel_object);
  if (descriptor.owner != gpu) fault("a kernel was loaded for another GPU", kernel_object);

  // The hash table's second word counts the symbols.
  const std::size_t count = part_of<Elf64_Word>(image, dynamic_entry(image, DT_HASH))[1];
  const char* const names = part_of<char>(image, dynamic_entry(image, DT_STRTAB));
  for (const Elf64_Sym& symbol :
       std::span{part_of<Elf64_Sym>(image, dynamic_entry(image, DT_SYMTAB)), count}) {
    const std::string_view name = names + symbol.st_name;
    if (image + symbol.st_value == descriptor.bytes && name.ends_with(suffix))
      return name.substr(0, name.size() - suffix.size());
  }
  fault("a kernel object is no kernel's descriptor", kernel_object);
}

}  // namespace simulator
