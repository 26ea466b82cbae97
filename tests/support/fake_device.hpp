// A device for the contract's tests: an engine thread that runs late, and backends on it.
#pragma once

#include "support/oracle.hpp"

#include <cltx/backend/cpu_completion.hpp>
#include <cltx/backend/host_staging.hpp>
#include <cltx/backend/thread_scheduler.hpp>

#include <atomic>
#include <thread>

namespace test {

// An adopter's own completion, which counts the waits of each thread.
struct counted_completion : cltx::cpu_completion {
  static inline thread_local int waits = 0;

  static counted_completion open() { return {cpu_completion::open()}; }

  [[nodiscard]] bool wait() const {
    if (!result()) ++waits;
    return cpu_completion::wait();
  }
};

using device_operand = cltx::operand<void*>;
using device_command = cltx::command<counted_completion>;

inline void follow(const cltx::copy_plan& plan, const void* source, void* destination) {
  const auto place = [](cltx::layout at) { return test::place{at.offset, at.pitch.row, at.pitch.slice}; };
  oracle_copy({{plan.region.width, plan.region.height, plan.region.depth},
               place(plan.source),
               place(plan.destination)},
              static_cast<const std::uint8_t*>(source), static_cast<std::uint8_t*>(destination));
}

class late_engine {
 public:
  void copy(const cltx::copy_plan& plan, const void* source, void* destination,
            const counted_completion& done) {
    thread_.post(cltx::make_job([=] {
      std::this_thread::yield();
      follow(plan, source, destination);
      done.finish(CL_SUCCESS);
    }));
  }

 private:
  cltx::thread_scheduler thread_{1};
};

// Asynchronous, within the device.
struct engine_backend {
  static constexpr const char* name = "engine";
  using handle = void*;
  using completion = counted_completion;

  late_engine* engine;

  static cltx::outcome suits(const cltx::copy_plan& plan, const device_operand&, const device_operand&) {
    return plan.region.height == 1 ? cltx::outcome::accept() : cltx::outcome::decline("rows are slow");
  }

  cltx::outcome copy(const cltx::copy_plan& plan, const device_operand& source,
                     const device_operand& destination, device_command& current) const {
    if (!source.has_handle() || !destination.has_handle()) return cltx::outcome::decline("out of reach");
    return start_in_turn(current, cltx::cpu_work::computes, [=, *this](const completion& held) {
      engine->copy(plan, source.handle, destination.handle, held);
      return cltx::outcome::accept();
    });
  }

  static cltx::outcome fill(const cltx::fill_plan&, const device_operand&, device_command&) {
    return cltx::outcome::decline("the engine cannot fill");
  }
};

struct fake_lane {
  static std::size_t slot_count() { return 3; }
  static std::size_t slot_size() { return 256; }
  std::byte* slot(std::size_t index) { return bytes[index]; }
  cltx::outcome wait(std::size_t index) {
    return last_use[index].wait() ? cltx::outcome::accept() : cltx::outcome::fail(CL_OUT_OF_RESOURCES, "");
  }

  std::byte bytes[3][256];
  counted_completion last_use[3];
};

// Between pageable memory and the device.
struct staging_backend {
  static constexpr const char* name = "staging";
  static constexpr std::size_t most_lanes = 2;
  using handle = void*;
  using completion = counted_completion;

  late_engine* engine;
  std::shared_ptr<std::atomic<std::size_t>> lanes_made = std::make_shared<std::atomic<std::size_t>>();
  std::shared_ptr<cltx::lane_pool<fake_lane>> lanes =
      std::make_shared<cltx::lane_pool<fake_lane>>(most_lanes, [made = lanes_made] {
        ++*made;
        return std::make_unique<fake_lane>();
      });
  cltx::host_backend<> cpu{cltx::host::machine{}};

  cltx::outcome copy(const cltx::copy_plan& plan, const device_operand& source,
                     const device_operand& destination, device_command& current) const {
    if (source.has_handle() == destination.has_handle()) return cltx::outcome::decline("nothing to stage");
    const bool upload = destination.has_handle();
    const auto hop = [=, on = engine](fake_lane& lane, std::size_t slot, const cltx::piece& box) {
      const counted_completion& done = lane.last_use[slot] = counted_completion::open();
      if (upload)
        on->copy({box.region, box.packed(), plan.destination.advanced(box.start)}, lane.slot(slot),
                 destination.handle, done);
      else
        on->copy({box.region, plan.source.advanced(box.start), box.packed()}, source.handle, lane.slot(slot),
                 done);
      return cltx::outcome::accept();
    };
    if (upload)
      return cltx::stage({cltx::direction::write, plan.region, source.host, plan.source}, lanes, cpu, hop,
                         current);
    return cltx::stage({cltx::direction::read, plan.region, destination.host, plan.destination}, lanes, cpu,
                       hop, current);
  }

  static cltx::outcome fill(const cltx::fill_plan&, const device_operand&, device_command&) {
    return cltx::outcome::decline("there is nothing to stage");
  }
};

}  // namespace test
