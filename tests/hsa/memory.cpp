// Pins, staging memory and grants.
#include "hsa/fixture.hpp"

namespace hsa_tests {
inline std::atomic<bool> grants_are_slow = false;
}

// Comes before the runtime's, to hold a thread up between reading a list of agents and writing it.
extern "C" hsa_status_t hsa_amd_agents_allow_access(std::uint32_t count, const hsa_agent_t* agents,
                                                    const std::uint32_t* flags, const void* allocation) {
  if (hsa_tests::grants_are_slow) hsa_tests::let_engines_run();
  static const auto real = reinterpret_cast<decltype(&hsa_amd_agents_allow_access)>(
      dlsym(RTLD_NEXT, "hsa_amd_agents_allow_access"));
  return real(count, agents, flags, allocation);
}

namespace hsa_tests {

// Pins whatever it can, in one piece.
inline const cltx::hsa::settings eager{.slot_size = 1024, .least_pinned = 0};

TEST_CASE("pins stay within their budget, and are gone when the transfer has ended", "[simulator]") {
  test::dice dice{41};
  cltx::hsa_backend<> backend{machine(), cramped};
  cltx::thread_scheduler later;
  transfer work{one_row(100'000), pageable, gpu0, dice};
  simulated().most_pinned_bytes = 0;
  simulated().pin_calls = 0;
  work.order = {.scheduler = &later};
  REQUIRE(work.start(backend).accepted());
  REQUIRE(work.order.done.wait());
  CHECK(simulated().pins == 0);
  CHECK(simulated().pin_calls > 1);
  CHECK(simulated().most_pinned_bytes <= cramped.most_pinned);
  CHECK(work.ends_right());
}

TEST_CASE("small or sparse memory is staged, as is what exceeds the budget", "[simulator]") {
  test::dice dice{42};
  cltx::hsa_backend<> backend{machine(), cramped};
  simulated().pin_calls = 0;
  check(backend, {one_row(cramped.least_pinned - 1), pageable, gpu0, dice});
  check(backend, {{{100, 30, 1}, {0, 500, 0}, {0, 100, 0}}, pageable, gpu0, dice});
  CHECK(simulated().pin_calls == 0);

  byte_vector other(cramped.most_pinned - 100);
  const cltx::hsa::detail::pin most{reinterpret_cast<std::byte*>(other.data()), other.size(),
                                    machine().gpus[0], cramped.most_pinned};
  REQUIRE(most.alias() != nullptr);
  simulated().pin_calls = 0;
  check(backend, {one_row(cramped.least_pinned), pageable, gpu0, dice});
  CHECK(simulated().pin_calls == 0);
}

TEST_CASE("backends that pin from one pointer at once leak nothing", "[simulator]") {
  test::dice dice{43};
  const std::size_t first_size = 8000;
  const std::size_t second_size = GENERATE(as<std::size_t>{}, 5000, 8000, 12000);
  const buffer host{pageable, dice.bytes(12000)};
  const buffer first{gpu0, byte_vector(first_size)}, second{gpu0, byte_vector(second_size)};
  std::atomic<bool> has_staged = false;
  cltx::hsa::settings watched = eager;
  watched.allocate_staging = [&](std::size_t, std::size_t size) {
    has_staged = true;
    return cltx::hsa::detail::allocate_pinned(machine().cpu.pool, size, machine().gpus);
  };
  cltx::hsa_backend<> one{machine(), eager}, another{machine(), watched};
  cltx::thread_scheduler later;
  command to_first{.scheduler = &later}, to_second{.scheduler = &later};
  const bool counts_pins = !simulated().machine.svm;
  {
    const held_engines held;
    simulated().pin_calls = 0;
    REQUIRE(one.copy({{first_size}}, host.at, first.at, to_first).accepted());
    wait_until([] { return simulated().pin_calls > 0; });
    REQUIRE(another.copy({{second_size}}, host.at, second.at, to_second).accepted());
    if (counts_pins && second_size != first_size) wait_until([&] { return has_staged.load(); });
    let_engines_run();
  }
  REQUIRE((to_first.done.wait() && to_second.done.wait()));
  CHECK(simulated().pins == 0);
  if (second_size == first_size) CHECK(!has_staged);
  CHECK(test::first_difference(first.bytes(), host.bytes().first(first_size)) == -1);
  CHECK(test::first_difference(second.bytes(), host.bytes().first(second_size)) == -1);
}

TEST_CASE("the adopter's own pin is used if it can be, and stays the adopter's", "[simulator]") {
  test::dice dice{44};
  cltx::hsa_backend<> backend{machine(), eager};
  const buffer host{pageable, dice.bytes(20000)}, video{last_gpu(), byte_vector(20000)};
  hsa_agent_t only_gpu0 = machine().gpus[0].agent;
  const bool for_all_gpus = GENERATE(true, false);
  void* alias = nullptr;
  REQUIRE(hsa_amd_memory_lock(host.at.host, 10000, for_all_gpus ? nullptr : &only_gpu0, for_all_gpus ? 0 : 1,
                              &alias) == HSA_STATUS_SUCCESS);
  const std::size_t pins = simulated().pins;
  for (const auto& [offset, size] :
       {std::pair<std::size_t, std::size_t>{0, 4000}, {4000, 6000}, {0, 10000}, {0, 20000}, {9000, 1001}}) {
    command cleared{.may_wait = true}, copied{.may_wait = true};
    REQUIRE(backend.fill({{size}, {offset}}, video.at, cleared).accepted());
    REQUIRE(backend.copy({{size}, {offset}, {offset}}, host.at, video.at, copied).accepted());
    CHECK(test::first_difference(video.bytes().subspan(offset, size), host.bytes().subspan(offset, size)) ==
          -1);
    CHECK(simulated().pins == pins);
  }
  hsa_amd_memory_unlock(host.at.host);
  CHECK(simulated().pins == 0);
}

TEST_CASE("the adopter may undo its own pin while a transfer shares it", "[simulator]") {
  test::dice dice{48};
  cltx::hsa_backend<> backend{machine(), eager};
  warm_up(backend);
  cltx::thread_scheduler later;
  transfer work{one_row(5000), pageable, gpu0, dice};
  void* alias = nullptr;
  REQUIRE(hsa_amd_memory_lock(work.source.at.host, 5000, nullptr, 0, &alias) == HSA_STATUS_SUCCESS);
  {
    const held_engines held;
    work.order = {.scheduler = &later};
    REQUIRE(work.start(backend).accepted());
    let_engines_run();
    hsa_amd_memory_unlock(work.source.at.host);
  }
  CHECK(work.ends_right());
  CHECK(simulated().pins == 0);
}

TEST_CASE("rows are pinned only for an engine that copies rects", "[simulator]") {
  test::dice dice{49};
  cltx::hsa_backend<> backend{machine(), eager};
  simulated().pin_calls = 0;
  check(backend, {{{100, 30, 1}, {0, 101, 0}, {0, 100, 0}}, pageable, gpu0, dice});
  CHECK((simulated().pin_calls > 0) == simulates_sdma_rects());
}

TEST_CASE("the runtime's own memory, passed as pageable, stays within the GPUs' reach", "[simulator]") {
  test::dice dice{45};
  cltx::hsa_backend<> backend{machine(), eager};
  const buffer host{pinned, dice.bytes(5000)}, video{gpu0, byte_vector(5000)};
  simulated().pin_calls = 0;
  command as_pageable{.may_wait = true}, as_pinned;
  REQUIRE(backend.copy({{2500}, {2500}, {2500}}, {host.at.host}, video.at, as_pageable).accepted());
  REQUIRE(backend.copy({{2500}}, host.at, video.at, as_pinned).accepted());
  REQUIRE(as_pinned.done.wait());
  CHECK(simulated().pin_calls == 0);
  CHECK(test::first_difference(video.bytes(), host.bytes()) == -1);
}

TEST_CASE("the runtime's own memory is staged for a GPU that cannot reach it", "[simulator]") {
  cltx::hsa_backend<> backend{machine(), eager};
  constexpr std::size_t size = 100, own_block = std::size_t{4} << 20;
  const auto host = allocate(machine().cpu.pool, own_block);
  std::memset(host.get(), 7, size);
  const buffer video{gpu0, byte_vector(size)};
  command order{.may_wait = true};
  REQUIRE(backend.copy({{size}}, {host.get()}, video.at, order).accepted());
  CHECK(holds_only(video, 7));
}

TEST_CASE("staging memory is the adopter's if it supplies any, and is bounded", "[any]") {
  test::dice dice{46};
  std::vector<std::pair<std::size_t, std::size_t>> requests;
  bool has_memory = false;
  cltx::hsa::settings tuning = cramped;
  tuning.allocate_staging = [&](std::size_t gpu, std::size_t size) -> std::shared_ptr<std::byte> {
    if (!has_memory) return nullptr;
    requests.emplace_back(gpu, size);
    return cltx::hsa::detail::allocate_pinned(machine().cpu.pool, size, machine().gpus);
  };
  cltx::hsa_backend<> backend{machine(), tuning};
  transfer work{one_row(1500), pageable, last_gpu(), dice};
  work.order.may_wait = true;
  CHECK(work.start(backend).declined());
  has_memory = true;
  for (int round = 0; round < 3; ++round) check(backend, {one_row(1500), pageable, last_gpu(), dice});
  CHECK(requests == decltype(requests){{last_gpu().device_index(), 4 * cramped.slot_size}});
}

// A host backend that notes which CPU owns the staging memory that it writes.
struct noting_host : cltx::host_backend<> {
  cltx::outcome copy(const cltx::copy_plan& plan, const void* source, void* slot,
                     cltx::host::dma next) const {
    *owner = cltx::hsa::detail::known_memory{slot}.info.agentOwner;
    return host_backend::copy(plan, source, slot, next);
  }

  hsa_agent_t* owner = nullptr;
};

TEST_CASE("staging memory is in the pool nearest to the GPU", "[simulator]") {
  test::dice dice{47};
  const auto cpus =
      cltx::hsa::detail::find_devices(HSA_DEVICE_TYPE_CPU, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED);
  hsa_agent_t owner{};
  noting_host cpu;
  cpu.owner = &owner;
  cltx::hsa_backend<noting_host> backend{machine(), cramped, cpu};
  for (std::size_t gpu = 0; gpu < simulator::gpu_count; ++gpu) {
    check(backend, {one_row(100), pageable, place::device(gpu), dice});
    CHECK(owner.handle == cpus.at(simulator::nearest_cpu[gpu]).agent.handle);
  }
}

TEST_CASE("two GPUs that are granted one allocation at once both keep it", "[simulator]") {
  const auto& gpus = machine().gpus;
  const bool linked = cltx::hsa::can_access(gpus[1], gpus[0]);
  // Smaller allocations share a block, whose grants the runtime accumulates.
  constexpr std::size_t own_block = std::size_t{4} << 20;
  std::vector<std::shared_ptr<void>> blocks(5);
  for (auto& block : blocks) block = allocate(gpus[0].pool, own_block);
  std::atomic<std::size_t> arrived = 0;
  const auto grant_all = [&](std::size_t visitor) {
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      for (++arrived; arrived < 2 * (i + 1);) std::this_thread::yield();
      cltx::hsa::grant_access(gpus[visitor], gpus[0], blocks[i].get());
    }
  };
  grants_are_slow = true;
  std::thread other{grant_all, 1};
  grant_all(2);
  other.join();
  grants_are_slow = false;
  for (const auto& block : blocks) {
    const cltx::hsa::detail::known_memory seen{block.get()};
    REQUIRE((seen.is_open_to(gpus[1]) == linked && seen.is_open_to(gpus[2]) == linked));
  }
}

TEST_CASE("failed allocations, pins and mappings leak nothing and hang nothing", "[simulator]") {
  test::dice dice{17};
  simulator::controls& control = simulated();
  {
    // The runtime keeps its queues, and a block for its signals.
    cltx::hsa_backend<> first{machine()};
    warm_up(first);
  }
  int accepted = 0, declined = 0, failed = 0;
  for (std::size_t round = 0; round < 90; ++round) {
    const std::pair<place, place> directions[] = {{pageable, gpu0}, {gpu0, pageable}, {gpu0, last_gpu()}};
    const auto [from, to] = directions[round % 3];
    transfer work{one_row(round % 2 == 0 ? 1500 : 9000), from, to, dice};
    const std::size_t allocations = control.allocations;
    cltx::outcome result;
    {
      cltx::hsa_backend<> backend{machine(), cramped};
      const auto failures = {&control.fail_allocations, &control.fail_pins, &control.fail_mappings};
      for (simulator::failure* each : failures)
        if (dice.below(4) != 0) each->after(static_cast<int>(dice.below(3)));
      work.order.may_wait = true;
      result = work.start(backend);
      for (simulator::failure* each : failures) each->never();
      REQUIRE(work.order.done.wait() == !result.failed());
    }
    REQUIRE((control.allocations <= allocations && control.pins == 0));
    if (result.accepted()) REQUIRE(work.ends_right());
    if (result.declined()) REQUIRE(work.is_untouched());
    if (result.failed()) REQUIRE(result.code == CL_OUT_OF_RESOURCES);
    accepted += result.accepted() ? 1 : 0;
    declined += result.declined() ? 1 : 0;
    failed += result.failed() ? 1 : 0;
  }
  CHECK((accepted > 0 && declined > 0 && failed > 0));
}

}  // namespace hsa_tests
