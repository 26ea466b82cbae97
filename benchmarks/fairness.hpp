// What gives each contestant's turn the same conditions.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

namespace bench {

// Puts the calling thread on a CPU without pinning it, since the threads that it starts would inherit a pin.
inline void move_to_cpu(int cpu) {
  cpu_set_t allowed, only;
  if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  CPU_ZERO(&only);
  CPU_SET(static_cast<std::size_t>(cpu), &only);
  sched_setaffinity(0, sizeof only, &only);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

// Whether another thread of this process is running, or waiting for the disk.
inline bool others_are_busy() {
  const std::string self = std::to_string(gettid());
  std::error_code no_folder;
  for (const auto& thread : std::filesystem::directory_iterator{"/proc/self/task", no_folder}) {
    if (thread.path().filename() == self) continue;
    std::string line;  // number (name) state ...
    std::getline(std::ifstream{thread.path() / "stat"}, line);
    const std::size_t name_end = line.rfind(") ");
    if (name_end != std::string::npos && (line[name_end + 2] == 'R' || line[name_end + 2] == 'D'))
      return true;
  }
  return false;
}

// Returns once the other threads have been idle for `calm`, or after `patience`.
inline void await_calm(std::chrono::milliseconds calm, std::chrono::milliseconds patience) {
  using clock = std::chrono::steady_clock;
  const clock::time_point start = clock::now();
  for (clock::time_point last_busy = start; clock::now() < start + patience;) {
    if (others_are_busy())
      last_busy = clock::now();
    else if (clock::now() >= last_busy + calm)
      return;
    std::this_thread::sleep_for(std::chrono::microseconds{200});
  }
}

}  // namespace bench
