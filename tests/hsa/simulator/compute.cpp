// The processor of an AQL queue. It frees a dispatch's slot on launching it. Launched kernels run later and
// in any order, and only a packet with the barrier bit waits for them.
#include "dispatch.hpp"
#include "engines.hpp"
#include "events.hpp"
#include "memory.hpp"

#include <hsa/amd_hsa_signal.h>

#include <algorithm>
#include <vector>

namespace simulator {
namespace {

constexpr std::uint64_t slot_size = 64;

class compute_engine final : public engine {
 public:
  explicit compute_engine(const queue_layout& queue) : queue_{queue}, slots_{queue.ring_size / slot_size} {
    // For gfx8 the runtime maps the ring twice over, and reports both halves.
    if ((reach(queue.gpu, queue.ring, slot_size).flags & KFD_IOC_ALLOC_MEM_FLAGS_AQL_QUEUE_MEM) != 0)
      slots_ /= 2;
    if (has_wide_doorbell()) doorbell<std::uint64_t>() = silent;
  }

  bool is_ready() override {
    if (control().held[index_of(queue_.gpu)].compute) return false;
    return !launched_.empty() || can_take_packet();
  }

  void step() override {
    constexpr std::size_t most_launched = 16;
    const bool runs_ahead = launched_.size() < most_launched && random_below(4) != 0;
    if (launched_.empty() || (runs_ahead && can_take_packet())) {
      take_packet();
    } else {
      finish_any_kernel();
    }
  }

 private:
  static constexpr std::uint64_t silent = UINT64_MAX;

  static bool has_wide_doorbell() { return control().machine.generation() >= 9; }

  template <class T>
  [[nodiscard]] std::atomic_ref<T> doorbell() const {
    return std::atomic_ref{*reinterpret_cast<T*>(queue_.doorbell)};
  }

  // A wide doorbell gets a packet's index. For a narrow one the runtime adds 1.
  std::optional<std::uint64_t> take_rung_index() {
    if (has_wide_doorbell()) {
      const std::uint64_t index = doorbell<std::uint64_t>().exchange(silent);
      if (index != silent) return index;
    } else if (const std::uint32_t end = doorbell<std::uint32_t>().exchange(0); end != 0) {
      return end - 1;
    }
    return std::nullopt;
  }

  // Producers may ring out of order, so a ring announces all slots that have been claimed.
  void listen() {
    const std::optional<std::uint64_t> index = take_rung_index();
    if (!index) return;
    announced_ = shared_at<std::uint64_t>(queue_.gpu, queue_.write_index);
    if (*index >= announced_) fault("the doorbell names a packet that nobody has claimed", *index);
  }

  [[nodiscard]] std::uint64_t slot() const { return queue_.ring + read_ % slots_ * slot_size; }
  [[nodiscard]] std::atomic_ref<std::uint16_t> header() const {
    return shared_at<std::uint16_t>(queue_.gpu, slot());
  }

  static std::uint32_t type_of(std::uint16_t header) {
    return bits(header, HSA_PACKET_HEADER_TYPE, HSA_PACKET_HEADER_WIDTH_TYPE);
  }

  [[nodiscard]] bool has_ended(hsa_signal_t signal) const {
    return signal.handle == 0 ||
           shared_at<std::int64_t>(queue_.gpu, signal.handle + offsetof(amd_signal_t, value)) == 0;
  }

  bool can_take_packet() {
    listen();
    if (read_ >= announced_) return false;
    const std::uint16_t next = header();
    if (type_of(next) == HSA_PACKET_TYPE_INVALID) return false;
    if (bits(next, HSA_PACKET_HEADER_BARRIER, 1) == 1 && !launched_.empty()) return false;
    if (type_of(next) != HSA_PACKET_TYPE_BARRIER_AND) return true;
    const auto& barrier = object_at<hsa_barrier_and_packet_t>(queue_.gpu, slot());
    return std::ranges::all_of(barrier.dep_signal, [this](hsa_signal_t signal) { return has_ended(signal); });
  }

  // All types have their completion signal in the same place.
  void take_packet() {
    const auto packet = object_at<hsa_kernel_dispatch_packet_t>(queue_.gpu, slot());
    header() = HSA_PACKET_TYPE_INVALID;
    shared_at<std::uint64_t>(queue_.gpu, queue_.read_index) = ++read_;

    // The runtime's own packets flush the instruction caches. On gfx8 they are raw PM4, with no signal.
    constexpr std::uint32_t pm4_type = 3;
    const bool is_raw_pm4 = bits(packet.setup, 14, 2) == pm4_type;
    switch (type_of(packet.header)) {
      case HSA_PACKET_TYPE_KERNEL_DISPATCH: launched_.push_back(packet); break;
      case HSA_PACKET_TYPE_BARRIER_AND: complete(packet.completion_signal); break;
      case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        if (!is_raw_pm4) complete(packet.completion_signal);
        break;
      default: fault("an unknown AQL packet", packet.header);
    }
  }

  void finish_any_kernel() {
    std::swap(launched_[random_below(launched_.size())], launched_.back());
    const hsa_kernel_dispatch_packet_t packet = launched_.back();
    launched_.pop_back();
    // The runtime loads code objects into video memory, and keeps its own shaders in system memory.
    if (reach(queue_.gpu, packet.kernel_object, sizeof(kernel_descriptor)).owner) {
      run_blit_kernel(queue_.gpu, packet);
    } else {
      run_runtime_shader(queue_.gpu, packet);
    }
    complete(packet.completion_signal);
  }

  void complete(hsa_signal_t done) const {
    if (done.handle == 0) return;
    // Once the value has changed, the signal may be destroyed.
    const auto& signal = object_at<amd_signal_t>(queue_.gpu, done.handle);
    const bool interrupts = signal.event_mailbox_ptr != 0;
    const std::uint32_t event_id = signal.event_id;
    count_down(queue_.gpu, done.handle + offsetof(amd_signal_t, value));
    if (interrupts) raise_event(event_id);
  }

  queue_layout queue_;
  std::uint64_t slots_;
  std::uint64_t read_ = 0, announced_ = 0;  // in packets, never wrapped
  std::vector<hsa_kernel_dispatch_packet_t> launched_;
};

}  // namespace

std::unique_ptr<engine> make_compute_engine(const queue_layout& queue) {
  return std::make_unique<compute_engine>(queue);
}

}  // namespace simulator
