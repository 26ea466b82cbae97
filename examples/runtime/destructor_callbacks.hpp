// The callbacks that contexts and memory objects run when they are destroyed, latest first.
#pragma once

#include "object.hpp"

#include <forward_list>
#include <mutex>

namespace icd {

template <class Handle>
class destructor_callbacks {
 public:
  using function = void(CL_CALLBACK*)(Handle, void*);

  void add(function callback, void* user_data) {
    require(callback != nullptr, CL_INVALID_VALUE);
    const std::lock_guard lock{mutex_};
    callbacks_.emplace_front(callback, user_data);
  }

  void run(Handle handle) const {
    for (const auto& [callback, user_data] : callbacks_) callback(handle, user_data);
  }

 private:
  std::mutex mutex_;
  std::forward_list<std::pair<function, void*>> callbacks_;
};

template <class Handle>
cl_int add_destructor_callback(Handle handle, typename destructor_callbacks<Handle>::function callback,
                               void* user_data) {
  checked(handle).on_destruction.add(callback, user_data);
  return CL_SUCCESS;
}

}  // namespace icd
