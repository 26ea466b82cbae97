// The calls through which the thunk reaches the driver. Those for any other file go on to the C library.
#include "device_file.hpp"
#include "driver.hpp"
#include "topology.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/ioctl.h>

#include <cstdarg>

namespace {

template <auto function>
auto original(const char* name) {
  static const auto found = reinterpret_cast<decltype(function)>(dlsym(RTLD_NEXT, name));
  return found;
}

}  // namespace

#pragma GCC visibility push(default)

int open(const char* path, int flags, ...) {
  const std::string_view name = path;
  if (name == "/dev/kfd" || name.starts_with("/dev/dri/renderD")) return simulator::open_device();

  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  std::va_list rest;
  va_start(rest, flags);
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return original<&open>("open")(path, flags, mode);
}

int ioctl(int file, unsigned long request, ...) noexcept {
  std::va_list rest;
  va_start(rest, request);
  void* const arguments = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE || !simulator::is_device(file))
    return original<&ioctl>("ioctl")(file, request, arguments);

  const simulator::error result = simulator::serve(request, arguments);
  if (result == simulator::success) return 0;
  errno = result;
  return -1;
}

FILE* fopen(const char* path, const char* mode) {
  const std::string_view name = path;
  if (!name.starts_with(simulator::topology_root)) return original<&fopen>("fopen")(path, mode);
  if (std::string* text = simulator::topology_file(name.substr(simulator::topology_root.size())))
    return fmemopen(text->data(), text->size(), "r");
  errno = ENOENT;
  return nullptr;
}

// The thunk lists only the nodes, to count them. The build makes a directory with that many entries.
DIR* opendir(const char* path) {
  const bool lists_nodes = std::string_view{path}.starts_with(simulator::topology_root);
  return original<&opendir>("opendir")(lists_nodes ? SIMULATOR_NODES_DIRECTORY : path);
}

#pragma GCC visibility pop
