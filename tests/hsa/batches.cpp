// Batches on the table kernel, on SDMA, and on the policy of both.
#include "hsa/fixture.hpp"
#include "support/batch_script.hpp"

#include <cltx/backend/hsa_policy.hpp>
#include <cltx_amd_kernels.hpp>

#include <deque>
#include <set>

namespace hsa_tests {

// A script's memories, each in the next of the places.
struct placed_script {
  placed_script(test::batch_script given, const std::vector<place>& places) : script{std::move(given)} {
    for (const byte_vector& bytes : script.memories)
      buffers.emplace_back(places[buffers.size() % places.size()], bytes);
    script.record(plans, [&](test::side at) {
      cltx::hsa::operand view = buffers[at.memory].at;
      for (void** address : {&view.host, &view.handle})
        if (*address != nullptr) *address = static_cast<std::byte*>(*address) + at.view * test::view_step;
      return view;
    });
  }

  [[nodiscard]] bool is_as_after(int runs) const {
    const auto holds = [](const buffer& memory, const byte_vector& bytes) {
      return test::first_difference(memory.bytes(), bytes) == -1;
    };
    return std::ranges::equal(buffers, script.after(runs), holds);
  }

  test::batch_script script;
  std::deque<buffer> buffers;
  cltx::batch<> plans;
};

// Returns the outcome's reason.
std::string check_batch(auto& backend, placed_script&& work, test::dice& dice) {
  cltx::thread_scheduler later;
  command order{.may_wait = dice.one_in(2), .scheduler = &later};
  // The prepared batch is gone before the command has ended.
  const cltx::outcome result =
      cltx::run(backend, dice.one_in(2) ? work.plans.prepare() : work.plans.prepare(backend), order);
  INFO(result.reason);
  REQUIRE((result.accepted() && order.done.wait()));
  REQUIRE(work.is_as_after(1));
  return result.reason;
}

test::batch_script copies_between_two(test::dice& dice, std::size_t count) {
  test::batch_script script{{dice.bytes(40'000), dice.bytes(40'000)}, {}};
  for (std::size_t i = 0; i < count; ++i) {
    test::shape piece = one_row(dice.between(1, 30));
    piece.from.offset = dice.below(39'000);
    piece.to.offset = 32 * i;
    script.commands.push_back({piece, {0, 0}, {1, 0}, {}});
  }
  return script;
}

TEST_CASE("batches on the table kernel match their commands one by one", "[any]") {
  test::dice dice{61};
  cltx::hsa::aql_launcher launcher{machine(), cltx_amd_kernels()};
  const cltx::blit_backend kernels{launcher};
  std::set<std::string> ways;
  for (int round = 0; round < 16; ++round) {
    const test::script_limits limits{.commands = round % 4 == 0 ? 300U : 30U, .volume = 4000};
    ways.insert(check_batch(kernels, {test::any_script(dice, limits), {gpu0, gpu0, pinned}}, dice));
  }
  CHECK(ways.contains("from a table"));
}

TEST_CASE("batches on SDMA and on the policy match their commands one by one", "[any]") {
  test::dice dice{62};
  cltx::hsa::settings one_lane = cramped;
  one_lane.most_lanes = 1;
  const cltx::hsa_backend engines{machine(), one_lane};
  cltx::hsa_policy<> backends{machine(), cltx_amd_kernels(), one_lane};
  const test::script_limits limits{.memories = 4, .commands = 16, .volume = 400, .has_odd_patterns = true};
  std::set<std::string> ways;
  for (int round = 0; round < 8; ++round) {
    test::batch_script script = test::any_script(dice, limits);
    script.commands.push_back({one_row(8), {}, {}, {1}});  // so that there is work for a GPU
    ways.insert(check_batch(engines, {script, {gpu0, pageable, pinned}}, dice));
    check_batch(backends, {script, {gpu0, last_gpu(), pageable, pinned}}, dice);
  }
  CHECK(ways.contains("staged together"));
}

TEST_CASE("a kept step takes one dispatch", "[simulator]") {
  test::dice dice{63};
  cltx::hsa_policy<> backends{machine(), cltx_amd_kernels()};
  placed_script work{copies_between_two(dice, 1000), {gpu0}};
  const cltx::prepared_batch ready = work.plans.prepare(backends);
  const std::size_t dispatches = simulated().dispatches;
  command order;
  REQUIRE((cltx::run(backends, ready, order).accepted() && order.done.wait()));
  CHECK(simulated().dispatches - dispatches == 1);
  CHECK(work.is_as_after(1));
}

TEST_CASE("a batch's pieces are submitted while the engine has done none", "[simulator][sdma]") {
  test::dice dice{64};
  const cltx::hsa_backend engines{machine()};
  warm_up(engines);
  placed_script work{copies_between_two(dice, 100), {pinned, gpu0}};
  command order{.may_wait = true};
  {
    const held_engines held;
    REQUIRE(cltx::run(engines, work.plans.prepare(), order).accepted());
    CHECK(!order.done.ended());
  }
  CHECK((order.done.wait() && work.is_as_after(1)));
}

}  // namespace hsa_tests
