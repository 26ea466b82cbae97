// Runs programs in a child process, so that a driver's crash or hang is one failure among others. The parent
// never loads a driver.
#pragma once

#include "check/run/failure.hpp"
#include "selection.hpp"

#include <sys/types.h>

#include <atomic>
#include <chrono>

namespace checker {

using seconds = std::chrono::duration<double>;

class worker {
 public:
  // Throws if the device cannot be found or queried.
  worker(device_choice choice, bool shows_output);
  worker(const worker&) = delete;
  ~worker();

  // The program's behaviour must be defined. A new process follows a crash or a hang.
  std::optional<failure> run(const program& given, seconds patience);
  std::optional<failure> run_afresh(const program& given, seconds patience);

  // Whether an earlier failure may have damaged this process.
  [[nodiscard]] bool is_tainted() const { return tainted_; }
  [[nodiscard]] const device_facts& device() const { return greeting_.device; }
  [[nodiscard]] device_position position() const { return greeting_.position; }

 private:
  struct greeting {
    device_facts device;
    device_position position;
    std::array<char, 256> problem = {};
  };

  void start();
  int stop();  // returns the status of waitpid
  // An exception that escapes the driver ends the child, as it would end a C program.
  [[noreturn]] void serve(int socket) const noexcept;

  device_choice choice_;
  bool shows_output_;
  std::atomic<std::size_t>* progress_;  // in memory that both processes share
  greeting greeting_;
  pid_t child_ = 0;
  int socket_ = -1;
  bool fresh_ = true, tainted_ = false;
};

}  // namespace checker
