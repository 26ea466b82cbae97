// What reaches the engines, and what they are made to wait for.
#include "hsa/fixture.hpp"

#include <deque>

namespace hsa_tests {

TEST_CASE("a copy behind many kernels stalls no ring, and hands the runtime none of their signals",
          "[simulator]") {
  test::dice dice{31};
  cltx::hsa_backend<> backend{machine()};
  cltx::thread_scheduler later{1};
  const std::deque<gate> kernels(8);
  std::vector<completion> all(kernels.size());
  std::ranges::transform(kernels, all.begin(), &gate::done);
  transfer waiting{{{5, 9, 1}, {1, 7, 0}, {2, 9, 0}}, pinned, gpu0, dice};
  simulated().most_dependencies = 0;
  waiting.order = {.dependencies = all, .scheduler = &later};
  REQUIRE(waiting.start(backend).accepted());
  for (const gate& each : kernels) {
    check(backend, {one_row(64), pinned, gpu0, dice});
    CHECK(!waiting.order.done.ended());
    each.end();
  }
  CHECK(waiting.ends_right());
  CHECK(simulated().most_dependencies <= 1);
}

TEST_CASE("copies in one direction follow each other on the engine, with no scheduler", "[simulator]") {
  test::dice dice{32};
  cltx::hsa_backend<> backend{machine()};
  warm_up(backend);
  const std::size_t hops = has_rects(backend) ? 40 : 3, size = 8;
  const byte_vector start = dice.bytes((hops + 1) * size);
  const buffer video{gpu0, start}, host{pinned, byte_vector(size)};
  std::vector<completion> earlier;
  {
    const held_engines held;
    for (std::size_t i = 0; i < hops; ++i) {
      command order{.dependencies = earlier};
      REQUIRE(backend.copy({{size}, {i * size}, {(i + 1) * size}}, video.at, video.at, order).accepted());
      earlier.push_back(order.done);
    }
    command other_way{.dependencies = earlier};
    CHECK(backend.copy({{size}}, video.at, host.at, other_way).declined());
  }
  REQUIRE(earlier.back().wait());
  CHECK(std::ranges::all_of(earlier, &completion::ended));
  CHECK(test::first_difference(video.bytes().last(size), std::span{start}.first(size)) == -1);
}

TEST_CASE("each call of a transfer waits for the one before", "[sdma]") {
  test::dice dice{33};
  cltx::hsa_backend<> backend{machine()};
  warm_up(backend);
  transfer work{{{5, 9, 1}, {1, 7, 0}, {2, 9, 0}}, pinned, gpu0, dice};
  simulated().most_dependencies = 0;
  {
    const held_engines held;
    REQUIRE(work.start(backend).accepted());
  }
  REQUIRE(work.order.done.wait());
  CHECK(simulated().most_dependencies > 0);
  CHECK(work.ends_right());
}

TEST_CASE("a long copy within a GPU is not left to the runtime's shader", "[sdma]") {
  test::dice dice{39};
  cltx::hsa_backend<> backend{machine()};
  transfer work{{{1 << 20, 1, 1}, {1, 0, 0}, {2, 0, 0}}, gpu0, gpu0, dice};
  const std::size_t before = simulated().runtime_shader_bytes;
  check(backend, std::move(work));
  CHECK(simulated().runtime_shader_bytes == before);
}

TEST_CASE("no call waits for room on a busy engine", "[simulator]") {
  test::dice dice{34};
  cltx::hsa_backend<> backend{machine()};
  cltx::thread_scheduler later;
  constexpr std::size_t count = 600;
  const buffer host{pinned, dice.bytes(count)}, video{gpu0, byte_vector(count)};
  warm_up(backend);
  std::vector<command> orders(count, {.scheduler = &later});
  {
    const held_engines held;
    for (std::size_t i = 0; i < count; ++i)
      REQUIRE(backend.copy({{1}, {i}, {i}}, host.at, video.at, orders[i]).accepted());
    command impatient;
    CHECK(backend.copy({{1}}, host.at, video.at, impatient).declined());
  }
  CHECK(std::ranges::all_of(orders, [](const command& each) { return each.done.wait(); }));
  CHECK(test::first_difference(video.bytes(), host.bytes()) == -1);
}

TEST_CASE("a transfer of very many calls is not submitted by a call that may not wait", "[simulator]") {
  cltx::hsa_backend<> backend{machine()};
  const buffer host{pinned, byte_vector(1)}, video{gpu0, byte_vector(1)};
  constexpr std::size_t beyond_any_packet = std::size_t{1} << 40;
  command order;
  CHECK(backend.copy({{1, 1000}, {0, {beyond_any_packet}}, {0, {1}}}, host.at, video.at, order).declined());
}

TEST_CASE("a fill keeps its pattern's slot until the engine has read it", "[simulator]") {
  test::dice dice{35};
  cltx::hsa_backend<> backend{machine(), {.slot_size = 1024, .most_lanes = 1}};
  warm_up(backend);
  cltx::thread_scheduler later;
  std::deque<transfer> fills;
  for (int i = 0; i < 6; ++i) fills.emplace_back(one_row(256), pageable, gpu0, dice, dice.bytes(4));
  {
    const held_engines held;
    for (transfer& work : fills) {
      work.order = {.scheduler = &later};
      REQUIRE(work.start(backend).accepted());
    }
    let_engines_run();
  }
  for (const transfer& work : fills) CHECK(work.ends_right());
}

TEST_CASE("a backend's destructor waits for the engines", "[simulator]") {
  test::dice dice{36};
  transfer work{one_row(64), pinned, gpu0, dice};
  std::optional<cltx::hsa_backend<>> backend{machine()};
  warm_up(*backend);
  const held_engines held;
  REQUIRE(work.start(*backend).accepted());
  std::thread releaser{[] {
    let_engines_run();
    held_engines::release();
  }};
  backend.reset();
  CHECK(work.order.done.ended());
  releaser.join();
}

// Here the test plays the engine, to do what the simulated ones never do.
struct played_route {
  // Of `calls` calls, the runtime refuses all but `accepted`.
  completion transfer(int calls, int accepted, completion held = completion::open()) {
    route.transfer(held, [&](hsa_signal_t last) {
      for (int i = 0; i < calls; ++i) {
        const auto enqueue = [&](hsa_signal_t previous, hsa_signal_t signal) {
          if (i < accepted) made.push_back({previous, signal});
          return i < accepted;
        };
        if (!route.call(i + 1 == calls ? last : hsa_signal_t{}, enqueue)) return false;
      }
      return true;
    });
    return held;
  }

