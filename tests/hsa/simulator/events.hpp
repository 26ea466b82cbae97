// The events on which the runtime's threads sleep.
#pragma once

#include "driver.hpp"

namespace simulator {

error create_event(kfd_ioctl_create_event_args& arguments);
error destroy_event(const kfd_ioctl_destroy_event_args& arguments);
error reset_event(const kfd_ioctl_reset_event_args& arguments);
error raise_event(std::uint32_t id);

// Lets go of the driver's lock while it sleeps.
error wait_for_events(kfd_ioctl_wait_events_args& arguments, std::unique_lock<std::mutex>& lock);

}  // namespace simulator
