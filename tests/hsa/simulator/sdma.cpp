// An SDMA engine runs its ring strictly in order, so a poll that is not met holds up everything behind it.
#include "engines.hpp"
#include "events.hpp"
#include "memory.hpp"
#include "sdma_packet.hpp"

namespace simulator {
namespace {

class sdma_engine final : public engine {
 public:
  sdma_engine(const queue_layout& queue, counter& bytes_written)
      : queue_{queue}, bytes_written_{bytes_written} {}
  ~sdma_engine() override { set_stalled(false); }

  bool is_ready() override {
    if (read_ == std::atomic_ref{*reinterpret_cast<std::uint64_t*>(queue_.doorbell)}.load()) return false;
    if (control().held[index_of(queue_.gpu)].sdma) return false;
    const sdma_packet packet = next_packet();
    set_stalled(packet.polls_memory() && !poll_is_met(packet));
    return !stalled_;
  }

  void step() override {
    const sdma_packet packet = next_packet();
    run(packet);
    read_ += packet.word_count() * sizeof(std::uint32_t);
    shared_at<std::uint64_t>(queue_.gpu, queue_.read_index) = read_;
  }

 private:
  [[nodiscard]] sdma_packet next_packet() const {
    return sdma_packet{&object_at<std::uint32_t>(queue_.gpu, queue_.ring + read_ % queue_.ring_size)};
  }

  [[nodiscard]] bool poll_is_met(const sdma_packet& poll) const {
    const std::uint32_t wanted = poll.word(3), mask = poll.word(4);
    return (shared_at<std::uint32_t>(queue_.gpu, poll.wide(1)) & mask) == wanted;
  }

  void run(const sdma_packet& packet) {
    switch (packet.operation()) {
      case sdma_operation::linear_copy:
      case sdma_operation::rect_copy:
        // A signal has 64 bits, so a dependency is two polls.
        raise_to(control().most_dependencies, polls_ / 2);
        bytes_written_ += run_sdma_copy(queue_.gpu, packet);
        has_copied_ = true;
        break;
      case sdma_operation::poll:
        if (packet.polls_memory()) ++polls_;
        break;
      case sdma_operation::fence:
        end_submission();
        shared_at<std::uint32_t>(queue_.gpu, packet.wide(1)) = packet.word(3);
        break;
      case sdma_operation::atomic:
        if (packet.wide(3) != UINT64_MAX) fault("an atomic that is no decrement", packet.wide(3));
        end_submission();
        count_down(queue_.gpu, packet.wide(1));
        break;
      case sdma_operation::timestamp:
        shared_at<std::uint64_t>(queue_.gpu, packet.wide(1)) = timestamp();
        break;
      case sdma_operation::trap: raise_event(packet.word(1)); break;
      case sdma_operation::nop:
      case sdma_operation::cache_control: break;
    }
  }

  // A call ends by changing its signal: with an atomic or, where the link has none, with a fence.
  void end_submission() {
    if (has_copied_) ++control().submissions;
    has_copied_ = false;
    polls_ = 0;
  }

  void set_stalled(bool stalled) {
    if (stalled && !stalled_) ++control().stalled_rings;
    if (!stalled && stalled_) --control().stalled_rings;
    stalled_ = stalled;
  }

  queue_layout queue_;
  counter& bytes_written_;
  std::uint64_t read_ = 0;  // in bytes, and never wrapped, like the doorbell's value
  std::size_t polls_ = 0;
  bool has_copied_ = false, stalled_ = false;
};

}  // namespace

std::unique_ptr<engine> make_sdma_engine(const queue_layout& queue, counter& bytes_written) {
  return std::make_unique<sdma_engine>(queue, bytes_written);
}

}  // namespace simulator
