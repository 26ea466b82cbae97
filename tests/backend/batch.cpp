// Batches without a device: their steps, their merging, the host backend, and backends that know only plans.
#include "support/batch_script.hpp"
#include "support/catch.hpp"

#include <cltx/backend/batch.hpp>
#include <cltx/backend/policy.hpp>
#include <cltx/backend/thread_scheduler.hpp>

#include <string>

namespace batch_tests {

using test::byte_vector;
using cpu_command = cltx::command<cltx::cpu_completion>;

// Runs the parts last to first, which shows a hazard within a step as surely as threads would.
struct backwards_executor {
  std::size_t* most_parts;

  static std::size_t concurrency() { return 5; }
  void for_each(std::size_t count, const auto& task) const {
    *most_parts = std::max(*most_parts, count);
    while (count > 0) task(--count);
  }
};

// It knows nothing of batches, and declines its `refused`-th plan.
struct plain_backend {
  static constexpr const char* name = "plain";

  cltx::host_backend<> cpu{cltx::host::machine{}};
  int plans = 0, refused = 0;

  cltx::outcome copy(const cltx::copy_plan& plan, const cltx::operand<>& from, const cltx::operand<>& to,
                     auto&... current) {
    return ++plans == refused ? cltx::outcome::decline("no") : cpu.copy(plan, from, to, current...);
  }
  cltx::outcome fill(const cltx::fill_plan& plan, const cltx::operand<>& to, auto&... current) {
    return ++plans == refused ? cltx::outcome::decline("no") : cpu.fill(plan, to, current...);
  }
};

// An address to plan with; nothing runs there.
const void* nowhere(std::size_t index = 0) { return reinterpret_cast<const void*>((index + 1) << 28); }

TEST_CASE("a batch gives the bytes of its commands in order, in the fewest steps") {
  test::dice dice{31};
  std::size_t most_parts = 0, merged = 0;
  // With caches this small, every step is worth several threads.
  const cltx::host_backend<backwards_executor> shared{{.first_cache = 16, .core_cache = 64}, {&most_parts}};
  const cltx::host_backend<> alone;
  cltx::batch<> batch;
  for (int round = 0; round < 1200; ++round) {
    const test::batch_script script =
        test::any_script(dice, {.commands = round % 10 == 0 ? 600U : 60U, .has_odd_patterns = true});
    std::vector<byte_vector> bytes = script.memories;
    batch.clear();
    test::record_on_host(script, bytes, batch);
    const cltx::prepared_batch ready = batch.prepare();
    INFO("round " << round);
    REQUIRE(ready.is_exact());
    REQUIRE(ready.step_count() == script.fewest_steps());
    REQUIRE((cltx::run(shared, ready).accepted() && cltx::run(alone, ready).accepted()));
    REQUIRE((bytes == script.after(2)));
    merged += script.commands.size() - ready.items().size();
  }
  CHECK(most_parts >= backwards_executor::concurrency());
  CHECK(merged > 1000);
}

TEST_CASE("objects are told apart by handle, whatever else is said of them") {
  using memory = cltx::operand<int>;
  memory read_only{1};
  read_only.access = cltx::kernel_access::read_only;
  const auto steps_with = [](const cltx::batch_operand<int>& source) {
    cltx::batch<int> batch;
    for (int other = 10; other < 100; ++other) batch.fill({{8}}, {memory{other}, 0});
    batch.fill({{8}, {16}}, {memory{1}, 0});
    batch.copy({{8}}, source, {memory{2}, 0});
    return batch.prepare().step_count();
  };
  CHECK(steps_with({memory{1}, 8}) == 1);
  CHECK(steps_with({memory{1}, 9}) == 2);
  CHECK(steps_with({read_only, 9}) == 2);
  CHECK(steps_with({memory{3}, 16}) == 1);
  static_assert(!std::convertible_to<int, cltx::batch_operand<int>>);
  static_assert(!std::convertible_to<cl_mem, cltx::batch_operand<cl_mem>>);
}

struct wrapped_handle {
  int number = 0;

