// The tree in sysfs that describes the machine.
#pragma once

#include <string>
#include <string_view>

namespace simulator {

inline constexpr std::string_view topology_root = "/sys/devices/virtual/kfd/kfd/topology/";

// The text of a file below that root, or null if there is none.
std::string* topology_file(std::string_view path);

}  // namespace simulator
