// The shim generators. Each makes a function with the exact OpenCL signature from a command kind: a struct
// whose `run` takes the call in progress and then the command's own arguments. The envelope's arguments are
// added around those.
#pragma once

#include <cltx/entry/call.hpp>

#include <boost/mp11/list.hpp>

#include <cstddef>
#include <initializer_list>
#include <string_view>

CLTX_BEGIN_NAMESPACE
namespace detail {

template <std::size_t Size>
struct function_name {
  char text[Size] = {};

  constexpr function_name(const char (&name)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) text[i] = name[i];
  }
};

template <class Call, class... Arguments>
boost::mp11::mp_list<Arguments...> arguments_of(violation (*)(Call&, Arguments...));

template <class Kind, class Call>
using own_arguments = decltype(arguments_of(&Kind::template run<Call>));

template <class Kind, class Adapter>
CLTX_INLINE inline cl_int enqueue(Adapter& adapter, submission<handles_of<Adapter>>&& envelope, cl_uint count,
                                  const event_handle<Adapter>* wait_list, mapping& mapped, auto... own) {
  if (const cl_int code = announce(adapter, envelope); code != CL_SUCCESS) return code;
  const queue_facts& facts = enqueue_call<Adapter>::describe(adapter, envelope.queue);
  if (!check::is_plainly_usable(facts)) [[unlikely]] {
    if (const cl_int code = admit_queue(adapter, envelope, facts); code != CL_SUCCESS) return code;
  }
  enqueue_call<Adapter> call{{adapter, facts, envelope}, count, wait_list};
  const cl_int code = conclude(adapter, envelope, Kind::run(call, own...));
  mapped = call.mapped;
  return code;
}

}  // namespace detail

// A shim converts to its function pointer, and so can also be called. That function default-constructs the
// adapter; `with` takes one that has state.

template <class Adapter, detail::function_name Name, class Kind,
          class = detail::own_arguments<Kind, detail::enqueue_call<Adapter>>>
struct enqueue_shim;

template <class Adapter, detail::function_name Name, class Kind, class... Own>
struct enqueue_shim<Adapter, Name, Kind, boost::mp11::mp_list<Own...>> {
  static constexpr const char* name = Name.text;
  using queue = queue_handle<Adapter>;
  using event = event_handle<Adapter>;

  CLTX_INLINE static cl_int with(Adapter& adapter, queue command_queue, Own... own, cl_uint count,
                                 const event* wait_list, event* out) {
    mapping unused;
    return detail::enqueue<Kind>(adapter, {name, command_queue, {}, out}, count, wait_list, unused, own...);
  }

  static cl_int CL_API_CALL function(queue command_queue, Own... own, cl_uint count, const event* wait_list,
                                     event* out) {
    // Not by way of `with`: each level of inlining makes the compiler copy the whole command.
    Adapter adapter{};
    mapping unused;
    return detail::enqueue<Kind>(adapter, {name, command_queue, {}, out}, count, wait_list, unused, own...);
  }

  using pointer = decltype(&function);
  constexpr operator pointer() const { return function; }
};

template <class Adapter, detail::function_name Name, class Kind,
          class = detail::own_arguments<Kind, detail::enqueue_call<Adapter>>>
struct map_shim;

template <class Adapter, detail::function_name Name, class Kind, class... Own>
struct map_shim<Adapter, Name, Kind, boost::mp11::mp_list<Own...>> {
  static constexpr const char* name = Name.text;
  using queue = queue_handle<Adapter>;
  using event = event_handle<Adapter>;

  static void* with(Adapter& adapter, queue command_queue, Own... own, cl_uint count, const event* wait_list,
                    event* out, cl_int* errcode_ret) {
    mapping mapped;
    const cl_int code =
        detail::enqueue<Kind>(adapter, {name, command_queue, {}, out}, count, wait_list, mapped, own...);
    if (errcode_ret != nullptr) *errcode_ret = code;
    return code == CL_SUCCESS ? mapped.pointer : nullptr;
  }

