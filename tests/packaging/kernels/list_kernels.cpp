// Prints the GPU of each embedded code object, as its metadata names it.
#include <my_kernels.hpp>

#include <cstdio>
#include <string_view>

int main() {
  constexpr std::string_view before_gpu = "amdgcn-amd-amdhsa--";
  for (const std::span<const std::byte> object : my_kernels()) {
    const std::string_view bytes{reinterpret_cast<const char*>(object.data()), object.size()};
    if (!bytes.starts_with("\177ELF") || bytes.find("copy_shifted.kd") == std::string_view::npos) return 1;
    const std::string_view rest = bytes.substr(bytes.find(before_gpu) + before_gpu.size());
    std::printf("%.*s ", static_cast<int>(rest.find_first_not_of("0123456789abcdefgx")), rest.data());
  }
  std::puts("end");
}
