// The kernels and the staging pipeline on a real OpenCL device, without the layer.
#include "opencl/fixture.hpp"
#include "support/plans.hpp"

#include <cltx/backend/blit.hpp>
#include <cltx/backend/blit/opencl_launcher.hpp>
#include <cltx/backend/policy.hpp>
#include <cltx/backend/thread_scheduler.hpp>

#include <set>

namespace blit_tests {

using cltx::blit::opencl_launcher;
using test::byte_vector;

using cltx::blit::opencl_command, cltx::blit::opencl_completion;
using memory = cltx::operand<cl_mem>;

enum class kind { copy, fill, download, upload };
enum class manner { waiting, scheduled, pinned };

struct blit_fixture : test::fixture {
  using test::fixture::fixture;

  cltx::thread_scheduler later;
  opencl_launcher launcher{opencl_launcher::dispatch_of(context.get()), context.get(), id};
  cltx::blit_backend<opencl_launcher> backend{launcher};
  std::set<std::string> ways;

  void check(kind what, const test::shape& s, const byte_vector& pattern, test::dice& dice,
             manner how = manner::waiting) {
    byte_vector source = dice.bytes(s.from.end(s.region)), actual = dice.bytes(s.to.end(s.region) + 40),
                expected = actual;
    what == kind::fill ? test::oracle_fill(s, pattern, expected.data())
                       : test::oracle_copy(s, source.data(), expected.data());
    const auto from = buffer_of(source), to = buffer_of(actual);
    // Memory that is only said to be pinned takes the same path.
    const auto host = [how](void* bytes) {
      return how == manner::pinned ? memory::pinned(bytes) : memory{bytes};
    };
    opencl_command command{.queue = q, .may_wait = how == manner::waiting, .scheduler = &later};
    const cltx::outcome result =
        what == kind::fill
            ? backend.fill(test::fill_plan_of(s, pattern), {to.get()}, command)
            : backend.copy(test::copy_plan_of(s),
                           what == kind::upload ? host(source.data()) : memory{from.get()},
                           what == kind::download ? host(actual.data()) : memory{to.get()}, command);
    INFO("kind " << static_cast<int>(what) << ", " << s << ": " << result.reason);
    REQUIRE((result.accepted() && command.done.wait()));
    REQUIRE(test::first_difference(what == kind::download ? actual : contents(to.get()), expected) == -1);
    ways.insert(result.reason);
  }
};

test::shape scaled_by(test::shape s, std::size_t unit) {
  s.region[0] *= unit;
  for (test::place* side : {&s.from, &s.to})
    *side = {side->offset * unit, side->row * unit, side->slice * unit};
  return s;
}

TEST_CASE_METHOD(blit_fixture, "every kernel matches the oracle") {
  test::dice dice{9};
  for (int round = 0; round < 1000; ++round) {
    const std::size_t volume = round % 50 == 0 ? 3'000'000 : 20'000,
                      unit = std::size_t{1} << dice.below(2) * dice.below(5);
    check(kind::copy, scaled_by(dice.any_shape(volume / unit), unit), {}, dice);
    const byte_vector pattern = dice.bytes(std::size_t{1} << dice.below(8));
    test::shape s = scaled_by(dice.any_shape(volume / pattern.size()), pattern.size());
    s.to.offset += dice.below(3);
    check(kind::fill, s, pattern, dice);
  }
  CHECK(ways.size() == cltx::blit::kernel_names.size());
  // More rows than the grid has groups for.
  check(kind::copy, {{129, 70'000, 1}, {0, 131, 0}, {1, 133, 0}}, {}, dice);
  check(kind::copy, {{129, 2, 70'000}, {0, 131, 393}, {1, 133, 266}}, {}, dice);
}

TEST_CASE("staged copies match the oracle") {
  blit_fixture f{GENERATE(cl_command_queue_properties{0},
                          cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE})};
  test::dice dice{10};
  const auto any_manner = [&] { return static_cast<manner>(dice.below(3)); };
  for (const kind what : {kind::download, kind::upload}) {
    for (int round = 0; round < 90; ++round) f.check(what, dice.any_shape(50'000), {}, dice, any_manner());
    for (const test::triple region :
         {test::triple{9'000'001, 1, 1}, {7, 1'300'000, 1}, {1'500'000, 3, 2}, {100, 300, 300}})
      f.check(what,
              {region,
               {3, region[0] + 1, (region[0] + 1) * (region[1] + 1)},
               {5, region[0] + 2, (region[0] + 2) * region[1]}},
              {}, dice, any_manner());
  }
  CHECK(f.ways == std::set<std::string>{"left to the scheduler", "packed on the device", "staged"});
}

TEST_CASE_METHOD(blit_fixture, "the blit backend declines what it must not or cannot do") {
  const auto bytes = buffer(64);
  char host[64] = {};
  opencl_command command{.queue = q};
  const cltx::copy_plan plan{{8}, {0}, {8}};
  memory plain{bytes.get()}, read_only = plain, write_only = plain;
  read_only.access = cltx::kernel_access::read_only;
  write_only.access = cltx::kernel_access::write_only;
  CHECK(backend.copy(plan, write_only, plain, command).declined());
  CHECK(backend.fill({{8}}, read_only, command).declined());
  CHECK(backend.fill({{9}, {}, {"abc", 3}}, plain, command).declined());
  CHECK(backend.copy(plan, {host}, plain, command).declined());

  const cltx::blit_backend choosy{launcher, {.on_device = {9, 2}}};
  CHECK(choosy.suits(plan, plain, plain).declined());
  CHECK(choosy.copy(plan, plain, plain, command).accepted());
  CHECK(command.done.wait());
}

TEST_CASE_METHOD(blit_fixture, "a policy of kernels and the host follows the queue and its dependencies") {
  cltx::policy<cltx::blit_backend<opencl_launcher>, cltx::host_backend<>> policy{launcher,
                                                                                 cltx::host::machine{}};
  const auto video = buffer(4);
  std::string first = "....", second = "....";
  const auto gate = user_event(), supplied = user_event();
  const opencl_completion opened = opencl_completion::of(gate.get());
  opencl_command filled{
      .queue = q, .dependencies = {&opened, 1}, .supplied = opencl_completion::of(supplied.get())};
  opencl_command read{.queue = q, .scheduler = &later}, copied = read;
  CHECK(policy.fill({{4}, {}, {"z", 1}}, {video.get()}, filled).backend() == std::string{"blit"});
  CHECK(policy.copy({{4}}, {video.get()}, {first.data()}, read).backend() == std::string{"blit"});
  CHECK(policy.copy({{4}}, {first.data()}, {second.data()}, copied).backend() == std::string{"host"});
  later.wait_until_idle();
  CHECK(second == "....");
  opened.finish(CL_COMPLETE);
  CHECK((copied.done.wait() && filled.supplied.wait()));
  CHECK(second == "zzzz");
}

TEST_CASE_METHOD(blit_fixture, "a failure after the call is returned by the next finish") {
  cltx::blit::queue_order order{opencl_launcher::dispatch_of(context.get()), q};
  opencl_command command{.queue = q, .scheduler = &later};
  command.queue.order = &order;
  command.queue.needs_done = false;
  const auto fail = [] { return cltx::outcome::fail(CL_OUT_OF_RESOURCES, "a piece failed"); };
  CHECK(run_in_turn(command, cltx::cpu_work::waits_for_device, fail).accepted());
  CHECK(order.finish() == CL_OUT_OF_RESOURCES);
  CHECK(order.finish() == CL_SUCCESS);
}

TEST_CASE_METHOD(blit_fixture, "a launcher with a builder suits nothing until its kernels are built") {
  opencl_launcher patient{opencl_launcher::dispatch_of(context.get()), context.get(), id, &later};
  const cltx::blit_backend kernels{patient};
  const auto video = buffer(8);
  CHECK(kernels.suits(cltx::fill_plan{{8}}, {video.get()}).declined());
  later.wait_until_idle();
  CHECK(kernels.suits(cltx::fill_plan{{8}}, {video.get()}).accepted());
}

}  // namespace blit_tests
