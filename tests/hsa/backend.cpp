#include "hsa/fixture.hpp"

#include <cltx/backend/policy.hpp>

#include <thread>

namespace hsa_tests {

// Small enough that small shapes are cut into many pieces and pins.
constexpr cltx::hsa::settings cramped{.slot_size = 1024, .least_pinned = 2000, .most_pinned = 32768};

int last_gpu() { return static_cast<int>(machine().gpus.size()) - 1; }

void check(cltx::hsa_backend<>& backend, transfer&& work) {
  const cltx::outcome result = work.start(backend);
  INFO(work.shape << " from " << work.source.at.place << " to " << work.destination.at.place << ": "
                  << result.reason);
  REQUIRE((result.accepted() && work.ends_right()));
  backend.reclaim();
}

TEST_CASE("copies in every direction, and fills, match the oracle", "[any]") {
  test::dice dice{11};
  cltx::hsa_backend<> backend{machine(), GENERATE(true, false) ? cramped : cltx::hsa::settings{}};
  const std::pair<int, int> directions[] = {{memory::pageable, 0},
                                            {0, memory::pageable},
                                            {memory::pinned, last_gpu()},
                                            {last_gpu(), memory::pinned},
                                            {0, 0},
                                            {0, last_gpu()},
                                            {last_gpu(), 0}};
  for (int round = 0; round < 130; ++round) {
    for (const auto& [from, to] : directions) check(backend, {dice.any_shape(12000), from, to, dice});
    const byte_vector pattern = dice.bytes(round % 9 == 8 ? 3 : std::size_t{1} << round % 9);
    check(backend, {dice.any_shape(12000, pattern.size()), memory::pageable, 0, dice, pattern});
  }
}

TEST_CASE("large transfers, and pitches beyond a packet's reach", "[any]") {
  test::dice dice{12};
  cltx::hsa_backend<> backend{machine()};
  const std::size_t wide = (1 << 19) + 1;
  const test::shape shapes[] = {
      {{5'000'001, 1, 1}, {1, 0, 0}, {2, 0, 0}}, {{70'001, 40, 1}, {3, 70'003, 0}, {0, 70'001, 0}},
      {{5, 9, 1}, {1, wide, 0}, {0, 5, 0}},      {{5, 5, 3}, {0, 7, 35}, {2, wide, 5 * wide}},
      {{3, 2, 9000}, {0, 5, 15}, {1, 3, 6}},
  };
  for (const test::shape& shape : shapes)
    for (const auto& [from, to] :
         {std::pair{int{memory::pageable}, 0}, {0, memory::pageable}, {0, 0}, {0, last_gpu()}})
      check(backend, {shape, from, to, dice});
  check(backend, {{{3, 5, 1}, {1, 70'000'001, 0}, {0, 3, 0}}, 0, 0, dice});
}

TEST_CASE("a million rows at an odd pitch take four submissions, and sixteen in 3D", "[simulator]") {
  test::dice dice{13};
  cltx::hsa_backend<> backend{machine()};
  const auto [region, submissions] = GENERATE(std::pair<test::triple, std::size_t>{{1, 1'000'000, 1}, 4},
                                              std::pair<test::triple, std::size_t>{{1, 1000, 1000}, 16});
  transfer work{{region, {1, 3, 3003}, {2, 1, 1000}}, memory::pinned, 0, dice};
  const std::size_t before = simulated().submissions;
  REQUIRE(work.start(backend).accepted());
  REQUIRE(work.command.done.wait());
  CHECK(simulated().submissions - before == submissions);
  CHECK(work.ends_right());
}

TEST_CASE("peers copy directly exactly when they are linked", "[simulator]") {
  test::dice dice{14};
  cltx::hsa_backend<> backend{machine()};
  const std::size_t before = simulated().peer_copies;
  check(backend, {dice.shape_for({9, 9, 2}), 0, 1, dice});
  CHECK((simulated().peer_copies == before) ==
        (std::strstr(std::getenv("CLTX_SIMULATE"), "no-peers") != nullptr));
}

TEST_CASE("transfers return before they run, and run in the order of their dependencies", "[simulator]") {
  test::dice dice{15};
  cltx::hsa_backend<> backend{machine(), {.least_pinned = 0}};
  constexpr std::size_t size = 5000;
  const operand first{0, dice.bytes(size)}, second{1, dice.bytes(size)},
      host{memory::pageable, dice.bytes(size)};
  hsa_signal_t kernel{};
  hsa_signal_create(1, 0, nullptr, &kernel);
  const auto gate = cltx::hsa::completion::borrow(kernel);

  cltx::hsa::command filled{{&gate, 1}}, passed{{&filled.done, 1}}, read{{&passed.done, 1}};
  REQUIRE(backend.fill({{size}, {}, {"z", 1}}, first.at, filled).accepted());
  REQUIRE(backend.copy({{size}}, first.at, second.at, passed).accepted());
  REQUIRE(backend.copy({{size}}, second.at, host.at, read).accepted());
  std::this_thread::sleep_for(std::chrono::milliseconds{5});
  CHECK(!read.done.ended());
  CHECK(simulated().pins == 1);
  hsa_signal_store_screlease(kernel, 0);
  REQUIRE(read.done.wait());
  CHECK(test::first_difference(host.bytes(), byte_vector(size, 'z')) == -1);
  backend.reclaim();
  CHECK(simulated().pins == 0);

  hsa_signal_store_screlease(kernel, -1);
  CHECK(backend.fill({{size}}, first.at, filled).code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  hsa_signal_destroy(kernel);
}

TEST_CASE("pins stay within their budget, and overlapping transfers share or await them", "[simulator]") {
  test::dice dice{16};
  const operand host{memory::pageable, dice.bytes(200'000)}, video{0, byte_vector(200'000)};
  simulated().most_pinned_bytes = 0;
  {
    cltx::hsa_backend<> backend{machine(), cramped};
    for (const auto& [offset, size] : {std::pair<std::size_t, std::size_t>{0, 200'000},
                                       {199'000 - 1500, 2500},
                                       {0, 2040},
                                       {0, 2048},
                                       {8, 2000}}) {
      cltx::hsa::command command;
      REQUIRE(backend.copy({{size}, {offset}, {offset}}, host.at, video.at, command).accepted());
    }
  }
  CHECK(simulated().most_pinned_bytes > 0);
  CHECK(simulated().most_pinned_bytes <= cramped.most_pinned);
  CHECK(simulated().pins == 0);
  CHECK(test::first_difference(video.bytes(), host.bytes()) == -1);
}

TEST_CASE("failed allocations, pins and mappings leak nothing and hang nothing", "[simulator]") {
  test::dice dice{17};
  simulator::controls& control = simulated();
  int accepted = 0, declined = 0, failed = 0;
  for (int round = 0; round < 200; ++round) {
    const std::pair<int, int> directions[] = {{memory::pageable, 0}, {0, memory::pageable}, {0, 1}};
    transfer work{{{100, 90, 1}, {1, 101, 0}, {2, 103, 0}},
                  directions[round % 3].first,
                  directions[round % 3].second,
                  dice};
    const byte_vector untouched(
        work.destination.bytes().begin(),
        work.destination.bytes().begin() + static_cast<std::ptrdiff_t>(work.expected.size()));
    // The runtime keeps a block for its signals, so one backend goes first.
    static_cast<void>(cltx::hsa_backend<>{machine()});
    const std::size_t allocations = control.allocations;
    cltx::outcome result;
    {
      cltx::hsa_backend<> backend{machine(), cramped};
      const auto failures = {&control.fail_allocations, &control.fail_pins, &control.fail_mappings};
      for (simulator::failure* each : failures)
        if (dice.below(4) != 0) each->after(static_cast<int>(dice.below(3)));
      result = work.start(backend);
      for (simulator::failure* each : failures) each->never();
      REQUIRE(work.command.done.wait());
    }
    REQUIRE((control.allocations == allocations && control.pins == 0));
    if (result.accepted()) REQUIRE(work.ends_right());
    if (result.declined()) REQUIRE(test::first_difference(work.destination.bytes(), untouched) == -1);
    if (result.failed()) REQUIRE(result.code == CL_OUT_OF_RESOURCES);
    ++(result.accepted() ? accepted : result.declined() ? declined : failed);
  }
  CHECK((accepted > 0 && declined > 0 && failed > 0));
}

TEST_CASE("a large fill is left to a kernel", "[any]") {
  cltx::hsa_backend<> backend{machine(), {.largest_fill = 8}};
  cltx::hsa::command command;
  CHECK(backend.fill({{9}}, operand{0, byte_vector(9)}.at, command).declined());
}

TEST_CASE("without an engine the policy moves on", "[no-engine]") {
  hsa_init();
  cltx::policy<cltx::hsa_backend<>, cltx::host_backend<>> policy{cltx::hsa::devices::discover(),
                                                                 cltx::host::machine::detect()};
  char from[] = "ab", to[] = "..";
  cltx::hsa::command command;
  const auto on_host = policy.copy({{2}}, memory{from}, memory{to}, command);
  CHECK((on_host.accepted() && on_host.backend() == std::string{"host"} && to == std::string{"ab"}));
  const auto on_gpu = policy.copy({{2}}, memory{from}, memory{to, 0}, command);
  CHECK(on_gpu.declined());
  CHECK(on_gpu.answers[0].reason == std::string{"the GPU has no SDMA engine that copies rects"});
}

}  // namespace hsa_tests
