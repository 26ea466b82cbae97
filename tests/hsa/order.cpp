// Dependencies, failures, and calls that may not wait. A call that waits behind a gate hangs its test.
#include "hsa/fixture.hpp"

#include <cltx/backend/policy.hpp>

#include <sys/mman.h>

#include <deque>
#include <numeric>

namespace hsa_tests {

constexpr cl_int failed_dependency = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

TEST_CASE("a fill, a download and a host copy keep their order, and pass a failure on", "[any]") {
  const bool fails = GENERATE(false, true);
  const place between = GENERATE(pageable, pinned);
  cltx::policy<cltx::hsa_backend<>, cltx::host_backend<>> policy{machine(), cltx::host::machine::detect()};
  cltx::thread_scheduler later;
  constexpr std::size_t size = 5000;
  const buffer video{gpu0, byte_vector(size, 1)}, first{between, byte_vector(size, 2)},
      second{pageable, byte_vector(size, 3)};
  const gate kernel;

  command filled{.dependencies = kernel.list(), .scheduler = &later};
  command read{.dependencies = {&filled.done, 1}, .scheduler = &later};
  command copied{.dependencies = {&read.done, 1}, .scheduler = &later};
  REQUIRE(policy.fill({{size}, {}, {"z", 1}}, video.at, filled).accepted());
  REQUIRE(policy.copy({{size}}, video.at, first.at, read).accepted());
  const auto last = policy.copy({{size}}, first.at, second.at, copied);
  REQUIRE((last.accepted() && last.backend() == std::string{"host"}));
  let_engines_run();
  CHECK(!copied.done.ended());

  kernel.end(fails ? -1 : 0);
  CHECK(copied.done.wait() == !fails);
  CHECK(copied.done.result() == (fails ? failed_dependency : CL_SUCCESS));
  CHECK(holds_only(video, fails ? 1 : 'z'));
  CHECK(holds_only(first, fails ? 2 : 'z'));
  CHECK(holds_only(second, fails ? 3 : 'z'));
}

TEST_CASE("a failed dependency fails the call, a failed predecessor does not", "[any]") {
  test::dice dice{22};
  cltx::hsa_backend<> backend{machine()};
  const gate kernel;
  kernel.end(-1);
  transfer work{one_row(64), pinned, gpu0, dice};
  work.order = {.dependencies = kernel.list()};
  CHECK(work.start(backend).code == failed_dependency);
  CHECK((work.order.done.failed() && work.is_untouched()));
  work.order = {.predecessors = kernel.list()};
  CHECK((work.start(backend).accepted() && work.ends_right()));
}

TEST_CASE("a pending predecessor holds a transfer up, and an empty one too", "[any]") {
  test::dice dice{23};
  cltx::hsa_backend<> backend{machine()};
  cltx::thread_scheduler later;
  const gate kernel;
  transfer work{one_row(64), pinned, gpu0, dice};
  work.order = {.predecessors = kernel.list(), .scheduler = &later};
  command empty = work.order;
  REQUIRE(work.start(backend).accepted());
  REQUIRE(backend.copy({{0}}, work.source.at, work.destination.at, empty).accepted());
  let_engines_run();
  CHECK((!empty.done.ended() && !work.order.done.ended() && work.is_untouched()));
  kernel.end();
  CHECK((empty.done.wait() && work.ends_right()));
}

TEST_CASE("behind a pending dependency no call waits", "[any]") {
  test::dice dice{24};
  cltx::hsa_backend<> backend{machine()};
  cltx::thread_scheduler later;
  const gate kernel;
  const command gated{.dependencies = kernel.list(), .scheduler = &later};

  SECTION("nine small fills, each with its own pattern, and a second backend") {
    std::deque<transfer> fills;
    for (int i = 0; i < 9; ++i) {
      transfer& work = fills.emplace_back(one_row(256), pageable, gpu0, dice, dice.bytes(4));
      work.order = gated;
      REQUIRE(work.start(backend).accepted());
    }
    cltx::hsa_backend<> second{machine()};
    check(second, {dice.shape_for({9, 3, 1}), pinned, gpu0, dice});
    kernel.end();
    for (const transfer& work : fills) CHECK(work.ends_right());
  }

  SECTION("2 MiB and then 3 MiB from one pointer") {
    const buffer host{pageable, dice.bytes(3 << 20)};
    const buffer small{gpu0, byte_vector(2 << 20)}, large{gpu0, byte_vector(3 << 20)};
    command first = gated, second = gated;
    REQUIRE(backend.copy({{2 << 20}}, host.at, small.at, first).accepted());
    REQUIRE(backend.copy({{3 << 20}}, host.at, large.at, second).accepted());
    kernel.end();
    REQUIRE((first.done.wait() && second.done.wait()));
    CHECK(test::first_difference(small.bytes(), host.bytes().first(2 << 20)) == -1);
    CHECK(test::first_difference(large.bytes(), host.bytes()) == -1);
  }

  SECTION("an upload of 300 MiB") {
    // The dependency fails, so the memory is never touched, and costs the test nothing.
    constexpr std::size_t size = std::size_t{300} << 20;
    void* const host = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const auto video = allocate(machine().gpus[0].pool, size);
    command upload = gated;
    REQUIRE(backend.copy({{size}}, {host}, {video.get(), 0}, upload).accepted());
    CHECK(!upload.done.ended());
    kernel.end(-1);
    CHECK(!upload.done.wait());
    munmap(host, size);
  }

  SECTION("600 copies") {
    constexpr std::size_t count = 600;
    const buffer host{pinned, dice.bytes(count)}, video{gpu0, byte_vector(count)};
    std::vector<command> orders(count, gated);
    for (std::size_t i = 0; i < count; ++i)
      REQUIRE(backend.copy({{1}, {i}, {i}}, host.at, video.at, orders[i]).accepted());
    kernel.end();
    CHECK(std::ranges::all_of(orders, [](const command& each) { return each.done.wait(); }));
    CHECK(test::first_difference(video.bytes(), host.bytes()) == -1);
  }
}

TEST_CASE("an upload of more than may be pinned at once waits for its dependency, and then arrives",
          "[.][large]") {
  std::vector<std::uint32_t> words((std::size_t{300} << 20) / sizeof(std::uint32_t));
  std::iota(words.begin(), words.end(), 1);
  const std::size_t size = std::span{words}.size_bytes();
  const buffer video{gpu0, byte_vector(size)};
  cltx::hsa_backend<> backend{machine()};
  cltx::thread_scheduler later;
  const gate kernel;
  simulated().most_pinned_bytes = 0;

  command upload{.dependencies = kernel.list(), .scheduler = &later};
  REQUIRE(backend.copy({{size}}, {words.data()}, video.at, upload).accepted());
  let_engines_run();
  CHECK((!upload.done.ended() && simulated().most_pinned_bytes == 0));
  kernel.end();
  REQUIRE(upload.done.wait());
  CHECK(std::memcmp(video.bytes().data(), words.data(), size) == 0);
  CHECK(simulated().most_pinned_bytes > 0);
  CHECK(simulated().most_pinned_bytes <= cltx::hsa::settings{}.most_pinned);
  CHECK(simulated().pins == 0);
}

TEST_CASE("thirty thousand pending commands in a chain all end", "[any]") {
  cltx::hsa_backend<> backend{machine()};
  cltx::thread_scheduler later;
  const buffer host{pinned, byte_vector(1, 1)}, video{gpu0, byte_vector(1, 2)};
  const gate kernel;
  completion last = kernel.done;
  bool all_accepted = true;
  for (int i = 0; i < 30'000; ++i) {
    command order{.dependencies = {&last, 1}, .scheduler = &later};
    all_accepted = backend.copy({{1}}, host.at, video.at, order).accepted() && all_accepted;
    last = order.done;
  }
  CHECK(all_accepted);
  kernel.end(-1);
  CHECK(!last.wait());
  CHECK(holds_only(video, 2));
}

TEST_CASE("a signal that raises no interrupt can be a dependency", "[any]") {
  test::dice dice{25};
  cltx::hsa_backend<> backend{machine()};
  cltx::thread_scheduler later;
  hsa_signal_t signal{};
  REQUIRE(hsa_signal_create(1, 1, &machine().gpus[0].agent, &signal) == HSA_STATUS_SUCCESS);
  const completion kernel = completion::borrow(signal);
  transfer work{one_row(64), pinned, gpu0, dice};
  work.order = {.dependencies = {&kernel, 1}, .scheduler = &later};
  REQUIRE(work.start(backend).accepted());
  later.wait_until_idle();
  check(backend, {one_row(64), pinned, gpu0, dice});  // looking at it starves no other handler
  CHECK(work.is_untouched());
  hsa_signal_store_screlease(signal, 0);
  CHECK(work.ends_right());
  hsa_signal_destroy(signal);
}

TEST_CASE("a completion's signal reaches 0 whether it succeeds or fails", "[any]") {
  machine();
  const cl_int code = GENERATE(CL_SUCCESS, CL_INVALID_VALUE);
  const completion asked_early = completion::open(), asked_late = completion::open();
  CHECK(hsa_signal_load_relaxed(asked_early.signal()) == 1);
  asked_early.finish(code);
  asked_late.finish(code);
  CHECK(hsa_signal_load_relaxed(asked_early.signal()) == 0);
  CHECK(hsa_signal_load_relaxed(asked_late.signal()) == 0);
  CHECK(asked_late.result() == code);
  CHECK(completion::borrow({}).empty());
}

TEST_CASE("the adopter's own signal ends with any kind of transfer, and is free again at once", "[any]") {
  test::dice dice{26};
  cltx::hsa_backend<> backend{machine(), cramped};
  const gate own;
  for (const auto& [from, to] : all_directions()) {
    transfer work{{{301, 9, 1}, {1, 303, 0}, {2, 305, 0}}, from, to, dice}, next{one_row(9), from, to, dice};
    work.order = {.may_wait = true, .supplied = completion::open_on(own.signal)};
    next.order = {.may_wait = true};
    REQUIRE((work.start(backend).accepted() && next.start(backend).accepted()));
    REQUIRE(work.order.done.wait());
    CHECK(work.order.done.signal().handle == own.signal.handle);
    CHECK(hsa_signal_exchange_relaxed(own.signal, 1) == 0);
    CHECK((work.ends_right() && next.ends_right()));
  }
}

TEST_CASE("threads share one backend", "[any]") {
  cltx::hsa::settings tuning = cramped;
  tuning.most_lanes = 2;
  cltx::hsa_backend<> backend{machine(), tuning};
  cltx::thread_scheduler later;
  std::atomic<int> wrong = 0;
  const auto work_hard = [&](std::uint64_t seed) {
    test::dice dice{seed};
    for (const auto& [from, to] : all_directions()) {
      transfer copy{dice.shape_for({dice.between(1, 2000), 3, 1}), from, to, dice};
      transfer fill{one_row(3000), pageable, gpu0, dice, dice.bytes(4)};
      copy.order = {.may_wait = dice.one_in(2), .scheduler = &later};
      fill.order = {.may_wait = true};
      if (!copy.start(backend).accepted() || !fill.start(backend).accepted()) ++wrong;
      if (!copy.ends_right() || !fill.ends_right()) ++wrong;
    }
  };
  std::vector<std::thread> threads(4);
  for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = std::thread{work_hard, i};
  for (std::thread& each : threads) each.join();
  CHECK(wrong == 0);
}

}  // namespace hsa_tests
