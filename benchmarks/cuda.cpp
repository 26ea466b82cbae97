// The workloads through cudaMemcpy3D and cudaMemset, to set beside cltx_compare's figures for a GPU.
#include "bytes.hpp"
#include "selection.hpp"
#include "summary.hpp"

#include <cuda_runtime_api.h>

#include <memory>

namespace {

using namespace bench;

void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error{cudaGetErrorString(code)};
}

std::shared_ptr<void> on_device(const std::vector<std::byte>& bytes) {
  void* block = nullptr;
  check(cudaMalloc(&block, bytes.size()));
  const std::shared_ptr<void> owned{block, cudaFree};
  check(cudaMemcpy(block, bytes.data(), bytes.size(), cudaMemcpyDefault));
  return owned;
}

cudaPitchedPtr pitched(void* base, cltx::layout at, std::size_t width) {
  return {static_cast<std::byte*>(base) + at.offset, at.pitch.row, width, at.pitch.slice / at.pitch.row};
}

double microseconds(const workload& work) {
  std::vector<std::byte> source(work.source_size()), destination(work.destination_size(), untouched);
  scramble(source);
  const std::shared_ptr<void> from = on_device(source), to = on_device(destination);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = pitched(work.writes() ? source.data() : from.get(), work.from(), work.region.width);
  copy.dstPtr = pitched(work.reads() ? destination.data() : to.get(), work.to(), work.region.width);
  copy.extent = {work.region.width, work.region.height, work.region.depth};
  copy.kind = cudaMemcpyDefault;
  const auto batch = [&] {
    return time_batch(
        work.batch_size(),
        [&] {
          check(work.pattern_size == 1 ? cudaMemsetAsync(copy.dstPtr.ptr, static_cast<int>(source[0]),
                                                         work.region.width, nullptr)
                                       : cudaMemcpy3DAsync(&copy, nullptr));
        },
        [] { check(cudaDeviceSynchronize()); });
  };
  batch();
  if (!work.reads()) check(cudaMemcpy(destination.data(), to.get(), destination.size(), cudaMemcpyDefault));
  if (!is_right(work, source.data(), destination.data())) throw std::runtime_error{"wrong bytes"};
  std::vector<double> samples(11);
  std::ranges::generate(samples, batch);
  return median(samples);
}

}  // namespace

int main(int argc, char** argv) try {
  selection selected;
  parse_options(argc, argv,
                "Times cudaMemcpy3D on buffer copies and cudaMemset on byte fills, after checking the bytes.",
                selected.flags());
  for (const workload& work : selected.workloads())
    if (work.what < operation::fill || work.pattern_size == 1)
      fmt::print("{:<44}{:>12.2f} microseconds\n", work.name, microseconds(work));
} catch (const std::exception& problem) {
  fmt::print(stderr, "cltx_cuda: {}\n", problem.what());
  return 2;
}
