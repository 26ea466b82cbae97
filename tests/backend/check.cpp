// check_backend on the host backend, and on a backend with a planted fault for each promise.
#include "support/catch.hpp"

#include <cltx/backend/check.hpp>
#include <cltx/backend/host.hpp>

namespace check_tests {

using cltx::testing::promise;

enum class fault {
  none,
  declines_all,
  drops_a_row,
  pads_rows,
  rewrites_gaps,
  reads_ahead,
  doubles_a_fill,
  declines_late,
  runs_ahead,
  survives_failure,
  fails_with_predecessor,
  waits,
  ignores_supplied,
  reverses_batches,
};

struct faulty_backend {
  static constexpr const char* name = "faulty";
  using handle = void*;
  using completion = cltx::cpu_completion;
  using operand = cltx::operand<handle>;
  using command = cltx::command<completion>;

  fault has;

  cltx::outcome copy(const cltx::copy_plan& plan, const operand& source, const operand& destination,
                     command& current) const {
    const auto work = [=, *this] {
      return copy_now(plan, static_cast<char*>(source.host), static_cast<char*>(destination.host));
    };
    if (has != fault::declines_late || plan.region.depth == 1) return in_turn(current, work);
    static_cast<void>(work());
    return cltx::outcome::decline("no slices");
  }

  cltx::outcome fill(const cltx::fill_plan& plan, const operand& destination, command& current) const {
    return in_turn(current, [=, *this] { return fill_now(plan, static_cast<char*>(destination.host)); });
  }

  cltx::outcome run_batch(const cltx::prepared_batch<handle>& batch, command& current) const {
    if (has == fault::none) return cltx::outcome::decline("one by one");
    return in_turn(current, [batch, *this] {
      const cltx::host_backend cpu;
      std::vector items(batch.items().begin(), batch.items().end());
      if (has == fault::reverses_batches) std::ranges::reverse(items);
      for (const cltx::batch_item& item : items) static_cast<void>(batch.hand_to(cpu, item));
      return cltx::outcome::accept();
    });
  }

  cltx::outcome in_turn(command& current, const std::function<cltx::outcome()>& work) const {
    if (has == fault::declines_all) return cltx::outcome::decline("nothing suits");
    command changed = current;
    if (has == fault::runs_ahead) changed.dependencies = {};
    if (has == fault::survives_failure && !current.dependencies.empty())
      changed.predecessors = std::exchange(changed.dependencies, {});
    if (has == fault::fails_with_predecessor && !current.predecessors.empty())
      changed.dependencies = current.predecessors;
    if (has == fault::waits) changed.may_wait = true;
    if (has == fault::ignores_supplied) changed.supplied = {};
    const cltx::outcome result = cltx::run_in_turn(changed, cltx::cpu_work::computes, work);
    current.done = changed.done;
    return result;
  }

  // Holds a race open until the other thread has written, or for long enough where there is none.
  static void await_change(const char& byte) {
    const volatile char& watched = byte;
    const char first = watched;
    for (int i = 0; i < 20 && watched == first; ++i)
      std::this_thread::sleep_for(std::chrono::microseconds{100});
  }

  cltx::outcome copy_now(cltx::copy_plan plan, const char* from, char* to) const {
    const cltx::byte_region region = plan.region;
    const bool has_gaps = region.height > 1 && plan.destination.pitch.row > region.width;
    if (has == fault::drops_a_row && region.height > 20) --plan.region.height;
    if (has == fault::pads_rows && has_gaps && plan.destination.pitch.row < 100)
      to[plan.destination.offset + region.width] = 0;
    if (has == fault::reads_ahead && region.height == 1)
      static_cast<void>(static_cast<const volatile char*>(from)[plan.source.offset + region.width]);
    if (has == fault::rewrites_gaps && has_gaps && region.height == 256) {
      char* const start = to + plan.destination.offset;
      const std::string old(start, plan.destination.pitch.row * (region.height - 1));
      await_change(start[old.size() / 2 + 1]);
      old.copy(start, old.size());
    }
    return cltx::host_backend{}.copy(plan, from, to);
  }

  cltx::outcome fill_now(const cltx::fill_plan& plan, char* to) const {
    const cltx::outcome result = cltx::host_backend{}.fill(plan, to);
    if (has == fault::doubles_a_fill && plan.region.width >= 4096) {
      await_change(to[plan.destination.offset]);
      std::memcpy(to + plan.destination.offset + 128, to + plan.destination.offset, 128);
    }
    return result;
  }
};

TEST_CASE("the host backend keeps every promise") {
  const cltx::host_backend<> cpu;
  CHECK(cltx::check_backend(cpu));
  CHECK(cltx::check_backend(cpu, cltx::testing::rig{.may_decline = false, .rounds = 9, .volume = 300'000}));
}

TEST_CASE("check_backend finds each planted fault under its own promise") {
  const auto [planted, broken] = GENERATE(table<fault, promise>({
      {fault::declines_all, promise::accepts},
      {fault::drops_a_row, promise::bytes},
      {fault::pads_rows, promise::gaps},
      {fault::rewrites_gaps, promise::gaps},
      {fault::reads_ahead, promise::pages},
      {fault::doubles_a_fill, promise::blind_fill},
      {fault::declines_late, promise::declining},
      {fault::runs_ahead, promise::dependencies},
      {fault::survives_failure, promise::dependencies},
      {fault::fails_with_predecessor, promise::predecessors},
      {fault::waits, promise::waiting},
      {fault::ignores_supplied, promise::supplied},
      {fault::reverses_batches, promise::batches},
  }));
  const faulty_backend backend{planted};
  cltx::testing::rig rig;
  rig.routes.pop_back();
  rig.fills.pop_back();
  if (broken == promise::waiting || broken == promise::supplied) rig.patience = std::chrono::milliseconds{50};
  const cltx::testing::report found = cltx::check_backend(backend, rig);
  INFO(static_cast<int>(planted) << ": " << found);
  CHECK(!found);
  CHECK(found.broken.contains(broken));
  CHECK(found.broken.size() == 1);
}

TEST_CASE("the same backend without a fault passes") {
  const faulty_backend sound{fault::none};
  const cltx::testing::report found = cltx::check_backend(sound);
  CHECK(found);
  CHECK(found.accepted > 150);
}

}  // namespace check_tests