  static void* CL_API_CALL function(queue command_queue, Own... own, cl_uint count, const event* wait_list,
                                    event* out, cl_int* errcode_ret) {
    Adapter adapter{};
    return with(adapter, command_queue, own..., count, wait_list, out, errcode_ret);
  }

  using pointer = decltype(&function);
  constexpr operator pointer() const { return function; }
};

// cl_khr_command_buffer gained a `properties` argument in 0.9.5. The shim converts to either signature, so
// the same line compiles against old and current headers.
template <class Adapter, detail::function_name Name, class Kind,
          class = detail::own_arguments<Kind, detail::record_call<Adapter>>>
struct record_shim;

template <class Adapter, detail::function_name Name, class Kind, class... Own>
struct record_shim<Adapter, Name, Kind, boost::mp11::mp_list<Own...>> {
  static constexpr const char* name = Name.text;
  using target = command_buffer_handle<Adapter>;
  using queue = queue_handle<Adapter>;

  static cl_int with(Adapter& adapter, target command_buffer, queue command_queue, const cl_ulong* properties,
                     Own... own, cl_uint count, const cl_uint* wait_list, cl_uint* out,
                     _cl_mutable_command_khr** mutable_handle) {
    recording<handles_of<Adapter>> envelope{name, command_buffer, command_queue, {}, out};
    if (const cl_int code = detail::announce(adapter, envelope); code != CL_SUCCESS) return code;
    const command_buffer_facts facts =
        detail::record_call<Adapter>::describe(adapter, command_buffer, command_queue);
    const bool queue_given = command_queue != queue{};
    if (!check::is_plain_recording(facts, queue_given, properties, mutable_handle)) [[unlikely]] {
      const cl_int code =
          detail::admit_recording(adapter, envelope, facts, queue_given, properties, mutable_handle);
      if (code != CL_SUCCESS) return code;
    }
    detail::record_call<Adapter> call{{adapter, facts.queue, envelope}, facts, count, wait_list};
    return detail::conclude(adapter, envelope, Kind::run(call, own...));
  }

  static cl_int CL_API_CALL function(target command_buffer, queue command_queue, const cl_ulong* properties,
                                     Own... own, cl_uint count, const cl_uint* wait_list, cl_uint* out,
                                     _cl_mutable_command_khr** mutable_handle) {
    Adapter adapter{};
    return with(adapter, command_buffer, command_queue, properties, own..., count, wait_list, out,
                mutable_handle);
  }

  static cl_int CL_API_CALL function_without_properties(target command_buffer, queue command_queue,
                                                        Own... own, cl_uint count, const cl_uint* wait_list,
                                                        cl_uint* out,
                                                        _cl_mutable_command_khr** mutable_handle) {
    return function(command_buffer, command_queue, nullptr, own..., count, wait_list, out, mutable_handle);
  }

  using pointer = decltype(&function);
  using pointer_without_properties = decltype(&function_without_properties);
  constexpr operator pointer() const { return function; }
  constexpr operator pointer_without_properties() const { return function_without_properties; }
};

// install_buffer_shims and its kin call visit(slot, shim) for each of their commands. This is the default.
struct assign_shim {
  constexpr void operator()(auto& slot, auto shim) const { slot = shim; }
};

// For clGetExtensionFunctionAddressForPlatform: the first of `shims` whose OpenCL name is `name`, or null.
// Recording shims give the signature of cl_khr_command_buffer 0.9.5 and later.
void* find_shim(std::string_view name, auto... shims) {
  struct entry {
    const char* name;
    void* function;
  };
  for (const entry& each : {entry{shims.name, reinterpret_cast<void*>(shims.function)}...})
    if (name == each.name) return each.function;
  return nullptr;
}

CLTX_END_NAMESPACE
