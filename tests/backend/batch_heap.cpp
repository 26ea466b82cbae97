// A program of its own, since it replaces operator new: a replay takes no heap, nor does a batch that is
// reused.
#include "support/counted_new.hpp"

#include <cltx/backend/batch.hpp>
#include <cltx/backend/blit/table_batch.hpp>

#include <cstdio>

namespace {
char bytes[1 << 20];

// Each block is filled, and then copied to a scattered place.
bool build_and_run(cltx::batch<>& batch, const cltx::host_backend<>& cpu) {
  constexpr std::size_t blocks = 1000, size = 100;
  batch.clear();
  for (std::size_t i = 0; i < blocks; ++i) {
    batch.fill({{size}, {i * size}, {"x", 1}}, bytes);
    batch.copy({{size}, {i * size}, {(blocks + i * 7 % blocks) * size}}, bytes, bytes);
  }
  const cltx::prepared_batch ready = batch.prepare();
  const cltx::blit::table_launches<void*> launches{ready, nullptr, cltx::blit::most_argument_words};
  return cltx::run(cpu, ready).accepted() && launches.for_each([](const auto&) { return true; }) &&
         bytes[2 * blocks * size - 1] == 'x';
}
}  // namespace

int main() {
  const cltx::host_backend<> cpu;
  cltx::batch<> batch;
  const bool first_ran = build_and_run(batch, cpu);
  const int at_first = allocations;
  const bool second_ran = build_and_run(batch, cpu);
  std::printf("%d allocations at first, then %d\n", at_first, allocations - at_first);
  return first_ran && second_ran && at_first > 0 && allocations == at_first ? 0 : 1;
}
