// Calls a transfer function, of any signature, with its arguments as a list of words.
#pragma once

#include "check/model/commands.hpp"

#include <cstdint>
#include <type_traits>

namespace checker {

struct word {
  template <class T>
  word(T* pointer) : value{reinterpret_cast<std::uintptr_t>(pointer)} {}
  word(std::nullptr_t) {}
  word(std::uint64_t number) : value{number} {}

  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_pointer_v<T>)
      return reinterpret_cast<T>(static_cast<std::uintptr_t>(value));
    else
      return static_cast<T>(value);
  }

  std::uint64_t value = 0;
};

using words = std::vector<word>;

// Through the loader. A map returns its pointer, and any other function its code.
word invoke(command function, const words& arguments);

// An extension's counterpart of a function, at `address`.
cl_int invoke_recording(command function, void* address, const words& arguments);
cl_int invoke_peer_to_peer(void* address, const words& arguments);

}  // namespace checker
