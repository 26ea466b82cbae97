// Batches on a real OpenCL device: tables among the arguments and on the device, and staged pieces.
#include "opencl/fixture.hpp"
#include "support/batch_script.hpp"

#include <cltx/backend/blit.hpp>
#include <cltx/backend/blit/opencl_launcher.hpp>
#include <cltx/backend/policy.hpp>
#include <cltx/backend/thread_scheduler.hpp>

#include <set>

namespace blit_batch_tests {

using cltx::blit::opencl_launcher;
using test::byte_vector;

// Memories from `first_on_host` on are the host's.
struct batch_fixture : test::fixture {
  using test::fixture::fixture;

  cltx::thread_scheduler later;
  opencl_launcher launcher{opencl_launcher::dispatch_of(context.get()), context.get(), id};
  cltx::policy<cltx::blit_backend<opencl_launcher>, cltx::host_backend<>> policy{launcher,
                                                                                 cltx::host::machine{}};
  std::set<std::string> ways;

  void check(const test::batch_script& script, std::size_t first_on_host, test::dice& dice) {
    std::vector<byte_vector> bytes = script.memories;
    std::vector<client::owned<cl_mem>> buffers;
    for (std::size_t i = 0; i < std::min(first_on_host, bytes.size()); ++i)
      buffers.push_back(buffer_of(bytes[i]));
    cltx::batch<cl_mem> batch;
    script.record(batch, [&](test::side at) -> cltx::batch_operand<cl_mem> {
      if (at.memory >= first_on_host) return bytes[at.memory].data() + at.view * test::view_step;
      return {buffers[at.memory].get(), at.view * test::view_step};
    });
    const cltx::prepared_batch ready = dice.one_in(2) ? batch.prepare() : batch.prepare(policy);
    for (int run = 0; run < 2; ++run) {
      cltx::blit::opencl_command command{.queue = q, .may_wait = dice.one_in(2), .scheduler = &later};
      const cltx::outcome result = cltx::run(policy, ready, command);
      INFO(result.reason);
      REQUIRE((result.accepted() && command.done.wait()));
      ways.insert(result.reason);
    }
    for (std::size_t i = 0; i < buffers.size(); ++i) bytes[i] = contents(buffers[i].get());
    const std::vector<byte_vector> expected = script.after(2);
    for (std::size_t i = 0; i < bytes.size(); ++i)
      REQUIRE(test::first_difference(bytes[i], expected[i]) == -1);
  }
};

TEST_CASE("batches on a device match their commands one by one") {
  batch_fixture f{GENERATE(cl_command_queue_properties{0},
                           cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE})};
  test::dice dice{41};
  constexpr std::size_t none_on_host = 100;
  for (int round = 0; round < 60; ++round) f.check(test::any_script(dice), none_on_host, dice);
  for (int round = 0; round < 15; ++round) {
    f.check(test::any_script(dice, {.memory_size = 400'000, .commands = 30, .volume = 60'000}), none_on_host,
            dice);
    // More buffers and plans than one launch takes.
    f.check(test::any_script(dice, {.memories = 80, .commands = 900, .volume = 100}), none_on_host, dice);
  }
  CHECK(f.ways == std::set<std::string>{"from a table"});

  for (int round = 0; round < 30; ++round)
    f.check(test::any_script(dice, {.memories = 4}), dice.between(1, 2), dice);
  CHECK(f.ways.contains("staged together"));
}

TEST_CASE_METHOD(batch_fixture, "staged pieces overflow their slots, and large ones go alone") {
  test::dice dice{42};
  test::batch_script script{{dice.bytes(8'000'000), dice.bytes(8'000'000)}, {}};
  const auto add = [&](std::size_t size, std::size_t at, std::size_t from, std::size_t to) {
    script.commands.push_back(
        {{{size, 1, 1}, {at + 1, size, size}, {at, size, size}}, {from, 0}, {to, 0}, {}});
  };
  for (std::size_t piece = 0; piece < 6; ++piece) add(900'000 + piece, piece * 1'000'000, 1, 0);
  add(1'500'000, 6'000'000, 1, 0);
  add(1'200'000, 0, 0, 1);
  check(script, 1, dice);
}

TEST_CASE_METHOD(batch_fixture, "a plan that is too large for one entry is cut up") {
  constexpr std::size_t size = cltx::blit::largest_table_entry + 40;
  const auto first = buffer(size), second = buffer_of(byte_vector(size + 2));
  cltx::batch<cl_mem> batch;
  batch.fill({{size}, {}, {"abcdefgh", 8}}, {first.get(), 0});
  batch.copy({{size}}, {first.get(), 0}, {second.get(), 1});
  cltx::blit::opencl_command command{.queue = q};
  REQUIRE(policy.run_batch(batch.prepare(), command).accepted());
  const byte_vector bytes = contents(second.get());
  CHECK((bytes.front() == 0 && bytes.back() == 0 && std::memcmp(&bytes[1], "abcdefgh", 8) == 0));
  CHECK(std::memcmp(&bytes[1], &bytes[9], size - 8) == 0);
}

TEST_CASE_METHOD(batch_fixture, "the driver tells a batch which buffers are aliases") {
  byte_vector host(8192);
  const auto parent = buffer(8192, CL_MEM_READ_ONLY),
             borrowed = buffer(8192, CL_MEM_USE_HOST_PTR, host.data());
  const auto child = sub_buffer(parent.get(), 4096, 64);
  const cltx::batch_operand<cl_mem> part = cltx::blit::describe(child.get());
  CHECK((part.root.handle == parent.get() && part.offset == 4096 && !part.root.kernels_write()));
  CHECK(cltx::blit::describe(borrowed.get()).root.host == host.data());

  cltx::batch<cl_mem> batch;
  batch.fill({{8}}, part);
  cltx::blit::opencl_command command{.queue = q};
  CHECK(cltx::run(policy, batch.prepare(policy), command).declined());
}

}  // namespace blit_batch_tests
