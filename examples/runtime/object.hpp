// What every handle of this runtime shares: the loader's dispatch pointer, a kind and a reference count.
#pragma once

#include <cltx/facts.hpp>
#include <cltx/info.hpp>

#include <CL/cl_icd.h>
#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <atomic>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace icd {

extern const cl_icd_dispatch dispatch_table;

enum class kind { platform, device, context, queue, memory, event, program, command_buffer };

template <class T>
using ref = boost::intrusive_ptr<T>;

struct object_header {
  const cl_icd_dispatch* dispatch;  // first, as the loader requires
  kind tag;
};

// `InvalidCode` is the error for a handle that is not of this kind.
template <class Derived, kind Kind, cl_int InvalidCode>
struct object : object_header {
  static constexpr kind own_kind = Kind;
  static constexpr cl_int invalid_code = InvalidCode;

  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): some kinds are aggregates
  object() : object_header{&dispatch_table, Kind} {}

  std::atomic<cl_uint> references = 0;

  friend void intrusive_ptr_add_ref(Derived* self) {
    self->references.fetch_add(1, std::memory_order_relaxed);
  }
  friend void intrusive_ptr_release(Derived* self) {
    if (self->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete self;
  }
};

// False for null, for another vendor's handle and for one of another kind.
template <class T>
bool is_valid(const T* handle) {
  const auto* header = reinterpret_cast<const object_header*>(handle);
  return header != nullptr && header->dispatch == &dispatch_table && header->tag == T::own_kind;
}

// How the functions around the transfers refuse a call; api.hpp turns it into their return value.
struct error {
  cl_int code;
};

inline void require(bool holds, cl_int code) {
  if (!holds) throw error{code};
}

inline void check(cl_int code) { require(code == CL_SUCCESS, code); }

template <class T>
T& checked(T* handle) {
  require(is_valid(handle), T::invalid_code);
  return *handle;
}

template <class T>
cl_int retain(T* handle) {
  intrusive_ptr_add_ref(&checked(handle));
  return CL_SUCCESS;
}

template <class T>
cl_int release(T* handle) {
  intrusive_ptr_release(&checked(handle));
  return CL_SUCCESS;
}

// Copies a list of names and values with its terminator, after showing each pair to `accept`.
template <class Property>
std::vector<Property> read_properties(const Property* list, cl_int repeated_code, auto accept) {
  std::vector<Property> copy;
  if (list == nullptr) return copy;
  for (; *list != 0; list += 2) {
    for (std::size_t i = 0; i < copy.size(); i += 2) require(copy[i] != list[0], repeated_code);
    accept(list[0], list[1]);
    copy.insert(copy.end(), list, list + 2);
  }
  copy.push_back(0);
  return copy;
}

// For the queries that fill an array of a given capacity and report the full count.
template <class T>
cl_int answer_list(const std::vector<T>& all, cl_uint capacity, T* out, cl_uint* count) {
  require(out == nullptr || capacity > 0, CL_INVALID_VALUE);
  for (std::size_t i = 0; out != nullptr && i < capacity && i < all.size(); ++i) out[i] = all[i];
  if (count != nullptr) *count = static_cast<cl_uint>(all.size());
  return CL_SUCCESS;
}

}  // namespace icd
