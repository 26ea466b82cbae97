// What the command kinds have in common. Each kind resolves its handles, validates, and submits once.
#pragma once

#include <cltx/command/commands.hpp>
#include <cltx/entry/export.hpp>
#include <cltx/entry/shim.hpp>

#include <type_traits>

CLTX_BEGIN_NAMESPACE
namespace detail {

template <direction Way>
using host_pointer = std::conditional_t<Way == direction::read, void*, const void*>;

// The copy that reads `object` into `other`, or writes it from there.
template <direction Way>
constexpr auto directed_copy(cl_command_type read, cl_command_type write, const auto& object,
                             const auto& other, byte_region region) {
  if constexpr (Way == direction::read)
    return copy_command{read, object, other, region};
  else
    return copy_command{write, other, object, region};
}

template <class Side>
constexpr copy_command<Side, Side> buffer_copy(const Side& source, const Side& destination,
                                               std::size_t size) {
  return {CL_COMMAND_COPY_BUFFER, source, destination, {size}};
}

}  // namespace detail
CLTX_END_NAMESPACE
