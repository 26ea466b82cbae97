// The adapter's optional members. One that has a hook's name but cannot be called as that hook is a compile
// error, since ignoring it would silently turn rules off.
#pragma once

#include <cltx/entry/adapter.hpp>
#include <cltx/entry/command_lists.hpp>

#include <boost/mp11/bind.hpp>

#include <concepts>
#include <type_traits>

CLTX_BEGIN_NAMESPACE

// The allocation that holds a pointer.
template <class A>
concept finds_svm = requires(A& adapter, const queue_facts& queue, const void* pointer) {
  { adapter.find_svm(queue, pointer) } -> std::convertible_to<allocation_facts>;
};

// The runtime's own rules, applied after cltx's to enqueued and recorded commands alike. It may take only
// some of the commands.
template <class A, class Command>
concept checks = requires(A& adapter, const queue_facts& queue, const Command& command) {
  { adapter.check(queue, command) } -> verdict;
};

template <class T>
concept verdict_or_nothing = verdict<T> || std::is_void_v<T>;

// Called first of all, with handles that have not been checked. A verdict other than success ends the call.
template <class A, class Envelope>
concept hears_entries = requires(A& adapter, const Envelope& envelope) {
  { adapter.on_entry(envelope) } -> verdict_or_nothing;
};

// The guarded_map_table of a valid memory object, by reference. The shims then apply the two map rules.
template <class A>
concept keeps_maps = requires(A& adapter, memory_handle<A> memory) {
  requires std::is_lvalue_reference_v<decltype(adapter.map_table_of(memory))>;
  adapter.map_table_of(memory).mutex.lock();
  adapter.map_table_of(memory).table;
};

namespace detail {

struct hook_names {
  int find_svm, check, on_entry, map_table_of;
};

// A name is ambiguous here if the adapter has it too, whether as a template, as overloads or privately.
template <class A>
struct with_hook_names : A, hook_names {};

// Stands for any argument, such as a command of the runtime's own, which is in no list.
struct anything {
  template <class T>
  operator const T&() const;
};

// A final class cannot be derived from, so there the member is tried as a function instead.
#define CLTX_DEFINE_HAS(hook)                                                                \
  template <class A>                                                                         \
  consteval bool has_##hook() {                                                              \
    if constexpr (std::is_final_v<A>)                                                        \
      return requires { &A::hook; } || requires(A& adapter) { adapter.hook(anything{}); } || \
             requires(A& adapter) { adapter.hook(anything{}, anything{}); };                 \
    else                                                                                     \
      return !requires { &with_hook_names<A>::hook; };                                       \
  }

CLTX_DEFINE_HAS(find_svm)
CLTX_DEFINE_HAS(check)
CLTX_DEFINE_HAS(on_entry)
CLTX_DEFINE_HAS(map_table_of)

#undef CLTX_DEFINE_HAS

template <class A, class Command>
using checks_one = boost::mp11::mp_bool<checks<A, Command>>;

// Whether `check`, which does not take this command as a hook must, was meant for other commands.
template <class A, class Command>
consteval bool checks_only_others() {
  constexpr bool near_miss =
      requires(A& adapter, queue_facts& queue, Command& command) { adapter.check(queue, command); };
  using commands = boost::mp11::mp_push_back<all_commands<handles_of<A>>, anything>;
  using is_checked = boost::mp11::mp_bind_front<checks_one, A>;
  return !near_miss && boost::mp11::mp_any_of_q<commands, is_checked>::value;
}

}  // namespace detail

CLTX_END_NAMESPACE