  bool operator==(const wrapped_handle& other) const { return number == other.number; }  // not constexpr
};
static_assert(std::equality_comparable<cltx::operand<wrapped_handle>>);

TEST_CASE("each plan keeps what was said of its own operands") {
  cltx::operand<int> read_only{1};
  read_only.access = cltx::kernel_access::read_only;
  cltx::batch<int> batch;
  batch.fill({{1}}, {cltx::operand<int>{1}, 0});
  batch.copy({{1}}, {read_only, 0}, {cltx::operand<int>{2}, 0});
  const cltx::prepared_batch ready = batch.prepare();
  REQUIRE(ready.step_count() == 2);  // over a single byte
  CHECK(ready.destination(ready.items()[0]).kernels_write());
  CHECK(!ready.source(ready.items()[1]).kernels_write());
}

TEST_CASE("neighbours that continue each other become one plan") {
  cltx::batch<> batch;
  for (std::size_t z = 0; z < 5; ++z)
    for (std::size_t y = 0; y < 4; ++y)
      for (std::size_t x = 0; x < 6; x += 2)
        batch.copy({{2}, {x + 10 * y + 100 * z}, {x + 6 * y + 24 * z}}, nowhere(0), nowhere(1));
  const cltx::prepared_batch ready = batch.prepare();
  REQUIRE(ready.items().size() == 1);
  CHECK(ready.items()[0].plan.region == cltx::byte_region{6, 4, 5});
  CHECK(ready.items()[0].plan.source.pitch == cltx::byte_pitch{10, 100});
}

TEST_CASE("tiles, columns and long chains are analysed exactly") {
  constexpr std::size_t count = 10'000, pitch = 8 * count;
  const auto shuffled = [](std::size_t index) { return index * 7919 % count; };
  cltx::batch<> columns, tiles, chain;
  for (std::size_t i = 0; i < count; ++i) {
    columns.copy({{8, 1000}, {}, {8 * shuffled(i), {pitch}}}, nowhere(0), nowhere(1));
    tiles.copy({{800, 10}, {}, {shuffled(i) % 100 * 800 + shuffled(i) / 100 * 10 * pitch, {pitch}}},
               nowhere(0), nowhere(1));
    chain.copy({{100}}, nowhere(i % 2), nowhere(1 - i % 2));
  }
  for (cltx::batch<>* each : {&columns, &tiles, &chain}) {
    const cltx::prepared_batch ready = each->prepare();
    CHECK(ready.is_exact());
    CHECK(ready.step_count() == (each == &chain ? count : 1));
  }
}

TEST_CASE("hostile overlaps fall back to the plain order, and the bytes stay right") {
  test::dice dice{32};
  test::batch_script script{{dice.bytes(1'000'000)}, {}};
  for (int i = 0; i < 3000; ++i) {
    const test::place at{dice.below(100'000), dice.between(100'000, 200'000), 1'000'000};
    script.commands.push_back({{{2, 5, 1}, at, at}, {}, {}, dice.bytes(1)});
  }
  std::vector<byte_vector> bytes = script.memories;
  cltx::batch<> batch;
  test::record_on_host(script, bytes, batch);
  const cltx::prepared_batch ready = batch.prepare();
  CHECK(!ready.is_exact());
  std::size_t most_parts = 0;
  const cltx::host_backend<backwards_executor> shared{{.first_cache = 16}, {&most_parts}};
  REQUIRE(cltx::run(shared, ready).accepted());
  CHECK((bytes == script.after()));
}

TEST_CASE("a prepared batch outlasts changes to its batch") {
  std::string text = "ab..";
  const cltx::host_backend<> cpu;
  cltx::batch<> batch;
  batch.copy({{1}, {0}, {2}}, text.data(), text.data());
  const cltx::prepared_batch first = batch.prepare();
  batch.copy({{1}, {2}, {3}}, text.data(), text.data());
  const cltx::prepared_batch both = batch.prepare();
  batch.clear();
  batch.fill({{0}}, text.data());
  CHECK((cltx::run(cpu, batch.prepare()).accepted() && text == "ab.."));
  CHECK((cltx::run(cpu, first).accepted() && text == "aba."));
  CHECK((cltx::run(cpu, both).accepted() && text == "abaa"));
}

TEST_CASE("a batch is one command, whether or not its backend knows batches") {
  test::dice dice{33};
  cltx::thread_scheduler later;
  cltx::host_backend<> cpu;
  cltx::policy<plain_backend, cltx::host_backend<>> plain_first;
  const auto check = [&](auto& backend) {
    const test::batch_script script = test::any_script(dice);
    std::vector<byte_vector> bytes = script.memories;
    const cltx::cpu_completion gate = cltx::cpu_completion::open();
    cpu_command command{.dependencies = {&gate, 1}, .scheduler = &later};
    if (dice.one_in(2)) command.supplied = cltx::cpu_completion::open();
    {
      cltx::batch<> batch;
      test::record_on_host(script, bytes, batch);
      REQUIRE(cltx::run(backend, batch.prepare(backend), command).accepted());
    }
    later.wait_until_idle();
    REQUIRE((bytes == script.memories && !command.done.result()));
    const bool fails = dice.one_in(4);
    gate.finish(fails ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
    REQUIRE(command.done.wait() == !fails);
    REQUIRE((bytes == script.after(fails ? 0 : 1)));
  };
  for (int round = 0; round < 50; ++round) {
    check(cpu);
    check(plain_first);
  }
  CHECK(plain_first.get<plain_backend>().plans > 50);
}

TEST_CASE("a batch is declined only if nothing has been touched") {
  const int refused = GENERATE(1, 2, 3);
  std::string text = "...";
  cltx::batch<> batch;
  for (std::size_t at = 0; at < 3; ++at) batch.fill({{1}, {at}, {&"abc"[at], 1}}, text.data());
  cltx::thread_scheduler later;
  plain_backend backend{.refused = refused};
  const cltx::cpu_completion gate = cltx::cpu_completion::open();
  cpu_command command{.dependencies = {&gate, 1}, .scheduler = &later};
  const cltx::outcome result = cltx::run(backend, batch.prepare(), command);
  CHECK(result.declined() == (refused == 1));
  CHECK(result.failed() == (refused > 1));
  if (result.failed()) CHECK(!command.done.result());  // the earlier plans still use the memory
  gate.finish(CL_SUCCESS);
  CHECK(command.done.wait() == result.declined());
  CHECK(text == std::array{"...", "a..", "ab."}[static_cast<std::size_t>(refused - 1)]);
  backend.plans = 0;
  CHECK(cltx::run(backend, batch.prepare()).result == result.result);
}

}  // namespace batch_tests
