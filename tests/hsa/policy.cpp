// The AQL launcher, and the policy of kernels, SDMA and host.
#include "hsa/fixture.hpp"

#include <cltx/backend/hsa_policy.hpp>
#include <cltx_amd_kernels.hpp>

#include <deque>
#include <set>

namespace hsa_tests {

using blit_on_aql = cltx::blit_backend<cltx::hsa::aql_launcher>;

static_assert(cltx::backend<cltx::hsa_policy<>, cltx::hsa::operand, command>);
static_assert(cltx::thread_safe_backend<cltx::hsa_policy<>>);

// Does the transfer, and names the backend that took it.
std::string taker(cltx::hsa_policy<>& backends, transfer&& work) {
  work.order.may_wait = true;
  const auto choice = work.start(backends);
  INFO(work.shape << ": " << choice.reason);
  REQUIRE((choice.accepted() && work.ends_right()));
  return choice.backend();
}

TEST_CASE("kernels keep the promises, at any address", "[any]") {
  test::dice dice{51};
  cltx::hsa::aql_launcher launcher{machine(), cltx_amd_kernels()};
  INFO("CLTX_AMD_GPUS must list this machine's GPUs");
  REQUIRE(launcher.has_kernels(0));
  const blit_on_aql kernels{launcher};
  std::vector<std::pair<place, place>> directions{{gpu0, gpu0}, {pinned, last_gpu()}, {last_gpu(), pinned}};
  if (cltx::hsa::can_access(machine().gpus.back(), machine().gpus[0]))
    directions.emplace_back(last_gpu(), gpu0);
  CHECK(cltx::check_backend(kernels, rig_for(directions, 12, 9000)));
  check(kernels, {{{4, 700, 3}, {0, 8, 5600}, {4, 4, 2804}}, gpu0, gpu0, dice});  // several groups in y and z

  const buffer video{gpu0, byte_vector{0, 1, 2, 3, 4, 5, 6, 7}};
  auto* const start = static_cast<std::byte*>(video.at.handle);
  command order;
  REQUIRE((kernels.copy({{3}}, {start + 1, 0}, {start + 5, 0}, order).accepted() && order.done.wait()));
  CHECK(test::first_difference(video.bytes(), byte_vector{0, 1, 2, 3, 4, 1, 2, 3}) == -1);
}

TEST_CASE("the policy chooses by placement and shape", "[simulator]") {
  test::dice dice{52};
  cltx::hsa_policy<> backends{machine(), cltx_amd_kernels()};
  const test::shape row = one_row(64), rect{{5, 9, 1}, {1, 7, 0}, {2, 9, 0}};
  const std::string across_link = simulates_sdma_rects() ? "hsa" : "blit";
  const bool linked = cltx::hsa::can_access(machine().gpus[0], machine().gpus.back());
  const bool xgmi = simulated().machine.peers == simulator::peer_link::xgmi;

  const std::size_t dispatches = simulated().dispatches;
  CHECK(taker(backends, {row, gpu0, gpu0, dice}) == "blit");
  CHECK(taker(backends, {row, pageable, last_gpu(), dice, {1, 2}}) == "blit");
  CHECK(simulated().dispatches - dispatches == 2);
  CHECK(taker(backends, {one_row(63), pageable, gpu0, dice, {1, 2, 3}}) ==
        "hsa");  // no kernel has this period
  CHECK(taker(backends, {row, pinned, gpu0, dice}) == "hsa");
  CHECK(taker(backends, {rect, gpu0, pinned, dice}) == across_link);
  CHECK(taker(backends, {rect, pageable, gpu0, dice}) == "hsa");
  CHECK(taker(backends, {row, gpu0, last_gpu(), dice}) == "hsa");
  const std::string between_peers = taker(backends, {rect, gpu0, last_gpu(), dice});
  if (xgmi)
    CHECK(between_peers == "blit");
  else
    CHECK(between_peers == (linked ? across_link : "hsa"));
  CHECK(taker(backends, {rect, pinned, pageable, dice}) == "host");
  CHECK(taker(backends, {row, pageable, pinned, dice, {1}}) == "host");
}

TEST_CASE("no staged rect takes a call for each row, even without SDMA", "[simulator]") {
  test::dice dice{57};
  // Slots that are not aligned as the kernels need.
  cltx::hsa_policy<> backends{machine(), cltx_amd_kernels(), {.slot_size = 4099}};
  warm_up(backends);
  constexpr std::size_t rows = 5000, most_calls = rows / 20;
  const test::shape narrow{{3, rows, 1}, {1, 5, 0}, {2, 7, 0}};
  const auto calls = [] {
    return simulated().submissions + simulated().dispatches + simulated().runtime_dispatches;
  };
  const auto calls_for = [&](transfer&& work) {
    const std::size_t before = calls();
    check(backends, std::move(work));
    return calls() - before;
  };
  for (const auto& [from, to] : all_directions()) CHECK(calls_for({narrow, from, to, dice}) < most_calls);
  CHECK(calls_for({narrow, pageable, gpu0, dice, {1, 2, 3}}) < most_calls);  // no kernel has this period

  for (const auto& [from, to] : all_directions()) {
    const transfer work{narrow, from, to, dice};
    cltx::batch<> plans;
    plans.copy(test::copy_plan_of(narrow), work.source.at, work.destination.at);
    command order{.may_wait = true};
    const std::size_t before = calls();
    REQUIRE((cltx::run(backends, plans.prepare(), order).accepted() && order.done.wait()));
    CHECK((calls() - before < most_calls && work.ends_right()));
  }
}

TEST_CASE("without a code object for the GPU, everything still works", "[any]") {
  test::dice dice{53};
  const std::byte rubbish[200] = {};
  const cltx::hsa::code_object unfit[] = {{}, rubbish};
  cltx::hsa_policy<> backends{machine(), unfit, {.largest_fill = 8}};
  CHECK(!backends.has_kernels(0));
  for (const auto& [from, to] : all_directions())
    CHECK(taker(backends, {dice.shape_for({9, 5, 2}), from, to, dice}) == "hsa");

  // A large fill stays with SDMA even if the operand says that the CPU can address it.
  transfer fill{one_row(64), pageable, gpu0, dice, {1, 2}};
  byte_vector window(64);
  fill.destination.at.host = window.data();
  const std::string filler = taker(backends, std::move(fill));
  CHECK(filler == "hsa");
}

TEST_CASE("a code object whose kernels take further arguments is refused", "[simulator]") {
  // The start of a copy kernel's descriptor: the sizes of its group memory, private memory and arguments.
  const std::uint32_t descriptor[] = {0, 0, 264, 0}, with_hidden_arguments = 264 + 56;
  std::vector<std::vector<std::byte>> altered;
  for (const cltx::hsa::code_object original : cltx_amd_kernels()) {
    std::vector<std::byte>& code = altered.emplace_back(original.begin(), original.end());
    const auto found = std::ranges::search(code, std::as_bytes(std::span{descriptor}));
    REQUIRE(!found.empty());
    std::memcpy(&found[2 * sizeof(std::uint32_t)], &with_hidden_arguments, sizeof with_hidden_arguments);
  }
  const std::vector<cltx::hsa::code_object> candidates(altered.begin(), altered.end());
  CHECK(!cltx::hsa::aql_launcher{machine(), candidates}.has_kernels(0));
}

TEST_CASE("kernels follow each other on their queue, and no call waits for room in it", "[simulator]") {
  test::dice dice{54};
  cltx::hsa::aql_launcher launcher{machine(), cltx_amd_kernels()};
  const blit_on_aql kernels{launcher};
  cltx::thread_scheduler later;
  constexpr std::size_t chained = 200, count = 1100;  // more than the queue has packets
  const byte_vector start = dice.bytes(count + 1);
  const buffer video{gpu0, start};
  std::vector<command> orders(count);
  {
    const held_engines held;
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0 && i < chained) orders[i].dependencies = {&orders[i - 1].done, 1};
      if (i < chained) {
        REQUIRE(kernels.copy({{1}, {i}, {i + 1}}, video.at, video.at, orders[i]).accepted());
      } else {
        orders[i].scheduler = &later;
        const auto value = static_cast<std::uint8_t>(i);
        REQUIRE(kernels.fill({{1}, {i + 1}, {&value, 1}}, video.at, orders[i]).accepted());
      }
    }
    let_engines_run();
  }
  REQUIRE(std::ranges::all_of(orders, [](const command& each) { return each.done.wait(); }));
  byte_vector expected(count + 1, start[0]);
  for (std::size_t i = chained; i < count; ++i) expected[i + 1] = static_cast<std::uint8_t>(i);
  CHECK(test::first_difference(video.bytes(), expected) == -1);
}

