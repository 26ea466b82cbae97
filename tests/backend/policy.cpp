// The policy's choice, and a command's turn.
#include "support/catch.hpp"
#include "support/fake_device.hpp"

#include <cltx/backend/command_order.hpp>
#include <cltx/backend/policy.hpp>
#include <cltx/diagnostics.hpp>

#include <string>

namespace policies {

using cltx::outcome;
using host = cltx::host_backend<>;
using test::counted_completion, test::device_command, test::device_operand;

// Synchronous, on plain pointers.
template <int Number>
struct linear_backend {
  static constexpr const char* name = Number == 1 ? "dma" : "other";

  static outcome suits(const cltx::copy_plan& plan, void*, void*) {
    return plan.region.width > 1 ? outcome::accept() : outcome::decline("one byte is too small");
  }

  static outcome copy(const cltx::copy_plan& plan, void* source, void* destination) {
    if (plan.region.width > 16) return outcome::fail(CL_OUT_OF_RESOURCES, "the ring is full");
    if (plan.region.height > 1) return outcome::decline("the engine has no strides");
    test::follow(plan, source, destination);
    return outcome::accept("linear");
  }

  static outcome fill(const cltx::fill_plan&, void*) { return outcome::decline("the engine cannot fill"); }
};

using mixed = cltx::policy<test::engine_backend, host>;
static_assert(std::same_as<mixed::command, device_command> && std::same_as<mixed::operand, device_operand>);
static_assert(std::same_as<cltx::policy<host>::command, cltx::command<cltx::cpu_completion>>);
static_assert(std::same_as<cltx::policy<cltx::policy<host>, mixed>::command, device_command>);
static_assert(cltx::backend<mixed, device_operand, device_command>);
static_assert(cltx::thread_safe_backend<cltx::policy<host>> && !cltx::thread_safe_backend<mixed>);

TEST_CASE("a policy takes the first backend that does not decline, and says why") {
  cltx::policy<linear_backend<1>, host> policy;
  std::string from = "abcdefghijklmnopqrstuvwxyz", to(26, '.');
  void *source = from.data(), *destination = to.data();

  CHECK(fmt::format("{}", policy.copy({{2}}, source, destination)) == "dma accepted: linear");
  const auto strided = policy.copy({{2, 2}, {4, {3}}, {2, {2}}}, source, destination);
  CHECK(strided.backend() == std::string{"host"});
  CHECK(cltx::to_string(strided) ==
        "dma declined: the engine has no strides; host accepted: the CPU addresses every operand");
  CHECK(policy.copy({{1}, {25}, {6}}, source, destination).backend() == std::string{"host"});

  const auto failure = policy.copy({{20}}, source, destination);
  CHECK(failure.code == CL_OUT_OF_RESOURCES);
  CHECK(cltx::to_string(failure) == "dma failed: the ring is full");

  const auto nobody = policy.fill({{1}}, static_cast<void*>(nullptr));
  CHECK(nobody.declined());
  CHECK(nobody.code != CL_SUCCESS);
  CHECK(to.substr(0, 8) == "abefhiz.");
}

TEST_CASE("a transfer does not fail because each backend preferred the other") {
  cltx::policy<linear_backend<1>, linear_backend<2>> policy;
  char from = 'a', to = '.';
  void *source = &from, *destination = &to;
  CHECK(policy.suits(cltx::copy_plan{{1}}, source, destination).declined());
  CHECK(cltx::to_string(policy.copy({{1}}, source, destination)) ==
        "dma declined: one byte is too small; other declined: one byte is too small; dma accepted: linear");
  CHECK(to == 'a');
}

struct turns {
  cltx::thread_scheduler later{1};
  counted_completion gate = counted_completion::open();
  std::string from = "new", to = "old";

