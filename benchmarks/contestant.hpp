// A runtime in a process of its own, so that its threads, libraries and crashes cannot affect another.
#pragma once

#include "opencl_run.hpp"
#include "summary.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <optional>
#include <utility>

namespace bench {

struct runtime_choice {
  std::string icd;    // for OCL_ICD_VENDORS
  std::string layer;  // for OPENCL_LAYERS
  cl_device_type device = CL_DEVICE_TYPE_ALL;
  bool recorded = false;
};

class contestant {
 public:
  struct reply {
    double microseconds = 0;  // 0 if there is no result; `text` then says why
    char text[200] = {};
  };

  // Forks, so this process must not have called OpenCL.
  contestant(const runtime_choice& choice, const std::vector<workload>& workloads) {
    int ends[2];
    std::fflush(stdout);
    child_ = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 ? fork() : -1;
    if (child_ < 0) throw std::runtime_error{"cannot start a process"};
    socket_ = ends[child_ == 0 ? 0 : 1];
    close(ends[child_ == 0 ? 1 : 0]);
    if (child_ == 0) serve(choice, workloads);
    const reply greeting = receive();
    name = greeting.text;
    usable = greeting.microseconds != 0;
  }
  contestant(const contestant&) = delete;
  ~contestant() {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
    close(socket_);
  }

  // The first request for a workload sets it up and checks it, and gets the time of that first command.
  [[nodiscard]] reply time(std::size_t index) const {
    send(socket_, &index, sizeof index, MSG_NOSIGNAL);
    return receive();
  }

  std::string name;
  bool usable = false;

 private:
  [[nodiscard]] reply receive() const {
    reply got;
    return recv(socket_, &got, sizeof got, 0) == sizeof got ? got : reply{0, "the process died"};
  }

  void answer(double microseconds, const std::string& text = "") const {
    reply out{microseconds};
    text.copy(out.text, sizeof out.text - 1);
    send(socket_, &out, sizeof out, MSG_NOSIGNAL);
  }

  [[noreturn]] void serve(const runtime_choice& choice, const std::vector<workload>& workloads) const {
    setenv("OCL_ICD_VENDORS", choice.icd.c_str(), 1);
    setenv("RUSTICL_ENABLE", "llvmpipe", 0);
    if (!choice.layer.empty()) setenv("OPENCL_LAYERS", choice.layer.c_str(), 1);
    try {
      const std::vector<cl_device_id> found = client::find_devices(choice.device);
      if (found.empty()) throw std::runtime_error{"no such device"};
      const client::device device{found.front()};
      answer(1, fmt::format("{}{}, {}, {}", choice.layer.empty() ? "" : "the layer over ",
                            client::text_info(clGetPlatformInfo, device.platform(), CL_PLATFORM_NAME),
                            client::text_info(clGetDeviceInfo, device.id, CL_DRIVER_VERSION),
                            client::text_info(clGetDeviceInfo, device.id, CL_DEVICE_NAME)));
      answer_requests(device, choice.recorded, workloads);
    } catch (const std::exception& problem) {
      answer(0, problem.what());
    }
    _exit(0);
  }

  void answer_requests(const client::device& device, bool recorded,
                       const std::vector<workload>& workloads) const {
    std::optional<opencl_run> run;
    for (std::size_t index = 0, current = workloads.size(); recv(socket_, &index, sizeof index, 0) > 0;) {
      try {
        if (std::exchange(current, index) != index) {
          const double first = run.emplace(device, workloads[index], recorded).first_command();
          if (!run->verify()) throw std::runtime_error{"wrong bytes"};
          answer(first);
          continue;
        }
        run->sample();  // wakes the runtime's threads and takes the cache back from the previous contestant
        std::vector<double> samples;
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds{25};
        do samples.push_back(run->sample());
        while (std::chrono::steady_clock::now() < end);
        answer(median(samples));
      } catch (const std::exception& problem) {
        answer(0, problem.what());
      }
    }
  }

  pid_t child_ = 0;
  int socket_ = -1;
};

}  // namespace bench
