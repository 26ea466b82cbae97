// Every command type that the shims hand to an adapter, as Mp11 lists. A runtime that stores commands can
// write mp_rename<recordable_commands<>, std::variant>.
#pragma once

#include <cltx/command/commands.hpp>
#include <cltx/entry/adapter.hpp>

#include <boost/mp11/algorithm.hpp>

CLTX_BEGIN_NAMESPACE

namespace detail {

template <class Handles>
using sides = boost::mp11::mp_list<host_side, buffer_side<typename Handles::memory>,
                                   image_side<typename Handles::memory>>;

template <class Side>
using fill_of = fill_command<Side>;

// A copy between the host and a memory object, either way.
template <class Copy>
using is_read_or_write = boost::mp11::mp_bool<boost::mp11::mp_count<Copy, host_side>::value == 1>;

}  // namespace detail

template <class Handles = opencl_handles>
using copy_commands = boost::mp11::mp_product<copy_command, detail::sides<Handles>, detail::sides<Handles>>;

template <class Handles = opencl_handles>
using fill_commands = boost::mp11::mp_transform<detail::fill_of, detail::sides<Handles>>;

template <class Handles = opencl_handles>
using map_commands = boost::mp11::mp_transform<map_command, detail::sides<Handles>>;

// What `record` is given.
template <class Handles = opencl_handles>
using recordable_commands =
    boost::mp11::mp_append<boost::mp11::mp_remove_if<copy_commands<Handles>, detail::is_read_or_write>,
                           fill_commands<Handles>>;

template <class Handles = opencl_handles>
using all_commands = boost::mp11::mp_append<
    copy_commands<Handles>, fill_commands<Handles>, map_commands<Handles>,
    boost::mp11::mp_list<unmap_command<typename Handles::memory>, svm_unmap_command,
                         migrate_command<typename Handles::memory>, svm_migrate_command, usm_migrate_command,
                         usm_advise_command, svm_free_command<typename Handles::queue>>>;

CLTX_END_NAMESPACE
