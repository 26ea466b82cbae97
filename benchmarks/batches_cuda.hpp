// CUDA's ways to run a batch. All that each can prepare is prepared before it is timed.
#pragma once

#include "batch_workloads.hpp"
#include "batches_cub.hpp"

#include <memory>
#include <stdexcept>

namespace bench {

class cuda_batch {
 public:
  cuda_batch(const batch_workload& work, const std::vector<std::byte>& source)
      : work_{work},
        expected_{work.expected(source)},
        from_{on_device(source)},
        to_{allocate<std::byte>(work.destination_size)} {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }
  cuda_batch(const cuda_batch&) = delete;
  ~cuda_batch() { cudaStreamDestroy(stream_); }

  // Each returns microseconds, and throws if the bytes are wrong.

  // The faster of a chain of nodes and nodes with no edges.
  double graph() const { return std::min(graph_of(edges::chain), graph_of(edges::none)); }

  // The 3D form if any piece has rows.
  double batch_call() const {
    rows all = list_rows();
    if (all.sizes.size() > work_.pieces.size()) return batch_call_3d();
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    std::size_t first = 0;
    return microseconds([&] {
      return cudaMemcpyBatchAsync(all.destinations.data(), all.sources.data(), all.sizes.data(),
                                  all.sizes.size(), &attributes, &first, 1, stream_);
    });
  }

  // It knows no strides, so each row is a buffer.
  double cub() const {
    const rows all = list_rows();
    const auto sources = on_device(all.sources), destinations = on_device(all.destinations);
    const auto sizes = on_device(std::vector<unsigned>(all.sizes.begin(), all.sizes.end()));
    std::size_t scratch_size = 0;
    const auto copy = [&](void* scratch) {
      return cub_batched_copy(scratch, scratch_size, sources.get(), destinations.get(), sizes.get(),
                              all.sizes.size(), stream_);
    };
    check(copy(nullptr));
    const auto scratch = allocate<std::byte>(scratch_size);
    return microseconds([&] { return copy(scratch.get()); });
  }

 private:
  enum class edges { chain, none };

  struct rows {
    std::vector<void*> sources, destinations;
    std::vector<std::size_t> sizes;
  };

  static void check(cudaError_t code) {
    if (code != cudaSuccess) throw std::runtime_error{cudaGetErrorString(code)};
  }

  template <class T>
  static std::shared_ptr<T> allocate(std::size_t count) {
    void* block = nullptr;
    check(cudaMalloc(&block, count * sizeof(T)));
    return {static_cast<T*>(block), cudaFree};
  }

  template <class T>
  static std::shared_ptr<T> on_device(const std::vector<T>& values) {
    const std::shared_ptr<T> made = allocate<T>(values.size());
    check(cudaMemcpy(made.get(), values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    return made;
  }

  [[nodiscard]] rows list_rows() const {
    rows all;
    for (const auto& [region, from, to] : work_.pieces) {
      cltx::for_each_row(cltx::plan_copy(region, from, to), [&](auto source, auto destination, auto size) {
        all.sources.push_back(from_.get() + source);
        all.destinations.push_back(to_.get() + destination);
        all.sizes.push_back(size);
      });
    }
    return all;
  }

  double graph_of(edges order) const {
    const auto pitched = [](std::byte* base, cltx::layout at, std::size_t width) {
      return cudaPitchedPtr{base + at.offset, at.pitch.row, width, at.pitch.slice / at.pitch.row};
    };
    cudaGraph_t nodes = nullptr;
    check(cudaGraphCreate(&nodes, 0));
    const std::shared_ptr<CUgraph_st> owned_nodes{nodes, cudaGraphDestroy};
    cudaGraphNode_t last = nullptr;
    for (const auto& [region, from, to] : work_.pieces) {
      cudaMemcpy3DParms copy{};
      copy.srcPtr = pitched(from_.get(), from, region.width);
      copy.dstPtr = pitched(to_.get(), to, region.width);
      copy.extent = {region.width, region.height, region.depth};
      copy.kind = cudaMemcpyDeviceToDevice;
      const cudaGraphNode_t previous = last;
      const bool follows = order == edges::chain && previous != nullptr;
      check(cudaGraphAddMemcpyNode(&last, nodes, follows ? &previous : nullptr, follows ? 1 : 0, &copy));
    }
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiate(&ready, nodes, 0));
    const std::shared_ptr<CUgraphExec_st> owned_ready{ready, cudaGraphExecDestroy};
    return microseconds([&] { return cudaGraphLaunch(ready, stream_); });
  }

  double batch_call_3d() const {
    const auto pitched = [](std::byte* base, cltx::layout at) {
      cudaMemcpy3DOperand side{};
      side.type = cudaMemcpyOperandTypePointer;
      side.op.ptr = {base + at.offset, at.pitch.row, at.pitch.slice / at.pitch.row, {}};
      return side;
    };
    std::vector<cudaMemcpy3DBatchOp> copies;
    for (const auto& [region, from, to] : work_.pieces)
      copies.push_back({pitched(from_.get(), from),
                        pitched(to_.get(), to),
                        {region.width, region.height, region.depth},
                        cudaMemcpySrcAccessOrderStream,
                        0});
    return microseconds([&] { return cudaMemcpy3DBatchAsync(copies.size(), copies.data(), 0, stream_); });
  }

  double microseconds(const auto& start) const {
    const auto run = [&] {
      check(start());
      check(cudaStreamSynchronize(stream_));
    };
    std::vector<std::byte> bytes(expected_.size());
    check(cudaMemset(to_.get(), static_cast<int>(untouched), bytes.size()));
    check(cudaDeviceSynchronize());
    run();
    check(cudaMemcpy(bytes.data(), to_.get(), bytes.size(), cudaMemcpyDefault));
    if (bytes != expected_) throw std::runtime_error{"CUDA gave wrong bytes in " + work_.name};
    return median_time(run);
  }

  const batch_workload& work_;
  std::vector<std::byte> expected_;
  std::shared_ptr<std::byte> from_, to_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace bench
