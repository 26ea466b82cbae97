// Hands a copy or a fill to the backend for its kind, if one may have its memory.
#pragma once

#include "mappings.hpp"
#include "memories.hpp"
#include "queues.hpp"
#include "repairs.hpp"
#include "sides.hpp"
#include "svm.hpp"

#include <cltx/backend/blit/opencl/hops.hpp>
#include <cltx/command/lower.hpp>
#include <cltx/diagnostics.hpp>
#include <cltx/storage.hpp>

#include <optional>

namespace layer {

// Each `run` declines what is left to the driver.
class fast_paths {
 public:
  fast_paths(queue_state& queue, const char* function, command& current)
      : engine_{queue.engine}, function_{function}, current_{current} {}

  template <class Source, class Destination>
    requires buffer_copy<Source, Destination>
  cltx::outcome run(cltx::copy_command<Source, Destination> copy) {
    if constexpr (std::same_as<Source, Destination>)
      if (engine_.traits.path == fast_path::blit) avoid_aliases(copy);
    const std::optional<operand> source = locate(copy.source, copy.region);
    const std::optional<operand> destination = locate(copy.destination, copy.region);
    if (!source || !destination) return to_driver;
    return logged(policy().copy(cltx::lower(copy), *source, *destination, current_));
  }

  cltx::outcome run(const cltx::fill_command<buffer_side>& fill) {
    const std::optional<operand> destination = locate(fill.destination, fill.region);
    if (!destination) return to_driver;
    return logged(policy().fill(cltx::lower(fill), *destination, current_));
  }

  cltx::outcome run(const cltx::copy_command<image_side, cltx::host_side>& read) {
    return stage_image(cltx::direction::read, read.region, read.source, read.destination);
  }
  cltx::outcome run(const cltx::copy_command<cltx::host_side, image_side>& write) {
    return stage_image(cltx::direction::write, write.region, write.destination, write.source);
  }

  cltx::outcome run(const cltx::copy_command<cltx::host_side, cltx::host_side>& svm) {
    if (is_on_device(svm.source))
      return stage_svm(cltx::direction::read, svm.region, svm.source, svm.destination);
    if (is_on_device(svm.destination))
      return stage_svm(cltx::direction::write, svm.region, svm.destination, svm.source);
    return to_driver;
  }

  cltx::outcome run(const cltx::copy_command<image_side, image_side>& copy) {
    const auto source = locate(copy.source, copy.region), destination = locate(copy.destination, copy.region);
    if (!source || !destination || copy.source.memory == copy.destination.memory) return to_driver;
    return logged(engine_.images.copy(copy.source.region, *source, *destination, current_));
  }
  cltx::outcome run(const cltx::copy_command<image_side, buffer_side>& copy) {
    return pack(cltx::direction::read, copy.region, copy.source, copy.destination);
  }
  cltx::outcome run(const cltx::copy_command<buffer_side, image_side>& copy) {
    return pack(cltx::direction::write, copy.region, copy.destination, copy.source);
  }

  cltx::outcome run(const cltx::fill_command<image_side>& fill) {
    const auto image = locate(fill.destination, fill.region);
    if (!image || cltx::pixel_size(image->format) == 0) return to_driver;
    return logged(
        engine_.images.fill(fill.destination.region, *image, cltx::pack_color(fill.value), current_));
  }

  static cltx::outcome run(const cltx::fill_command<cltx::host_side>& /*svm*/) { return to_driver; }

 private:
  static constexpr cltx::outcome to_driver = cltx::outcome::decline("");

  engine::policy& policy() { return current_.may_wait ? engine_.blocking : engine_.deferred; }

  [[nodiscard]] bool is_worth_staging(cltx::byte_region region) const {
    return (current_.may_wait ? engine_.least.blocking : engine_.least.deferred).reached_by(region);
  }

  // Each `locate` gives nothing for memory that is better left to the driver.

  [[nodiscard]] std::optional<operand> locate(const buffer_side& side, cltx::byte_region /*region*/) const {
    const memory_state* const state = find_memory(side.memory);
    if (state == nullptr || state->is_special) return std::nullopt;
    const cl_mem_flags flags = state->facts.memory.flags;
    if (engine_.traits.path == fast_path::host && state->is_aliased() &&
        !engine_.traits.passes_aliases_to_native_kernels)
      return std::nullopt;
    // The application's own memory may be misaligned for a kernel.
    if (engine_.traits.path == fast_path::blit && (flags & CL_MEM_USE_HOST_PTR) != 0) return std::nullopt;
    operand buffer{side.memory};
    buffer.access = cltx::kernel_access_of(flags);
    return buffer;
  }

