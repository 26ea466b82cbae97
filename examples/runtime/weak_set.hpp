// Objects that are listed without being kept alive. Each removes itself in its destructor.
#pragma once

#include "object.hpp"

#include <mutex>
#include <set>
#include <vector>

namespace icd {

template <class T>
class weak_set {
 public:
  void add(T* member) {
    const std::lock_guard lock{mutex_};
    members_.insert(member);
  }

  void remove(T* member) {
    const std::lock_guard lock{mutex_};
    members_.erase(member);
  }

  // Those whose destruction has not begun.
  std::vector<ref<T>> living() {
    std::vector<ref<T>> found;
    const std::lock_guard lock{mutex_};
    found.reserve(members_.size());
    for (T* member : members_)
      if (retain_unless_dying(*member)) found.emplace_back(member, /*add_ref=*/false);
    return found;
  }

 private:
  static bool retain_unless_dying(T& member) {
    for (cl_uint count = member.references.load(); count != 0;)
      if (member.references.compare_exchange_weak(count, count + 1)) return true;
    return false;
  }

  std::mutex mutex_;
  std::set<T*> members_;
};

}  // namespace icd
