// The kernels and the staging pipeline on a real OpenCL device, without the layer.
#include "opencl/fixture.hpp"
#include "support/plans.hpp"

#include <cltx/backend/blit.hpp>
#include <cltx/backend/blit/opencl_launcher.hpp>
#include <cltx/backend/check.hpp>
#include <cltx/backend/policy.hpp>
#include <cltx/backend/thread_scheduler.hpp>

namespace blit_tests {

using cltx::blit::opencl_launcher;
using test::byte_vector;

using cltx::blit::opencl_command, cltx::blit::opencl_completion;
using memory = cltx::operand<cl_mem>;

enum class kind { copy, download, upload };
enum class manner { waiting, scheduled, pinned };

struct blit_fixture : test::fixture {
  using test::fixture::fixture;

  cltx::thread_scheduler later;
  opencl_launcher launcher{opencl_launcher::dispatch_of(context.get()), context.get(), id};
  cltx::blit_backend<opencl_launcher> backend{launcher};

  void check(kind what, const test::shape& s, test::dice& dice, manner how = manner::waiting) {
    byte_vector source = dice.bytes(s.from.end(s.region)), actual = dice.bytes(s.to.end(s.region) + 40),
                expected = actual;
    test::oracle_copy(s, source.data(), expected.data());
    const auto from = buffer_of(source), to = buffer_of(actual);
    // Memory that is only said to be pinned takes the same path.
    const auto host = [how](void* bytes) {
      return how == manner::pinned ? memory::pinned(bytes) : memory{bytes};
    };
    opencl_command command{.queue = q, .may_wait = how == manner::waiting, .scheduler = &later};
    const cltx::outcome result =
        backend.copy(test::copy_plan_of(s), what == kind::upload ? host(source.data()) : memory{from.get()},
                     what == kind::download ? host(actual.data()) : memory{to.get()}, command);
    INFO("kind " << static_cast<int>(what) << ", " << s << ": " << result.reason);
    REQUIRE((result.accepted() && command.done.wait()));
    REQUIRE(test::first_difference(what == kind::download ? actual : contents(to.get()), expected) == -1);
  }
};

cltx::testing::rig<cl_mem, opencl_completion> rig_for(const test::fixture& f,
                                                      std::vector<cltx::testing::route> routes) {
  const auto allocate = [&f](cltx::place where, const byte_vector& bytes) -> cltx::testing::memory<cl_mem> {
    if (where.is_pinned()) {  // memory that is only said to be pinned takes the same path
      const auto host = std::make_shared<byte_vector>(bytes);
      return {memory::pinned(host->data()), [host] { return *host; }};
    }
    const std::shared_ptr<_cl_mem> video = f.buffer_of(bytes);
    return {video.get(), [&f, video, size = bytes.size()] {
              byte_vector found(size);
              client::check(clEnqueueReadBuffer(f.another_queue().get(), video.get(), CL_TRUE, 0, size,
                                                found.data(), 0, nullptr, nullptr));
              return found;
            }};
  };
  return {
      .routes = std::move(routes),
      .fills = {},
      .allocate = allocate,
      .prototype = {.queue = f.q},
      .open = [&f] { return opencl_completion::of(f.user_event().get()); },
      .may_decline = false,
      // PoCL 3.1 corrupts its heap when it terminates a command whose event nobody holds.
      .fails_completions = !client::text_info(clGetDeviceInfo, f.id, CL_DRIVER_VERSION).starts_with("3.1")};
}

constexpr cltx::place on_device = cltx::place::device();

TEST_CASE_METHOD(blit_fixture, "every kernel keeps the promises") {
  auto rig = rig_for(*this, {{on_device, on_device}});
  rig.fills = {on_device};
  rig.rounds = 600;
  const cltx::testing::report found = cltx::check_backend(backend, rig);
  CHECK(found);
  for (const char* const kernel : cltx::blit::kernel_names) CHECK(found.reasons.contains(kernel));
  rig.rounds = 20;
  rig.volume = 3'000'000;
  CHECK(cltx::check_backend(backend, rig));

  // More rows than the grid has groups for.
  test::dice dice{9};
  check(kind::copy, {{129, 70'000, 1}, {0, 131, 0}, {1, 133, 0}}, dice);
  check(kind::copy, {{129, 2, 70'000}, {0, 131, 393}, {1, 133, 266}}, dice);
}

TEST_CASE("staged copies keep the promises") {
  blit_fixture f{GENERATE(cl_command_queue_properties{0},
                          cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE})};
  constexpr cltx::place pageable = cltx::place::pageable(), pinned = cltx::place::pinned();
  CHECK(cltx::check_backend(
      f.backend,
      rig_for(f, {{pageable, on_device}, {on_device, pageable}, {pinned, on_device}, {on_device, pinned}})));

  // More than the slots hold at once.
  test::dice dice{10};
  for (const kind what : {kind::download, kind::upload})
    for (const test::triple region :
         {test::triple{9'000'001, 1, 1}, {7, 1'300'000, 1}, {1'500'000, 3, 2}, {100, 300, 300}})
      f.check(what,
              {region,
               {3, region[0] + 1, (region[0] + 1) * (region[1] + 1)},
               {5, region[0] + 2, (region[0] + 2) * region[1]}},
              dice, static_cast<manner>(dice.below(3)));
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

TEST_CASE_METHOD(blit_fixture, "work on the CPU keeps the order of its queue, seen by the driver or not") {
  const cl_icd_dispatch& api = opencl_launcher::dispatch_of(context.get());
  cltx::blit::queue_order order{api, q};
  std::vector<int> ran;
  const auto append = [&](int step, std::span<const cltx::blit::opencl_completion> dependencies = {}) {
    opencl_command command{.queue = q, .dependencies = dependencies, .scheduler = &later};
    command.queue.order = &order;
    command.queue.needs_done = false;
    REQUIRE(run_in_turn(command, cltx::cpu_work::waits_for_device, [&ran, step] {
              std::this_thread::sleep_for(std::chrono::milliseconds{10 - step});
              ran.push_back(step);
              return cltx::outcome::accept();
            }).accepted());
  };
  const auto wait_in_driver = [&](cl_event gate) {
    REQUIRE(order.pass([&] { return clEnqueueMarkerWithWaitList(q, 1, &gate, nullptr); }) == CL_SUCCESS);
  };
  REQUIRE(order.finish() == CL_SUCCESS);

  SECTION("behind other such work") {
    for (int step = 0; step < 3; ++step) append(step);
  }
  SECTION("behind a command that the driver holds up") {
    const auto gate = user_event();
    wait_in_driver(gate.get());
    for (int step = 1; step < 3; ++step) append(step);
    later.wait_until_idle();
    ran.push_back(0);
    clSetUserEventStatus(gate.get(), CL_COMPLETE);
  }
  SECTION("before a command of the driver's") {
    for (int step = 0; step < 2; ++step) append(step);
    order.pass([&] { return clEnqueueMarkerWithWaitList(q, 0, nullptr, nullptr); });
    clFinish(q);
    ran.push_back(2);
  }
  SECTION("behind work with a dependency") {
    const auto gate = user_event();
    const auto dependency = cltx::blit::opencl_completion::of(gate.get());
    append(1, {&dependency, 1});
    append(2);
    later.wait_until_idle();
    ran.push_back(0);
    clSetUserEventStatus(gate.get(), CL_COMPLETE);
  }
  REQUIRE(order.finish() == CL_SUCCESS);
  CHECK(ran == std::vector{0, 1, 2});
}

TEST_CASE_METHOD(blit_fixture, "a queue is crowded while 64 transfers wait in the driver's sight") {
  cltx::blit::queue_order order{opencl_launcher::dispatch_of(context.get()), q};
  const auto gate = user_event();
  const auto dependency = cltx::blit::opencl_completion::of(gate.get());
  std::size_t waiting = 0;
  for (; waiting < 100 && !order.is_crowded(); ++waiting) {
    opencl_command command{.queue = q, .dependencies = {&dependency, 1}, .scheduler = &later};
    command.queue.order = &order;
    static_cast<void>(run_in_turn(command, cltx::cpu_work::computes, [] { return cltx::outcome::accept(); }));
  }
  CHECK(waiting == 64);
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  CHECK(order.finish() == CL_SUCCESS);
  CHECK(!order.is_crowded());
}

TEST_CASE_METHOD(blit_fixture, "a poller runs each watcher when its own event ends, well or not") {
  cltx::blit::event_poller poller;
  const auto first = user_event(), second = user_event();
  const auto follow = [&](cl_event event) {
    auto watched = cltx::blit::opencl_completion::of(event);
    watched.poller = &poller;
    const auto follower = cltx::cpu_completion::open();
    relay(watched, follower);
    return follower;
  };
  const cltx::cpu_completion after_first = follow(first.get()), after_second = follow(second.get());
  clSetUserEventStatus(second.get(), CL_OUT_OF_RESOURCES);
  CHECK(!after_second.wait());
  CHECK(!after_first.result());
  clSetUserEventStatus(first.get(), CL_COMPLETE);
  CHECK(after_first.wait());
}

TEST_CASE_METHOD(blit_fixture, "a queue's poller watches a command's dependencies too") {
  static std::atomic<int> callbacks_set = 0;
  cl_icd_dispatch counting{};
  std::memcpy(&counting, &opencl_launcher::dispatch_of(context.get()),
              offsetof(cl_icd_dispatch, clEnqueueSVMMigrateMem));
  counting.clSetEventCallback = [](auto... arguments) {
    ++callbacks_set;
    return clSetEventCallback(arguments...);
  };
  cltx::blit::event_poller poller;
  const auto gate = user_event();
  const auto dependency = opencl_completion::of(counting, gate.get());
  opencl_command command{.queue = q, .dependencies = {&dependency, 1}, .scheduler = &later};
  command.queue.poller = &poller;
  REQUIRE(run_in_turn(command, cltx::cpu_work::computes, [] { return cltx::outcome::accept(); }).accepted());
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  CHECK(command.done.wait());
  CHECK(callbacks_set == 0);
  poller.stop();
  later.wait_until_idle();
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