  outcome copy(device_command& current) { return host{}.copy({{3}}, {from.data()}, {to.data()}, current); }
};

TEST_CASE_METHOD(turns, "a host copy behind a dependency is declined, or left to the scheduler") {
  device_command neither{.dependencies = {&gate, 1}};
  CHECK(copy(neither).declined());
  device_command scheduled{.dependencies = {&gate, 1}, .scheduler = &later};
  REQUIRE(copy(scheduled).accepted());
  later.wait_until_idle();
  CHECK(!scheduled.done.result());
  CHECK(to == "old");
  from = "now";
  gate.finish(CL_SUCCESS);
  CHECK(scheduled.done.wait());
  CHECK(to == "now");
}

TEST_CASE_METHOD(turns, "a failed dependency stops a transfer, and a failed predecessor does not") {
  gate.finish(CL_OUT_OF_RESOURCES);
  device_command dependent{.dependencies = {&gate, 1}};
  if (GENERATE(true, false)) dependent.scheduler = &later;
  static_cast<void>(copy(dependent));
  CHECK(!dependent.done.wait());
  CHECK(dependent.done.result() == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  CHECK(to == "old");

  device_command successor{.predecessors = {&gate, 1}};
  CHECK(copy(successor).accepted());
  CHECK(successor.done.empty());
  CHECK(to == "new");
}

TEST_CASE_METHOD(turns, "work that fails or runs out of memory fails its command") {
  device_command at_once;
  CHECK(run_in_turn(at_once, cltx::cpu_work::computes, [] {
          return outcome::fail(CL_MAP_FAILURE, "");
        }).failed());
  CHECK(at_once.done.result() == CL_MAP_FAILURE);

  device_command deferred{.scheduler = &later};
  CHECK(run_in_turn(deferred, cltx::cpu_work::waits_for_device, []() -> outcome {
          throw std::bad_alloc{};
        }).accepted());
  CHECK(!deferred.done.wait());
  CHECK(deferred.done.result() == CL_OUT_OF_HOST_MEMORY);
}

TEST_CASE_METHOD(turns, "a very long chain takes no stack, and lets go of its work before it ends") {
  const auto count = std::make_shared<int>();
  counted_completion last = gate;
  for (int i = 0; i < 50'000; ++i) {
    device_command next{.dependencies = {&last, 1}, .scheduler = &later};
    static_cast<void>(run_in_turn(next, cltx::cpu_work::computes, [count] {
      ++*count;
      return outcome::accept();
    }));
    last = next.done;
  }
  gate.finish(CL_SUCCESS);
  CHECK(last.wait());
  CHECK(*count == 50'000);
  CHECK(count.use_count() == 1);
}

TEST_CASE("long work is left to the scheduler, whose jobs a waiting thread may take") {
  cltx::thread_scheduler one{1};
  const auto started = cltx::cpu_completion::open(), released = cltx::cpu_completion::open();
  one.post(cltx::make_job([=] {
    started.finish(CL_SUCCESS);
    static_cast<void>(released.wait());
  }));
  CHECK(started.wait());

  cltx::command<cltx::cpu_completion> ready{.scheduler = &one};
  CHECK(run_in_turn(ready, cltx::cpu_work::takes_long, [] { return outcome::accept(); }).accepted());
  CHECK(!ready.done.result());
  CHECK(one.run_one());
  CHECK(ready.done.result() == CL_SUCCESS);
  CHECK(!one.run_one());
  released.finish(CL_SUCCESS);
}

// A command that never ends, known by its number from 1.
struct numbered {
  int number = 0;

  [[nodiscard]] bool empty() const { return number == 0; }
  [[nodiscard]] std::optional<cl_int> result() const {
    return empty() ? std::optional{CL_SUCCESS} : std::nullopt;
  }
};

TEST_CASE("a command follows its queue's last barrier, and a fence without a wait list all since") {
  cltx::command_order<numbered> order;
  int count = 0;
  const auto enqueue = [&](cl_command_queue_properties queue, cl_command_type type, std::size_t waits) {
    const auto role = cltx::command_fence::of(queue, type, waits);
    std::vector<int> followed;
    for (const numbered& each : order.predecessors(role))
      if (!each.empty()) followed.push_back(each.number);
    order.add({++count}, role);
    return followed;
  };
  constexpr cl_command_queue_properties unordered = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  CHECK(enqueue(unordered, CL_COMMAND_COPY_BUFFER, 0).empty());
  CHECK(enqueue(unordered, CL_COMMAND_FILL_BUFFER, 0).empty());
  CHECK(enqueue(unordered, CL_COMMAND_MARKER, 0) == std::vector{1, 2});
  CHECK(order.is_clear());
  CHECK(enqueue(unordered, CL_COMMAND_BARRIER, 1).empty());
  CHECK(!order.is_clear());
  CHECK(enqueue(unordered, CL_COMMAND_COPY_BUFFER, 0) == std::vector{4});
  CHECK(order.unfinished().size() == 3);
  CHECK(enqueue(unordered, CL_COMMAND_BARRIER, 0) == std::vector{3, 4, 5});
  CHECK(enqueue(0, CL_COMMAND_COPY_BUFFER, 1) == std::vector{6});
  CHECK(enqueue(0, CL_COMMAND_COPY_BUFFER, 0) == std::vector{7});
}

}  // namespace policies
