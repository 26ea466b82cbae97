#include "svm.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <span>

namespace simulator {
namespace {

// From each range's end to its start. No two ranges touch.
using range_set = std::map<std::uint64_t, std::uint64_t>;

auto& granted = *new std::array<range_set, gpu_count>;

void add_range(range_set& ranges, std::uint64_t start, std::uint64_t end) {
  auto next = ranges.lower_bound(start);
  while (next != ranges.end() && next->second <= end) {
    start = std::min(start, next->second);
    end = std::max(end, next->first);
    next = ranges.erase(next);
  }
  ranges[end] = start;
}

bool grants_access(const kfd_ioctl_svm_attribute& attribute) {
  return attribute.type == KFD_IOCTL_SVM_ATTR_ACCESS || attribute.type == KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE;
}

}  // namespace

error set_svm_attributes(const kfd_ioctl_svm_args& arguments) {
  if (!control().machine.svm) return EPERM;
  if (arguments.op != KFD_IOCTL_SVM_OP_SET_ATTR) return EINVAL;
  const std::uint64_t start = arguments.start_addr, size = arguments.size;
  // Any memory will do, even read-only, but not a hole.
  if (madvise(reinterpret_cast<void*>(start), size, MADV_NORMAL) != 0) return EFAULT;

  const std::span attributes{&arguments.attrs[0], arguments.nattr};
  if (std::ranges::none_of(attributes, grants_access)) return success;
  if (control().fail_pins.strikes()) return ENOMEM;
  ++control().pin_calls;
  for (const kfd_ioctl_svm_attribute& attribute : attributes)
    if (grants_access(attribute))
      add_range(granted.at(index_of(gpu_id{attribute.value})), start, start + size);
  return success;
}

bool svm_grants(gpu_id gpu, std::uint64_t address, std::uint64_t size) {
  const range_set& ranges = granted.at(index_of(gpu));
  const auto found = ranges.upper_bound(address);
  return found != ranges.end() && found->second <= address && size <= found->first - address;
}

}  // namespace simulator
