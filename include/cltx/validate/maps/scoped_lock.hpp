// std::lock_guard, without the time that <mutex> takes to compile.
#pragma once

#include <cltx/version.h>

CLTX_BEGIN_NAMESPACE
namespace detail {

template <class Mutex>
class scoped_lock {
 public:
  explicit scoped_lock(Mutex& mutex) : mutex_{mutex} { mutex_.lock(); }
  scoped_lock(const scoped_lock&) = delete;
  scoped_lock& operator=(const scoped_lock&) = delete;
  ~scoped_lock() { mutex_.unlock(); }

 private:
  Mutex& mutex_;
};

}  // namespace detail
CLTX_END_NAMESPACE
