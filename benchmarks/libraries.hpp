// Finds cltx's shared libraries from the running program, in a build tree or an installed copy.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace bench {

// Those whose file names start with `prefix`, in the order of their names.
inline std::vector<std::string> own_libraries(const std::string& prefix) {
  const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::vector<std::string> found;
  std::error_code no_folder;
  for (const char* folder : {CLTX_BIN_TO_LIB, "../lib"}) {
    for (const auto& entry : std::filesystem::directory_iterator{programs / folder, no_folder})
      if (entry.path().filename().string().starts_with(prefix))
        found.push_back(entry.path().lexically_normal());
    if (!found.empty()) break;
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace bench