  void end(std::size_t call, hsa_signal_value_t value = 0) {
    hsa_signal_store_screlease(made[call].signal, value);
  }

  bool can_follow(const completion& earlier) {
    command order{.dependencies = {&earlier, 1}};
    const auto end_at_once = [](const completion& held) {
      held.finish(CL_SUCCESS);
      return cltx::outcome::accept();
    };
    return route.start(order, cltx::cpu_work::computes, end_at_once).accepted();
  }

  struct signals {
    hsa_signal_t previous, signal;
  };
  std::vector<signals> made;
  cltx::hsa::detail::route route;
};

TEST_CASE("a transfer that is refused part way fails once its earlier calls have ended", "[any]") {
  machine();
  played_route engine;
  const completion done = engine.transfer(2, 1);
  CHECK(!done.ended());
  CHECK(!engine.can_follow(done));
  engine.end(0);
  CHECK((!done.wait() && done.result() == CL_OUT_OF_RESOURCES));
}

TEST_CASE("an engine's error fails what follows it, and leaves nothing waiting", "[any]") {
  machine();
  played_route engine;
  const completion first = engine.transfer(1, 1), second = engine.transfer(1, 1);
  engine.end(0, -1);
  CHECK(!first.wait());
  CHECK(hsa_signal_load_relaxed(engine.made[1].previous) == 0);
  engine.end(1);
  CHECK(!second.wait());
}

TEST_CASE("a signal is not reused while a call polls it, and a lent one is never polled", "[any]") {
  const gate own;
  played_route engine;
  const completion first = engine.transfer(1, 1);
  CHECK(engine.can_follow(first));
  const completion lent = engine.transfer(1, 1, completion::open_on(own.signal));
  CHECK(!engine.can_follow(lent));
  engine.transfer(1, 1);
  CHECK(engine.made[1].signal.handle == own.signal.handle);
  CHECK(engine.made[2].previous.handle == engine.made[0].signal.handle);
  engine.end(0);
  CHECK(first.wait());
  engine.transfer(1, 1);
  CHECK(hsa_signal_load_relaxed(engine.made[0].signal) == 0);
  for (std::size_t call = 1; call < 4; ++call) engine.end(call);
}

TEST_CASE("the engine itself ends the adopter's signal, as profiling needs", "[sdma]") {
  test::dice dice{37};
  cltx::hsa_backend<> backend{machine()};
  warm_up(backend);
  const gate own, in_handler;
  transfer work{{{1, 100'000, 1}, {1, 3, 0}, {2, 1, 0}}, pinned, gpu0, dice},
      before{one_row(8), pinned, gpu0, dice};
  const std::size_t submissions = simulated().submissions;
  work.order = {.supplied = completion::open_on(own.signal)};
  {
    // With the runtime's thread for handlers kept busy, the CPU ends nothing.
    const held_engines held;
    REQUIRE(before.start(backend).accepted());
    before.order.done.when_ended(
        cltx::make_job([&] { wait_until([&] { return in_handler.done.ended(); }); }));
    REQUIRE(work.start(backend).accepted());
  }
  while (!own.done.ended()) std::this_thread::yield();
  CHECK(simulated().submissions - submissions == 1 + 4);  // all of its calls, not just the first
  CHECK(test::first_difference(work.destination.bytes(), work.expected) == -1);
  in_handler.end();
  CHECK(work.order.done.wait());
}

}  // namespace hsa_tests
