#include "device_file.hpp"

#include "driver.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <utility>

namespace simulator {
namespace {

constexpr off_t file_size = off_t{1} << 50;
constexpr std::uint64_t doorbell_bytes = 2 * page_size;  // as the thunk maps them
std::uint64_t first_unused = doorbell_bytes;

int the_file() {
  static const int file = [] {
    const int made = memfd_create("simulated-kfd", MFD_CLOEXEC);
    if (made < 0 || ftruncate(made, file_size) != 0)
      fault("no file for the device", static_cast<unsigned>(errno));
    return made;
  }();
  return file;
}

std::optional<std::pair<dev_t, ino_t>> identity_of(int file) {
  struct stat status{};
  if (fstat(file, &status) != 0) return std::nullopt;
  return std::pair{status.st_dev, status.st_ino};
}

std::byte* view_of(std::uint64_t offset, std::uint64_t size) {
  void* const view =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, the_file(), static_cast<off_t>(offset));
  if (view == MAP_FAILED) fault("no address space for an allocation of this size", size);
  return static_cast<std::byte*>(view);
}

}  // namespace

int open_device() { return fcntl(the_file(), F_DUPFD_CLOEXEC, 0); }

bool is_device(int file) {
  static const auto ours = identity_of(the_file());
  return identity_of(file) == ours;
}

std::byte* doorbell_page() {
  static std::byte* const page = view_of(0, doorbell_bytes);
  return page;
}

file_extent::file_extent(std::uint64_t size)
    : offset_{first_unused}, size_{size}, bytes_{view_of(offset_, size)} {
  first_unused += (size + page_size - 1) / page_size * page_size;
}

file_extent::~file_extent() {
  madvise(bytes_, size_, MADV_REMOVE);
  munmap(bytes_, size_);
}

}  // namespace simulator
