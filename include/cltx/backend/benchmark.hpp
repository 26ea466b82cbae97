// Turns a backend of your own into a shared library that `cltx_micro --backend` times. See
// docs/benchmarks.md.
#pragma once

#include <cltx/backend/backend.hpp>

CLTX_BEGIN_NAMESPACE

// What such a library hands to the benchmark. Operands are pageable host memory, and a call ends the
// transfer.
struct benchmark_subject {
  int version = CLTX_VERSION;  // first, since the rest may differ between versions
  const char* name = "";
  outcome (*copy)(const copy_plan&, const void* source, void* destination) = nullptr;
  outcome (*fill)(const fill_plan&, void* destination) = nullptr;
};

// `Backend` is made on first use, by its default constructor. It takes plain pointers or operands.
template <class Backend>
const benchmark_subject* benchmark_subject_of() {
  static Backend engine;
  static constexpr benchmark_subject subject{
      .name = Backend::name,
      .copy = [](const copy_plan& plan, const void* source, void* destination) -> outcome {
        if constexpr (requires { engine.copy(plan, source, destination); })
          return engine.copy(plan, source, destination);
        else
          return engine.copy(plan, operand<>{source}, operand<>{destination});
      },
      .fill = [](const fill_plan& plan, void* destination) -> outcome {
        if constexpr (requires { engine.fill(plan, destination); })
          return engine.fill(plan, destination);
        else
          return engine.fill(plan, operand<>{destination});
      }};
  return &subject;
}

CLTX_END_NAMESPACE

// Write this once in the library, outside any namespace.
#define CLTX_BENCHMARK_BACKEND(...)                                                \
  extern "C" __attribute__((visibility("default"))) const cltx::benchmark_subject* \
  cltx_benchmark_subject() {                                                       \
    return cltx::benchmark_subject_of<__VA_ARGS__>();                              \
  }
