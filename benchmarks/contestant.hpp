// A runtime in a process of its own, so that its threads, libraries and crashes cannot affect another.
#pragma once

#include "fairness.hpp"
#include "run.hpp"
#include "summary.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace bench {

struct runtime_choice {
  std::string icd;    // for OCL_ICD_VENDORS
  std::string layer;  // for OPENCL_LAYERS
  cl_device_type device = CL_DEVICE_TYPE_ALL;
  int cpu = 0;  // where each of its turns starts
};

class contestant {
 public:
  struct task {
    std::size_t entry = 0;
    bool limit = false;  // the entry's limit, not its work
    run_options options = {};
  };

  struct reply {
    double microseconds = 0;
    char text[200] = {};  // why there is no time; empty if there is
  };

  // Forks, so this process must not have called OpenCL.
  contestant(const runtime_choice& choice, const std::vector<race_entry>& entries) : icd{choice.icd} {
    int ends[2];
    std::fflush(stdout);
    child_ = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 ? fork() : -1;
    if (child_ < 0) throw std::runtime_error{"cannot start a process"};
    socket_ = ends[child_ == 0 ? 0 : 1];
    close(ends[child_ == 0 ? 1 : 0]);
    if (child_ == 0) serve(choice, entries);
    const auto hello = receive<greeting>();
    name = hello.text;
    usable = hello.usable;
    has_compiler = hello.has_compiler;
  }
  contestant(const contestant&) = delete;
  ~contestant() {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
    close(socket_);
  }

  // Checks the bytes, and gets the time of the very first command.
  [[nodiscard]] reply set_up(task what) const { return ask({what, step::set_up}); }

  // Gets the median of as many samples as `length` holds.
  [[nodiscard]] reply take_turn(std::chrono::microseconds warm_up, std::chrono::microseconds length) const {
    return ask({{}, step::take_turn, warm_up, length});
  }

  std::string icd;
  std::string name;  // or why it is not usable
  bool usable = false, has_compiler = false;

 private:
  enum class step { set_up, take_turn };

  struct request {
    task what;  // to set up
    step next = step::set_up;
    std::chrono::microseconds warm_up = {}, length = {};
  };

  struct greeting {
    bool usable = false, has_compiler = false;
    char text[200] = {};
  };

  template <class Message>
  static Message with_text(Message message, const std::string& text) {
    text.copy(message.text, sizeof message.text - 1);
    return message;
  }

  void post(const auto& message) const { send(socket_, &message, sizeof message, MSG_NOSIGNAL); }

  template <class Message>
  [[nodiscard]] Message receive() const {
    Message got;
    return recv(socket_, &got, sizeof got, 0) == sizeof got ? got : with_text(Message{}, "the process died");
  }

  [[nodiscard]] reply ask(const request& question) const {
    post(question);
    return receive<reply>();
  }

  // ---- In the child

  [[noreturn]] void serve(const runtime_choice& choice, const std::vector<race_entry>& entries) const {
    setenv("OCL_ICD_VENDORS", choice.icd.c_str(), 1);
    setenv("RUSTICL_ENABLE", "llvmpipe", 0);
    unsetenv("OPENCL_LAYERS");  // or an exported layer would be on both sides
    if (!choice.layer.empty()) setenv("OPENCL_LAYERS", choice.layer.c_str(), 1);
    move_to_cpu(choice.cpu);
    try {
      const std::vector<cl_device_id> found = client::find_devices(choice.device);
      if (found.empty()) throw std::runtime_error{"no such device"};
      if (!choice.layer.empty() && !is_under_layer(found.front()))
        throw std::runtime_error{"the layer did not load; the loader must support layers"};
      const client::device device{found.front()};
      const bool compiles =
          client::info<cl_bool>(clGetDeviceInfo, device.id, CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE;
      post(with_text(greeting{.usable = true, .has_compiler = compiles},
                     fmt::format("{}{}, {}, {}", choice.layer.empty() ? "" : "the layer over ",
                                 client::text_info(clGetPlatformInfo, device.platform(), CL_PLATFORM_NAME),
                                 client::text_info(clGetDeviceInfo, device.id, CL_DRIVER_VERSION),
                                 client::text_info(clGetDeviceInfo, device.id, CL_DEVICE_NAME))));
      answer_requests(device, choice, entries);
    } catch (const std::exception& problem) {
      post(with_text(greeting{}, problem.what()));
    }
    _exit(0);
  }

  // The layer answers a bad call with the ID of its rule.
  static bool is_under_layer(cl_device_id id) {
    const auto remember = [](const char* sentence, const void*, std::size_t, void* said) {
      static_cast<std::string*>(said)->append(sentence);
    };
    std::string said;
    const client::device device{id, 0, remember, &said};
    clEnqueueCopyBuffer(device.queue.get(), nullptr, nullptr, 0, 0, 1, 0, nullptr, nullptr);
    return said.contains("[memory.invalid]");
  }

  void answer_requests(const client::device& device, const runtime_choice& choice,
                       const std::vector<race_entry>& entries) const {
    using namespace std::chrono_literals;
    std::unique_ptr<run> current;
    for (request asked; recv(socket_, &asked, sizeof asked, 0) > 0;) {
      move_to_cpu(choice.cpu);
      reply answer;
      try {
        if (asked.next == step::set_up) {
          const race_entry& entry = entries[asked.what.entry];
          current.reset();
          current = (asked.what.limit ? entry.limit : entry.work)(device, asked.what.options);
          answer.microseconds = first_command(*current, choice);
        } else {
          answer.microseconds = one_turn(*current, asked);
        }
      } catch (const std::exception& problem) {
        answer = with_text(reply{}, problem.what());
      }
      await_calm(0ms, 30ms);  // a pool that still spins would slow the next contestant
      post(answer);
    }
  }

  static double first_command(run& current, const runtime_choice& choice) {
    using namespace std::chrono_literals;
    const double time = current.first_command();
    // The layer leaves a command to the driver while it builds its kernels, so they are what must be checked.
    // It begins to build those for batches only once the others have taken a command.
    const int checks = choice.layer.empty() ? 1 : 2;
    for (int check = 0; check < checks; ++check) {
      if (!choice.layer.empty()) await_calm(30ms, 10s);
      if (!current.verify()) throw std::runtime_error{"wrong bytes"};
    }
    return time;
  }

  static double one_turn(run& current, const request& asked) {
    // Wakes the runtime's threads, and takes the cache and the GPU back from the previous contestant.
    sample_for(current, asked.warm_up);
    return median(sample_for(current, asked.length));
  }

  // At least once.
  static std::vector<double> sample_for(run& current, std::chrono::microseconds length) {
    std::vector<double> samples;
    const auto end = std::chrono::steady_clock::now() + length;
    do samples.push_back(current.sample());
    while (std::chrono::steady_clock::now() < end);
    return samples;
  }

  pid_t child_ = 0;
  int socket_ = -1;
};

}  // namespace bench
