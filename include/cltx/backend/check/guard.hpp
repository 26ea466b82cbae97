// Host memory in which only the pages that hold rows are accessible. A stray access is noted and then let
// through, so that it is a line in the report rather than the end of the test program.
#pragma once

#include <cltx/version.h>

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace detail::trials {

inline std::size_t page_size() {
  static const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

// Address space for one check, and the handler for faults in it. There is one at a time in a process.
class guarded_arena {
 public:
  explicit guarded_arena(std::size_t size) : turn_{mutex_} {
    size_ = round_up(size);
    void* const mapped = mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) {
      std::perror("cltx::check_backend: mmap");
      std::abort();
    }
    base_ = static_cast<std::uint8_t*>(mapped);
    struct sigaction handler{};
    handler.sa_sigaction = on_fault;
    handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &handler, &previous_);
  }
  guarded_arena(const guarded_arena&) = delete;

  ~guarded_arena() {
    sigaction(SIGSEGV, &previous_, nullptr);
    munmap(base_, size_);
  }

  enum class edge { start, end };

  // Writable bytes between two inaccessible pages, one of which they touch.
  std::span<std::uint8_t> take(std::size_t size, edge touching) {
    std::uint8_t* const first_page = base_ + used_ + page_size();
    used_ += page_size() + round_up(size);
    const std::span bytes{touching == edge::start ? first_page : first_page + round_up(size) - size, size};
    allow(bytes, PROT_READ | PROT_WRITE);
    return bytes;
  }

  // For all pages that hold any of the bytes.
  static void allow(std::span<std::uint8_t> bytes, int access) {
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(bytes.data()) % page_size();
    if (!bytes.empty()) mprotect(bytes.data() - lead, round_up(lead + bytes.size()), access);
  }

  void clear() {
    allow({base_, used_ + page_size()}, PROT_NONE);
    used_ = 0;
    trespassed_ = false;
  }

  [[nodiscard]] static bool was_trespassed() { return trespassed_; }

 private:
  static std::size_t round_up(std::size_t size) {
    return (size + page_size() - 1) / page_size() * page_size();
  }

  static void on_fault(int, siginfo_t* info, void*) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(info->si_addr) - reinterpret_cast<std::uintptr_t>(base_);
    if (offset >= size_) {
      sigaction(SIGSEGV, &previous_, nullptr);  // the access is repeated, and goes to that handler
      return;
    }
    trespassed_ = true;
    allow({base_ + offset, 1}, PROT_READ | PROT_WRITE);
  }

  static inline std::mutex mutex_;
  static inline std::uint8_t* base_ = nullptr;
  static inline std::size_t size_ = 0;
  static inline struct sigaction previous_{};
  static inline std::atomic<bool> trespassed_ = false;

  std::lock_guard<std::mutex> turn_;
  std::size_t used_ = 0;
};

}  // namespace detail::trials
CLTX_END_NAMESPACE