TEST_CASE("random graphs of transfers cross between all three backends", "[simulator]") {
  test::dice dice{GENERATE(as<std::uint64_t>{}, 55, 56)};
  cltx::hsa_policy<> backends{machine(), cltx_amd_kernels(), cramped};
  cltx::thread_scheduler later;
  constexpr std::size_t size = 3000;

  // Each command depends on the last uses of its buffers, and some on an event that ends late, or fails.
  struct tracked {
    tracked(place where, byte_vector bytes) : memory{where, bytes}, model{std::move(bytes)} {}

    buffer memory;
    byte_vector model;
    completion last_use;
    bool has_failed = false;
  };
  std::deque<tracked> all;
  for (const place where : {pageable, pageable, pinned, gpu0, gpu0, place::device(1), last_gpu()})
    all.emplace_back(where, dice.bytes(size));
  const completion late = completion::open(), failing = completion::open();
  std::vector<std::pair<completion, bool>> expected_ends;
  std::set<std::string> takers;

  for (std::size_t step = 0; step < 120; ++step) {
    const std::size_t first = dice.below(all.size());
    tracked& from = all[first];
    tracked& to = all[(first + dice.between(1, all.size() - 1)) % all.size()];
    std::vector<completion> needed{from.last_use, to.last_use};
    if (step % 50 == 30) needed.push_back(late);
    if (step == 110) needed.push_back(failing);
    const bool fails = from.has_failed || to.has_failed || step == 110;

    const test::shape shape = dice.one_in(2)
                                  ? one_row(dice.between(1, size))
                                  : test::shape{{dice.between(1, 99), 3, 1}, {1, 101, 0}, {2, 500, 0}};
    const byte_vector pattern = dice.bytes(dice.one_in(4) ? 1 : 0);
    command order{.dependencies = needed, .scheduler = &later};
    const auto choice = pattern.empty()
                            ? backends.copy(test::copy_plan_of(shape), from.memory.at, to.memory.at, order)
                            : backends.fill(test::fill_plan_of(shape, pattern), to.memory.at, order);
    REQUIRE(choice.accepted());
    takers.insert(choice.backend());

    if (!fails && pattern.empty()) test::oracle_copy(shape, from.model.data(), to.model.data());
    if (!fails && !pattern.empty()) test::oracle_fill(shape, pattern, to.model.data());
    from.last_use = to.last_use = order.done;
    from.has_failed = to.has_failed = fails;
    expected_ends.emplace_back(order.done, !fails);
  }
  late.finish(CL_SUCCESS);
  failing.finish(CL_INVALID_VALUE);
  for (const auto& [done, succeeds] : expected_ends) REQUIRE(done.wait() == succeeds);
  for (const tracked& each : all) CHECK(test::first_difference(each.memory.bytes(), each.model) == -1);
  CHECK(takers == std::set<std::string>{"blit", "host", "hsa"});
}

TEST_CASE("without a GPU the ready-made policy is the host backend", "[no-gpu]") {
  cltx::hsa_policy<> backends{{}, cltx_amd_kernels()};
  char from[] = "ab", to[] = "..";
  command order;
  CHECK((backends.copy({{2}}, {from}, {to}, order).accepted() && to == std::string{"ab"}));
}

}  // namespace hsa_tests
