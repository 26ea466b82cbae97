// Batches on a GPU through OpenCL, against the driver's own commands and, if built with it, against CUDA.
#include "batch_buffers.hpp"
#include "common/command_line.hpp"

#if defined(CLTX_WITH_CUDA)
#include "batches_cuda.hpp"
#endif

#include <cltx/backend/blit.hpp>
#include <cltx/backend/blit/opencl_launcher.hpp>

namespace {

using namespace bench;
using cltx::blit::opencl_launcher;

struct times {
  double prepared, at_once, one_by_one;
};

times time_on_opencl(const client::device& device, opencl_launcher& launcher, const batch_workload& work) {
  const batch_buffers buffers{device, work, work.source()};
  const cltx::blit_backend backend{launcher};
  cltx::blit::opencl_queue queue{device.queue.get()};
  queue.needs_done = false;
  cltx::batch<cl_mem> batch;
  const auto record = [&] {
    batch.clear();
    for (const cltx::copy_plan& piece : work.pieces)
      batch.copy(piece, {buffers.from(), 0}, {buffers.to(), 0});
  };
  const auto run = [&](const cltx::prepared_batch<cl_mem>& plans) {
    cltx::blit::opencl_command command{.queue = queue};
    const cltx::outcome result = backend.run_batch(plans, command);
    if (!result.accepted()) throw std::runtime_error{result.reason};
  };
  record();
  const cltx::prepared_batch kept = batch.prepare(backend);
  return {.prepared = buffers.microseconds([&] { run(kept); }),
          .at_once = buffers.microseconds([&] {
            record();
            run(batch.prepare());
          }),
          .one_by_one = buffers.microseconds([&] { buffers.enqueue_one_by_one(); })};
}

cl_device_id find_device() {
  std::vector<cl_device_id> found = client::find_devices(CL_DEVICE_TYPE_GPU);
  if (found.empty()) found = client::find_devices(CL_DEVICE_TYPE_ALL);
  if (found.empty()) throw std::runtime_error{"there is no OpenCL device"};
  return found[0];
}

}  // namespace

int main(int argc, char** argv) try {
  std::size_t seed = 1, drawn = 12;
  parse_options(argc, argv,
                "Times batches of copies until they have ended, in microseconds, after checking the bytes. "
                "'at once' includes adding the plans and preparing them.",
                {{"seed", "N", "for the drawn batches", [&](const auto& text) { seed = parse_size(text); }},
                 {"drawn", "N", "how many to draw", [&](const auto& text) { drawn = parse_size(text); }}});
  const client::device device{find_device()};
  opencl_launcher launcher{opencl_launcher::dispatch_of(device.context.get()), device.context.get(),
                           device.id};
  fmt::print("{}\n{:<32}{:>10}{:>10}{:>11}", client::text_info(clGetDeviceInfo, device.id, CL_DEVICE_NAME),
             "", "prepared", "at once", "one by one");
#if defined(CLTX_WITH_CUDA)
  fmt::print("{:>11}{:>11}{:>10}", "CUDA graph", "CUDA batch", "cub");
#endif
  summary ratios;
  for (const batch_workload& work : batch_workloads(seed, drawn)) {
    const times own = time_on_opencl(device, launcher, work);
    fmt::print("\n{:<32}{:>10.1f}{:>10.1f}{:>11.1f}", work.name, own.prepared, own.at_once, own.one_by_one);
    ratios.add(work.name, {"one by one"}, own.one_by_one / own.prepared);
#if defined(CLTX_WITH_CUDA)
    const cuda_batch cuda{work, work.source()};
    const double graph = cuda.graph(), call = cuda.batch_call(), cub = cuda.cub();
    fmt::print("{:>11.1f}{:>11.1f}{:>10.1f}", graph, call, cub);
    ratios.add(work.name, {"CUDA graph"}, graph / own.prepared);
    ratios.add(work.name, {"CUDA batch"}, call / own.prepared);
    ratios.add(work.name, {"cub"}, cub / own.prepared);
    ratios.add(work.name, {"the best of CUDA"}, std::min({graph, call, cub}) / own.prepared);
#endif
  }
  ratios.print("\nA prepared batch against");
} catch (const std::exception& problem) {
  fmt::print(stderr, "\ncltx_batches_gpu: {}\n", problem.what());
  return 2;
}
