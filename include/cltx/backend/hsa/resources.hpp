// What a backend shares with its commands that have yet to run: an engine for each pair of agents, and
// staging lanes for each GPU.
#pragma once

#include <cltx/backend/hsa/access.hpp>
#include <cltx/backend/hsa/lane.hpp>
#include <cltx/backend/lane_pool.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

// Thread-safe. Making it submits nothing.
class resources {
 public:
  resources(hsa::devices borrowed, hsa::settings tuning)
      : devices{std::move(borrowed)}, settings{usable(std::move(tuning), devices.gpus.size())} {
    if (devices.gpus.empty()) return;
    scratch_ = allocate_pinned(devices.cpu.pool, engine::scratch_size, devices.gpus);
    const hsa_agent_t cpu = devices.cpu.agent;
    for (std::size_t gpu = 0; gpu < devices.gpus.size(); ++gpu) {
      const hsa_agent_t agent = devices.gpus[gpu].agent;
      uploads_.emplace_back(cpu, agent, hsaHostToDevice, settings, scratch_.get());
      downloads_.emplace_back(agent, cpu, hsaDeviceToHost, settings, scratch_.get());
      for (const device& other : devices.gpus)
        between_gpus_.emplace_back(agent, other.agent, hsaDeviceToDevice, settings, scratch_.get());
      lanes_.emplace_back(settings.most_lanes, [this, gpu] { return make_lane(gpu); });
    }
  }

  // At least one of the places is a GPU.
  engine& engine_for(place source, place destination) {
    if (!source.is_device()) return uploads_[destination.device_index()];
    if (!destination.is_device()) return downloads_[source.device_index()];
    return between_gpus_[source.device_index() * devices.gpus.size() + destination.device_index()];
  }

  // The same, with the kernel of the GPU that does the work.
  link link_for(place source, place destination) {
    const place gpu = source.is_device() ? source : destination;
    return {engine_for(source, destination), settings.rect_kernels[gpu.device_index()]};
  }

  lane_pool<lane>& lanes_of(std::size_t gpu) { return lanes_[gpu]; }

  const hsa::devices devices;
  const hsa::settings settings;

 private:
  static hsa::settings usable(hsa::settings given, std::size_t gpus) {
    given.rect_kernels.resize(gpus);
    given.slot_size = std::max(given.slot_size, fill_pattern::max_size);
    given.most_lanes = std::max<std::size_t>(given.most_lanes, 1);
    return given;
  }

  [[nodiscard]] std::unique_ptr<lane> make_lane(std::size_t gpu) const {
    if (settings.slot_size > SIZE_MAX / lane::slot_count()) return nullptr;
    std::shared_ptr<std::byte> storage = allocate_staging(gpu, lane::slot_count() * settings.slot_size);
    if (!storage) return nullptr;
    return std::make_unique<lane>(std::move(storage), settings.slot_size);
  }

  [[nodiscard]] std::shared_ptr<std::byte> allocate_staging(std::size_t gpu, std::size_t size) const {
    if (settings.allocate_staging) return settings.allocate_staging(gpu, size);
    const hsa_amd_memory_pool_t nearest = devices.gpus[gpu].staging;
    return allocate_pinned(nearest.handle != 0 ? nearest : devices.cpu.pool, size, devices.gpus);
  }

  std::shared_ptr<std::byte> scratch_;
  std::deque<lane_pool<lane>> lanes_;
  std::deque<engine> uploads_, downloads_, between_gpus_;
};

}  // namespace hsa::detail
CLTX_END_NAMESPACE
