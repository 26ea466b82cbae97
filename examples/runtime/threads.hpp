// The runtime's threads. They start on first use, and sleep when idle.
#pragma once

#include <cltx/backend/cpu_completion.hpp>
#include <cltx/backend/thread_scheduler.hpp>

namespace icd {

// These two are null while there is no room for a thread.

// Runs the commands that could not run in their enqueue call.
cltx::thread_scheduler* workers();
// Runs the application's functions. They may block on its locks, which must not hold up a transfer.
cltx::thread_scheduler* callback_thread();

// Waits for a command, and meanwhile takes the jobs that no worker has woken up for yet. That spares a large
// transfer two hand-offs between threads.
void help_until(const cltx::cpu_completion& done);

}  // namespace icd
