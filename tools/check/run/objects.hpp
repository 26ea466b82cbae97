// A program's objects, created on a device.
#pragma once

#include "session.hpp"

#include <cstdlib>

namespace checker {

inline constexpr std::size_t host_alignment = 4096;  // enough for any pixel, pattern or CL_MEM_USE_HOST_PTR

// Whether it is created with host memory that holds its contents; the script loads all others.
inline bool is_created_full(const object& made) {
  return made.is_memory() && !made.parent && made.levels == 1;
}
cl_mem_flags creation_flags(const object& made);

class live_objects {
 public:
  live_objects() = default;
  live_objects(const live_objects&) = delete;
  ~live_objects();

  // The runtime's code, if it refuses one.
  cl_int create(const program& whole, session& on);

  [[nodiscard]] cl_mem handle(object_id id) const { return objects_[id].handle; }
  // Of host memory or SVM, or what an object with CL_MEM_USE_HOST_PTR uses.
  [[nodiscard]] std::uint8_t* address(object_id id) const { return objects_[id].address; }
  void release(object_id id) { objects_[id].owner.reset(); }
  void forget_svm(object_id id) { objects_[id].svm_context = nullptr; }  // a command has freed it

 private:
  struct live {
    std::unique_ptr<void, decltype(&std::free)> host{nullptr, std::free};
    client::owned<cl_mem> owner;
    cl_mem handle = nullptr;
    std::uint8_t* address = nullptr;
    cl_context svm_context = nullptr;
  };

  cl_int create(object_id id, const object& wanted, session& on);

  std::vector<live> objects_;
};

}  // namespace checker
