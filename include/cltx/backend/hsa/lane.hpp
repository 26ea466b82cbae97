// A staging lane: slots of pinned memory, each with the engine's last use of it.
#pragma once

#include <cltx/backend/hsa/engine.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

// What moves the parts of a transfer from one place to another.
struct link {
  // An engine without rects takes a call for each row, and a kernel one launch for all.
  [[nodiscard]] bool uses_kernel(const copy_plan& plan) const {
    return kernel != nullptr && plan.region.height > 1 && !copier.copies_rects();
  }

  void submit(const copy_plan& plan, const void* source, const void* destination,
              const completion& held) const {
    if (uses_kernel(plan))
      kernel(plan, source, destination, held);
    else
      copier.submit(plan, source, destination, held);
  }

  engine& copier;
  const rect_kernel& kernel;  // empty if the GPU has none
};

// Starts one part of a transfer, and makes `done` its completion.
inline outcome start_part(link by, const copy_plan& plan, const void* source, const void* destination,
                          completion& done) {
  // An exception would end the transfer while the engine is still at its earlier parts.
  return cltx::detail::without_throwing([&] {
    completion opened = completion::open();
    by.submit(plan, source, destination, opened);
    done = std::move(opened);
    return outcome::accept();
  });
}

// Waits for it, and forgets it, so that a failure is reported once.
inline outcome end_part(completion& done) {
  const completion ending = std::exchange(done, {});
  if (ending.wait()) return outcome::accept();
  return outcome::fail(*ending.result(), "the HSA runtime failed to copy a piece");
}

class lane {
 public:
  lane(std::shared_ptr<std::byte> storage, std::size_t slot_size)
      : storage_{std::move(storage)}, slot_size_{slot_size} {}

  static constexpr std::size_t slot_count() { return slots; }
  [[nodiscard]] std::size_t slot_size() const { return slot_size_; }
  [[nodiscard]] std::byte* slot(std::size_t index) const { return storage_.get() + index * slot_size_; }

  outcome wait(std::size_t index) { return end_part(last_use_[index]); }

  // A copy that `wait(index)` waits for.
  outcome start(std::size_t index, link by, const copy_plan& plan, const void* source,
                const void* destination) {
    return start_part(by, plan, source, destination, last_use_[index]);
  }

 private:
  static constexpr std::size_t slots = 4;  // one for each hop, and one ready for each

  std::shared_ptr<std::byte> storage_;
  std::size_t slot_size_;
  std::array<completion, slots> last_use_;
};

}  // namespace hsa::detail
CLTX_END_NAMESPACE
