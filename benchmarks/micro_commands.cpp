// The cost of a command before any byte moves, and small image and SVM commands from shim to backend.
#include "common/immediate_adapter.hpp"

#include <cltx/entry/dispatch.hpp>

#include <benchmark/benchmark.h>

#include <array>

namespace {

// Stops where a backend would start.
struct lowering_adapter : immediate_adapter {
  static cl_int submit(const cltx::submission<handles>&, const auto& command) {
    cltx::copy_plan plan = cltx::lower(command);
    benchmark::DoNotOptimize(plan);
    return CL_SUCCESS;
  }
};

struct scene {
  static immediate_object buffer(std::uintptr_t id, void* storage) {
    return {{.memory = {.id = id, .type = CL_MEM_OBJECT_BUFFER, .size = 4096}}, storage};
  }
  static immediate_object image(std::uintptr_t id, void* storage) {
    return {{.memory = {.id = id, .type = CL_MEM_OBJECT_IMAGE2D},
             .format = {CL_RGBA, CL_UNORM_INT8},
             .pixel_size = 4,
             .width = 32,
             .height = 32,
             .row_pitch = 128},
            storage};
  }

  alignas(64) std::array<char, 4096> a{}, b{};
  immediate_queue queue;
  immediate_object buffer_a = buffer(1, a.data()), buffer_b = buffer(2, b.data());
  immediate_object image_a = image(3, a.data()), image_b = image(4, b.data());
  std::size_t origin[3] = {0, 1, 0}, beside[3] = {16, 1, 0}, box[3] = {8, 4, 2}, square[3] = {8, 8, 1};
  float color[4] = {0.1F, 0.2F, 0.3F, 1};
};

// Through a function pointer, as a dispatch table calls it.
cl_int call(auto shim, immediate_queue& queue, auto... arguments) {
  auto* function = shim.function;
  benchmark::DoNotOptimize(function);
  return function(&queue, arguments..., 0, nullptr, nullptr);
}

void command(benchmark::State& state, cl_int (*enqueue)(scene&)) {
  scene objects;
  if (enqueue(objects) != CL_SUCCESS) state.SkipWithError("the command was refused");
  for ([[maybe_unused]] auto turn : state) enqueue(objects);
}

void validate_and_lower_rect(benchmark::State& state) {
  scene s;
  cltx::rect_arguments from{s.origin, 64, 512}, to{s.beside, 32, 256};
  for ([[maybe_unused]] auto turn : state) {
    // Nothing is known at compile time.
    benchmark::DoNotOptimize(&s);
    benchmark::DoNotOptimize(&from);
    benchmark::DoNotOptimize(&to);
    if (cltx::validate_copy_buffer_rect(s.queue.facts, s.buffer_a.facts.memory, s.buffer_b.facts.memory, from,
                                        to, s.box))
      return state.SkipWithError("the command was refused");
    const auto region = cltx::byte_region::from(s.box);
    cltx::copy_plan plan = cltx::plan_copy(region, from.resolved(region), to.resolved(region));
    benchmark::DoNotOptimize(plan);
  }
}

BENCHMARK(validate_and_lower_rect);

using direct = immediate_adapter;

BENCHMARK_CAPTURE(command, rect_shim_to_plan, [](scene& s) {
  return call(cltx::enqueue_copy_buffer_rect<lowering_adapter>, s.queue, &s.buffer_a, &s.buffer_b, s.origin,
              s.beside, s.box, 64U, 512U, 32U, 256U);
});
BENCHMARK_CAPTURE(command, rect_shim_to_plan_in_one_buffer, [](scene& s) {
  return call(cltx::enqueue_copy_buffer_rect<lowering_adapter>, s.queue, &s.buffer_a, &s.buffer_a, s.origin,
              s.beside, s.box, 64U, 512U, 64U, 512U);
});
BENCHMARK_CAPTURE(command, copy_rect_8x4x2, [](scene& s) {
  return call(cltx::enqueue_copy_buffer_rect<direct>, s.queue, &s.buffer_a, &s.buffer_b, s.origin, s.beside,
              s.box, 64U, 512U, 32U, 256U);
});
BENCHMARK_CAPTURE(command, copy_image_8x8, [](scene& s) {
  return call(cltx::enqueue_copy_image<direct>, s.queue, &s.image_a, &s.image_b, s.origin, s.beside,
              s.square);
});
BENCHMARK_CAPTURE(command, fill_image_8x8, [](scene& s) {
  return call(cltx::enqueue_fill_image<direct>, s.queue, &s.image_a, s.color, s.origin, s.square);
});
BENCHMARK_CAPTURE(command, svm_copy_256, [](scene& s) {
  return call(cltx::enqueue_svm_memcpy<direct>, s.queue, cl_bool{CL_FALSE}, s.b.data(), s.a.data(), 256U);
});
BENCHMARK_CAPTURE(command, svm_fill_256, [](scene& s) {
  return call(cltx::enqueue_svm_mem_fill<direct>, s.queue, s.b.data(), s.color, 16U, 256U);
});

}  // namespace

BENCHMARK_MAIN();