  [[nodiscard]] std::optional<operand> locate(const cltx::host_side& side, cltx::byte_region region) const {
    if (!is_worth_staging(region)) return operand{side.pointer};  // which saves looking it up
    if (find_allocation(current_.queue.context, side.pointer).kind != CLTX_POINTER_HOST) return std::nullopt;
    if (mappings::all().is_pinned(side.pointer)) return operand::pinned(side.pointer);
    return operand{side.pointer};
  }

  [[nodiscard]] std::optional<cltx::blit::image_operand> locate(const image_side& side,
                                                                cltx::byte_region region) const {
    if (!engine_.least.image_kernels.reached_by(region)) return std::nullopt;
    const memory_state* const state = find_memory(side.memory);
    if (state == nullptr || state->is_special || state->is_parent) return std::nullopt;
    const cltx::image_facts& facts = state->facts;
    if (facts.buffer != 0 || facts.mip_levels > 1) return std::nullopt;
    operand image{side.memory};
    image.access = cltx::kernel_access_of(facts.memory.flags);
    return cltx::blit::image_operand{image, side.type, facts.format, side.origin};
  }

  // NVIDIA can lose bytes in a command that names two buffers with the same storage. So it names their
  // parent, and is worth waiting for the kernels.
  void avoid_aliases(cltx::copy_command<buffer_side, buffer_side>& copy) {
    if (copy.source.memory == copy.destination.memory ||
        cltx::storage_of(describe(copy.source.memory)) != cltx::storage_of(describe(copy.destination.memory)))
      return;
    move_to_parent(copy.source);
    move_to_parent(copy.destination);
    static_cast<void>(engine_.launcher.prepare());
  }

  static bool is_on_device(const cltx::host_side& side) {
    return side.allocation.kind == CLTX_POINTER_SVM &&
           (side.allocation.token & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0;
  }

  [[nodiscard]] bool stages(const cltx::host_side& host, cltx::byte_region region) const {
    if (!is_worth_staging({region.volume()})) return false;
    const std::optional<operand> memory = locate(host, region);
    return memory && memory->where.is_pageable();
  }

  cltx::outcome stage_image(cltx::direction way, cltx::byte_region region, const image_side& image,
                            const cltx::host_side& host) {
    // Drivers disagree about the host's layout of a 1D array, so that stays theirs.
    if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY || !stages(host, region)) return to_driver;
    const memory_state* const state = find_memory(image.memory);
    if (state == nullptr || state->is_special || (state->facts.memory.flags & CL_MEM_USE_HOST_PTR) != 0 ||
        cltx::pixel_size(state->facts.format) != image.pixel_size)
      return to_driver;
    const cltx::blit::image_hop hop{way, engine_.launcher.keep(image.memory), image.pixel_size,
                                    cltx::api_origin(image)};
    return stage({way, region, host.pointer, host.at, image.pixel_size}, hop);
  }

  cltx::outcome stage_svm(cltx::direction way, cltx::byte_region region, const cltx::host_side& svm,
                          const cltx::host_side& host) {
    if (!stages(host, region)) return to_driver;
    return stage({way, region, host.pointer, {}}, cltx::blit::svm_hop{way, svm.pointer});
  }

  cltx::outcome stage(const cltx::host_transfer& transfer, const auto& hop) {
    return logged(cltx::stage(transfer, engine_.launcher.lanes(), cpu(), hop, current_));
  }

  cltx::outcome pack(cltx::direction way, cltx::byte_region region, const image_side& pixels,
                     const buffer_side& bytes) {
    const auto image = locate(pixels, region);
    if (!image) return to_driver;
    const std::optional<operand> buffer = locate(bytes, region);
    if (!buffer) return to_driver;
    return logged(engine_.images.copy(way, pixels.region, *image, *buffer, bytes.at.offset, current_));
  }

  template <std::size_t Count>
  cltx::outcome logged(const cltx::choice<Count>& made) const {
    if (current_settings.log) attempt([&] { fmt::print(stderr, "cltx: {}: {}\n", function_, made); });
    if (made.backend() == driver_backend::name) return to_driver;
    return made;
  }

  cltx::outcome logged(const cltx::outcome& answer) const {
    cltx::choice<1> made;
    made.note(engine::blit_backend::name, answer);
    return logged(made);
  }

  engine& engine_;
  const char* function_;
  command& current_;
};

}  // namespace layer
