// The bytes that hsa_backend moves, and what it declines.
#include "hsa/fixture.hpp"

#include <cltx/backend/policy.hpp>

namespace hsa_tests {

static_assert(cltx::completion<completion>);
static_assert(cltx::backend<cltx::hsa_backend<>, cltx::hsa::operand, command>);
static_assert(cltx::thread_safe_backend<cltx::hsa_backend<>>);

TEST_CASE("copies in every direction, and fills, keep the promises", "[any]") {
  cltx::hsa_backend<> backend{machine(), GENERATE(true, false) ? cramped : cltx::hsa::settings{}};
  CHECK(cltx::check_backend(backend, has_rects(backend) ? rig_for(all_directions(), 30, 12000)
                                                        : rig_for(all_directions(), 6, 3000)));
}

TEST_CASE("a fill longer than a slot keeps the phase of its pattern", "[any]") {
  test::dice dice{12};
  cltx::hsa_backend<> backend{machine(), cramped};
  check(backend, {{{3 * 2500, 2, 1}, {0, 7500, 0}, {1, 7505, 0}}, pageable, gpu0, dice, dice.bytes(3)});
}

TEST_CASE("large transfers, and pitches beyond a packet's reach", "[any]") {
  test::dice dice{12};
  cltx::hsa_backend<> backend{machine()};
  const std::size_t wide = (1 << 19) + 1;
  std::vector<test::shape> shapes{
      {{2'200'001, 1, 1}, {1, 0, 0}, {2, 0, 0}},
      {{70'001, 16, 1}, {3, 70'003, 0}, {0, 70'001, 0}},
      {{5, 9, 1}, {1, wide, 0}, {0, 5, 0}},
      {{5, 3, 3}, {0, 7, 35}, {2, wide, 3 * wide}},
  };
  if (has_rects(backend)) shapes.push_back({{3, 2, 9000}, {0, 5, 15}, {1, 3, 6}});
  for (const test::shape& shape : shapes)
    for (const auto& [from, to] : {std::pair{pageable, gpu0}, {gpu0, pageable}, {gpu0, last_gpu()}})
      check(backend, {shape, from, to, dice});
  check(backend, {shapes.back(), gpu0, gpu0, dice});
}

TEST_CASE("many rows at an odd pitch take four submissions, and sixteen in 3D", "[sdma]") {
  test::dice dice{13};
  cltx::hsa_backend<> backend{machine()};
  warm_up(backend);
  const auto [region, submissions] = GENERATE(std::pair<test::triple, std::size_t>{{1, 100'000, 1}, 4},
                                              std::pair<test::triple, std::size_t>{{1, 1000, 100}, 16});
  transfer work{{region, {1, 3, 3003}, {2, 1, 1000}}, pinned, gpu0, dice};
  const std::size_t before = simulated().submissions;
  REQUIRE(work.start(backend).accepted());
  REQUIRE(work.order.done.wait());
  CHECK(simulated().submissions - before == submissions);
  CHECK(work.ends_right());
}

TEST_CASE("peers copy directly exactly when they are linked", "[simulator]") {
  test::dice dice{14};
  cltx::hsa_backend<> backend{machine()};
  const std::size_t before = simulated().peer_copies;
  check(backend, {dice.shape_for({9, 9, 2}), gpu0, place::device(1), dice});
  CHECK((simulated().peer_copies > before) == cltx::hsa::can_access(machine().gpus[0], machine().gpus[1]));
  if (simulated().machine.peers == simulator::peer_link::none) CHECK(simulated().peer_copies == before);
}

TEST_CASE("rects are preferred exactly where SDMA can copy them", "[simulator]") {
  CHECK(has_rects(cltx::hsa_backend<>{machine()}) == simulates_sdma_rects());
}

TEST_CASE("a large fill would rather be a kernel's, but is done", "[any]") {
  test::dice dice{15};
  cltx::hsa_backend<> backend{machine(), {.largest_fill = 8}};
  const buffer video{gpu0, byte_vector(9)};
  CHECK(backend.suits(cltx::fill_plan{{8}}, video.at).accepted());
  CHECK(backend.suits(cltx::fill_plan{{9}}, video.at).declined());
  check(backend, {one_row(9), pageable, gpu0, dice, {7}});
}

TEST_CASE("an operand with no address, or on an unknown GPU, is declined", "[any]") {
  cltx::hsa_backend<> backend{machine()};
  const buffer video{gpu0, byte_vector(8)};
  const cltx::hsa::operand beyond{video.at.handle, machine().gpus.size()};
  for (const cltx::hsa::operand& bad : {cltx::hsa::operand{}, {nullptr, 0}, beyond}) {
    command order{.may_wait = true};
    CHECK(backend.copy({{8}}, bad, video.at, order).declined());
    CHECK(backend.copy({{8}}, video.at, bad, order).declined());
    CHECK(backend.fill({{8}}, bad, order).declined());
  }
}

TEST_CASE("without a GPU the policy moves on", "[no-gpu]") {
  hsa_init();
  cltx::policy<cltx::hsa_backend<>, cltx::host_backend<>> policy{cltx::hsa::devices::discover(),
                                                                 cltx::host::machine::detect()};
  char from[] = "ab", to[] = "..";
  command order{.supplied = completion::open()};
  const auto on_host = policy.copy({{2}}, {from}, {to}, order);
  CHECK((on_host.accepted() && on_host.backend() == std::string{"host"} && to == std::string{"ab"}));
  CHECK(order.supplied.result() == CL_SUCCESS);
  command other;
  CHECK(policy.copy({{2}}, {from}, {to, 0}, other).declined());
}

}  // namespace hsa_tests
