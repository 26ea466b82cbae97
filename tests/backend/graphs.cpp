// Random graphs of transfers through policies of synchronous and asynchronous backends, against the oracle.
#include "support/catch.hpp"
#include "support/fake_device.hpp"
#include "support/plans.hpp"

#include <cltx/backend/policy.hpp>

#include <map>
#include <string>

namespace graphs {

using test::byte_vector, test::counted_completion, test::device_operand;

constexpr std::size_t memory_size = 24'000, memory_count = 6, gate_count = 4;

// A transfer or a gate.
struct node {
  counted_completion done = {};
  bool succeeds = true;
  std::size_t from = memory_count, to = memory_count;
};

// Who ends the gates. If the caller does, after its last call, any call that waited would never return.
enum class gatekeeper { caller, other_thread };

struct graph {
  explicit graph(std::uint64_t seed) : dice{seed} {
    for (std::size_t i = 0; i < memory_count; ++i) actual.push_back(dice.bytes(memory_size));
    expected = actual;
    for (std::size_t i = 0; i < gate_count; ++i)
      nodes.push_back({counted_completion::open(), !dice.one_in(4)});
  }

  // Two each: pageable, a device's alone, and a device's that the CPU addresses too.
  device_operand operand(std::size_t index) {
    if (index < 2) return {actual[index].data()};
    device_operand made{actual[index].data(), 0};
    if (index >= 4) made.host = made.handle;
    return made;
  }

  test::shape any_shape(std::size_t unit) {
    for (;;)
      if (const test::shape s = dice.any_shape(2000, unit);
          std::max(s.from.end(s.region), s.to.end(s.region)) <= memory_size)
        return s;
  }

  void add_transfer(auto& policy, cltx::scheduler& later, gatekeeper keeper) {
    node added{.from = dice.below(memory_count)};
    added.to = (added.from + dice.between(1, memory_count - 1)) % memory_count;
    const bool fills = operand(added.to).host != nullptr && dice.one_in(3);
    std::vector<counted_completion> predecessors, dependencies;
    for (const node& earlier : nodes) {
      const bool conflicts = earlier.to == added.from || earlier.to == added.to || earlier.from == added.to;
      if (dice.one_in(nodes.size())) {
        dependencies.push_back(earlier.done);
        added.succeeds = added.succeeds && earlier.succeeds;
      } else if (conflicts) {
        predecessors.push_back(earlier.done);
      }
    }
    test::device_command current{.predecessors = predecessors,
                                 .dependencies = dependencies,
                                 .may_wait = keeper == gatekeeper::other_thread && dice.one_in(8),
                                 .scheduler = &later};
    if (dice.one_in(4)) current.supplied = counted_completion::open();

    const byte_vector pattern = dice.bytes(fills ? 4 : 1);
    const test::shape shape = any_shape(pattern.size());
    const int waits = counted_completion::waits;
    const auto made =
        fills ? policy.fill(test::fill_plan_of(shape, pattern), operand(added.to), current)
              : policy.copy(test::copy_plan_of(shape), operand(added.from), operand(added.to), current);
    REQUIRE((made.accepted() || (made.failed() && !added.succeeds)));
    REQUIRE((current.may_wait || counted_completion::waits == waits));
    ++takers[made.backend()];

    added.done = current.supplied.empty() ? current.done : current.supplied;
    nodes.push_back(added);
    if (added.succeeds && fills) test::oracle_fill(shape, pattern, expected[added.to].data());
    if (added.succeeds && !fills)
      test::oracle_copy(shape, expected[added.from].data(), expected[added.to].data());
  }

  void run(auto& policy, cltx::scheduler& later, gatekeeper keeper) {
    const auto end_gates = [gates = nodes] {
      for (const node& gate : gates) {
        std::this_thread::sleep_for(std::chrono::microseconds{100});
        gate.done.finish(gate.succeeds ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
      }
    };
    std::jthread other;
    if (keeper == gatekeeper::other_thread) other = std::jthread{end_gates};
    for (int i = 0; i < 40; ++i) add_transfer(policy, later, keeper);
    if (keeper == gatekeeper::caller) end_gates();
    for (const node& each : nodes) {
      REQUIRE(each.done.wait() == each.succeeds);
      if (!each.succeeds) ++takers["failed"];
    }
    for (std::size_t i = 0; i < memory_count; ++i)
      REQUIRE(test::first_difference(actual[i], expected[i]) == -1);
  }

  test::dice dice;
  std::vector<byte_vector> actual, expected;
  std::vector<node> nodes;
  std::map<std::string, int> takers;
};

TEST_CASE("graphs with late and failing dependencies give the oracle's bytes", "[threads]") {
  using host = cltx::host_backend<>;
  test::late_engine engine;
  const test::staging_backend staging{&engine};
  cltx::thread_scheduler later{GENERATE(1U, 3U)};
  cltx::policy<test::engine_backend, test::staging_backend, host> flat{test::engine_backend{&engine}, staging,
                                                                       host{}};
  using on_device = cltx::policy<test::staging_backend, test::engine_backend>;
  cltx::policy<host, on_device> nested{host{}, on_device{staging, test::engine_backend{&engine}}};

  std::map<std::string, int> takers;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    graph random{seed};
    const gatekeeper keeper = seed % 2 == 0 ? gatekeeper::caller : gatekeeper::other_thread;
    if (seed % 4 < 2)
      random.run(flat, later, keeper);
    else
      random.run(nested, later, keeper);
    for (const auto& [name, count] : random.takers) takers[name] += count;
  }
  for (const char* name : {"engine", "staging", "host", "policy", "failed"}) CHECK(takers[name] > 50);
  CHECK(*staging.lanes_made <= test::staging_backend::most_lanes);
}

}  // namespace graphs
