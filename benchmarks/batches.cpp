// Batches on the CPU: recorded command buffers against their commands one by one, and the cost of preparing.
#include "batch_buffers.hpp"
#include "common/command_line.hpp"

#include <cltx/backend/batch.hpp>

#include <malloc.h>

#include <ctime>

namespace {

using namespace bench;

void time_recordings(const std::vector<batch_workload>& workloads) {
  setenv("OCL_ICD_VENDORS", CLTX_ICD_PATH, 1);
  const std::vector<cl_device_id> found = client::find_devices(CL_DEVICE_TYPE_ALL);
  if (found.empty()) throw std::runtime_error{"the example runtime did not load from " CLTX_ICD_PATH};
  const client::device device{found.front()};
  fmt::print("{:<32}{:>12}{:>12}{:>8}\n", "microseconds", "recorded", "one by one", "ratio");
  summary ratios;
  for (const batch_workload& work : workloads) {
    const batch_buffers buffers{device, work, work.source()};
    client::command_buffer recording{device};
    buffers.for_each_piece(
        [&](auto... own) { return recording.record("clCommandCopyBufferKHR", own...); },
        [&](auto... own) { return recording.record("clCommandCopyBufferRectKHR", own...); });
    client::check(recording.finalize());
    const double recorded = buffers.microseconds([&] { client::check(recording.enqueue()); });
    const double alone = buffers.microseconds([&] { buffers.enqueue_one_by_one(); });
    fmt::print("{:<32}{:>12.1f}{:>12.1f}{:>8.2f}\n", work.name, recorded, alone, alone / recorded);
    ratios.add(work.name, {"one by one"}, alone / recorded);
  }
  ratios.print("A recorded batch against");
}

enum class pattern { gather, scatter, tiles, dependent, hostile };
constexpr const char* pattern_names[] = {"gather", "scatter", "tiles", "dependent", "hostile"};

// The plans never run, so their operands are only names.
void add_plans(cltx::batch<int>& batch, pattern kind, std::size_t count) {
  constexpr std::size_t block = 4096, tile = 64, tiles_in_row = 1000, large_prime = 1'000'003;
  const cltx::batch_operand<int> first{1, 0}, second{2, 0};
  std::minstd_rand random;
  for (std::size_t i = 0; i < count; ++i) {
    const auto shuffled = static_cast<std::size_t>(std::uint64_t{i} * i % large_prime);
    const auto spread = static_cast<std::size_t>(std::uint64_t{i} * large_prime * 7919 % count);
    const cltx::layout anywhere{random() % count * block}, image{0, {tile * tiles_in_row}};
    switch (kind) {
      case pattern::gather: batch.copy({{block}, anywhere, {i * block}}, first, second); break;
      case pattern::scatter: batch.copy({{block}, anywhere, {spread * block}}, first, second); break;
      case pattern::tiles:
        batch.copy({{tile, tile},
                    anywhere,
                    image.advanced({spread % tiles_in_row * tile, spread / tiles_in_row * tile})},
                   first, second);
        break;
      case pattern::dependent:  // to and fro, so that any plan may need an earlier one
        batch.copy({{block}, anywhere, {random() % (count * block)}}, i % 2 == 0 ? first : second,
                   i % 2 == 0 ? second : first);
        break;
      case pattern::hostile:  // every span covers every other, and no two pitches agree
        batch.fill({{1, 16}, {shuffled, {large_prime + random() % large_prime}}}, first);
        break;
    }
  }
}

double heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

double nanoseconds_of_cpu() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

// The least of several rounds, of which all but the first reuse the batch's memory.
void time_preparation(pattern kind, std::size_t count) {
  const double heap_before = heap_in_use();
  const std::size_t rounds = std::max<std::size_t>(2, 300'000 / count);
  cltx::batch<int> batch;
  double least = INFINITY;
  for (std::size_t round = 0; round < rounds; ++round) {
    const double start = nanoseconds_of_cpu();
    batch.clear();
    add_plans(batch, kind, count);
    const cltx::prepared_batch ready = batch.prepare();
    least = std::min(least, nanoseconds_of_cpu() - start);
    if (round + 1 < rounds) continue;
    const auto plans = static_cast<double>(count);
    fmt::print("{:<12}{:>10}{:>12.1f}{:>14.0f}{:>10}{}\n", pattern_names[static_cast<std::size_t>(kind)],
               count, least / plans, (heap_in_use() - heap_before) / plans, ready.step_count(),
               ready.is_exact() ? "" : "  (not the fewest)");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::size_t seed = 1, drawn = 12;
  bool prepares = false;
  parse_options(
      argc, argv, "Times recorded command buffers through the example runtime, after checking the bytes.",
      {{"seed", "N", "for the drawn batches", [&](const auto& text) { seed = parse_size(text); }},
       {"drawn", "N", "how many to draw", [&](const auto& text) { drawn = parse_size(text); }},
       {"prepare", nullptr, "time adding and preparing instead", [&](const auto&) { prepares = true; }}});
  if (!prepares) {
    time_recordings(batch_workloads(seed, drawn));
    return 0;
  }
  fmt::print("{:<12}{:>10}{:>12}{:>14}{:>10}\n", "", "plans", "ns a plan", "bytes a plan", "steps");
  for (std::size_t kind = 0; kind < std::size(pattern_names); ++kind)
    for (const std::size_t count : {1000U, 100'000U, 1'000'000U})
      time_preparation(static_cast<pattern>(kind), count);
} catch (const std::exception& problem) {
  fmt::print(stderr, "cltx_batches: {}\n", problem.what());
  return 2;
}
