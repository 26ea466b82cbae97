// One application workload set up on one OpenCL device, through the plain API. What the host uploads is a
// kernel's input, and so CL_MEM_READ_ONLY; what it downloads is CL_MEM_WRITE_ONLY. A copy goes from one to
// the other.
#pragma once

#include "bytes.hpp"
#include "invert_kernel.hpp"
#include "run.hpp"
#include "store.hpp"
#include "summary.hpp"

namespace bench {

class application_run : public run {
 public:
  application_run(const client::device& device, application work, run_options options)
      : device_{device}, queue_{device.queue.get()}, work_{std::move(work)} {
    make_stores();
    make_pieces();
    if (work_.what == scenario::round_trip && options.kernels)
      kernel_.emplace(device, input_.object, output_.object, work_.size);
    source_ = sample_bytes(std::max(from_.size, svm_pattern_size));
    if (from_.set) from_.set(source_->data());
    to_.set(blank(to_.size).data());
  }

  double first_command() override { return sample(); }

  double sample() override {
    return time_batch(1, [&] { client::check(enqueue()); }, [&] { client::check(clFinish(queue_)); });
  }

  bool verify() override {
    static std::vector<std::byte> found;
    found.resize(to_.size);
    std::vector<std::byte>& expected = blank(to_.size);
    for (const store* stale : {&to_, &input_, &output_})
      if (stale->set) stale->set(expected.data());
    verifying_ = true;
    sample();
    verifying_ = false;
    to_.get(found.data());
    expect(expected);
    return std::memcmp(found.data(), expected.data(), to_.size) == 0;
  }

 private:
  using enum scenario;
  static constexpr std::size_t svm_pattern_size = 16;

  // Some of the source's bytes, and where they must arrive. The pitches are resolved.
  struct piece {
    cltx::byte_region region;
    cltx::layout from, to;
  };

  // Runs share their scratch memory, because faulting in fresh pages would take longer than the race.

  static std::vector<std::byte>& blank(std::size_t size) {
    static std::vector<std::byte> bytes;
    bytes.assign(size, untouched);
    return bytes;
  }

  // At least `size` of them. Read as floats they are all normal, since a driver may change NaNs and
  // denormals.
  static std::shared_ptr<const std::vector<std::byte>> sample_bytes(std::size_t size) {
    constexpr std::byte top_exponent_bit{0x40}, next_exponent_bit{0x20};
    static std::shared_ptr<std::vector<std::byte>> bytes;
    if (bytes && bytes->size() >= size) return bytes;
    bytes = std::make_shared<std::vector<std::byte>>(size);
    scramble(*bytes);
    for (std::size_t top = sizeof(float) - 1; top < size; top += sizeof(float))
      (*bytes)[top] = ((*bytes)[top] & ~top_exponent_bit) | next_exponent_bit;
    return bytes;
  }

  void make_stores() {
    constexpr cl_mem_flags input = CL_MEM_READ_ONLY, output = CL_MEM_WRITE_ONLY;
    const std::size_t size = work_.size;
    const auto host = [&] { return host_store(device_, size, work_.host); };
    const auto buffer = [&](cl_mem_flags flags) { return buffer_store(device_, size, flags); };
    const auto image = [&](cl_mem_flags flags) { return image_store(device_, work_.image, flags); };
    const auto cube = [&](cl_mem_flags flags) { return buffer_store(device_, work_.cube.size(), flags); };
    const auto between = [&](store from, store to) {
      from_ = std::move(from);
      to_ = std::move(to);
    };
    switch (work_.what) {
      case write_buffer: return between(host(), buffer(input));
      case read_buffer:
      case map_for_reading: return between(buffer(output), host());
      case round_trip:
        input_ = buffer(input);
        output_ = buffer(output);
        return between(host(), host());
      case create_from_host: return between(host(), buffer(output));
      case copy_to_svm: return between(host(), svm_store(device_, size));
      case copy_from_svm: return between(svm_store(device_, size), host());
      case fill_svm: return between({}, svm_store(device_, size));
      case read_face: return between(cube(output), host());
      case write_face: return between(host(), cube(input));
      case pack_halo: return between(cube(input), buffer_store(device_, halo_size(), output));
      case gather_blocks:
        return between(buffer_store(device_, blocks_in_source * size, input), buffer(output));
      case write_image: return between(host(), image(input));
      case read_image: return between(image(output), host());
      case copy_image: return between(image(input), image(output));
      case image_to_buffer: return between(image(input), buffer(output));
      case buffer_to_image: return between(buffer(input), image(output));
      case fill_image: return between({}, image(output));
    }
  }

  void make_pieces() {
    const cltx::byte_region face = work_.cube.x_face();
    const cltx::layout in_grid{grid::cell, work_.cube.pitch()};
    switch (work_.what) {
      case read_face: pieces_ = {{face, in_grid, packed(face, 0)}}; break;
      case write_face: pieces_ = {{face, packed(face, 0), in_grid}}; break;
      case pack_halo: add_halo_pieces(); break;
      case gather_blocks: add_blocks(); break;
      default: pieces_ = {{{work_.size}, {}, {}}};
    }
  }

  static cltx::layout packed(cltx::byte_region region, std::size_t offset) {
    return {offset, cltx::byte_pitch{}.resolved(region)};
  }

  // As many cells as the ghosts that the neighbours need.
  [[nodiscard]] std::size_t halo_size() const {
    const std::size_t side = work_.cube.side;
    return work_.cube.size() - side * side * side * grid::cell;
  }

  // The 6 faces, 12 edges and 8 corners of the interior.
  void add_halo_pieces() {
    struct span {
      std::size_t first, length;
    };
    const std::size_t side = work_.cube.side;
    const span spans[] = {{1, 1}, {1, side}, {side, 1}};
    const cltx::layout whole{0, work_.cube.pitch()};
    std::size_t offset = 0;
    for (const span z : spans) {
      for (const span y : spans) {
        for (const span x : spans) {
          if (x.length == side && y.length == side && z.length == side) continue;
          const cltx::byte_region region{x.length * grid::cell, y.length, z.length};
          pieces_.push_back(
              {region, whole.advanced({x.first * grid::cell, y.first, z.first}), packed(region, offset)});
          offset += region.volume();
        }
      }
    }
  }

  // For each one that is gathered.
  static constexpr std::size_t blocks_in_source = 16;

  void add_blocks() {
    constexpr std::size_t block = application::block_size;
    std::mt19937_64 random;
    for (std::size_t at = 0; at < work_.size; at += block)
      pieces_.push_back({{block}, {static_cast<std::size_t>(random() % (from_.size / block)) * block}, {at}});
  }

  // The colour of the source's first pixel.
  [[nodiscard]] std::array<float, 4> color() const {
    std::array<float, 4> channels{};
    if (work_.image.format.image_channel_data_type == CL_FLOAT)
      std::memcpy(channels.data(), source_->data(), sizeof(float));
    else
      for (std::size_t i = 0; i < channels.size(); ++i)
        channels[i] = static_cast<float>(source_->at(i)) / 255;
    return channels;
  }

  void expect(std::vector<std::byte>& bytes) const {
    if (work_.what == fill_svm || work_.what == fill_image) {
      const std::size_t period = work_.what == fill_svm ? svm_pattern_size : work_.image.pixel_size;
      std::memcpy(bytes.data(), source_->data(), period);
      for (std::size_t done = period; done < bytes.size(); done *= 2)
        std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
      return;
    }
    for (const auto& [region, from, to] : pieces_)
      for (std::size_t z = 0; z < region.depth; ++z)
        for (std::size_t y = 0; y < region.height; ++y)
          std::memcpy(&bytes[to.advanced({0, y, z}).offset],
                      source_->data() + from.advanced({0, y, z}).offset, region.width);
    if (kernel_)
      for (std::byte& each : bytes) each = ~each;
  }

  // Calls an OpenCL command on the queue, without events.
  cl_int call(auto command, auto... arguments) const {
    return command(queue_, arguments..., 0, nullptr, nullptr);
  }

  cl_int enqueue() {
    const cl_bool blocks = work_.call == waiting::blocking ? CL_TRUE : CL_FALSE;
    const std::size_t size = work_.size, start = 0, packed_pitch = 0;
    const triple extent = as_triple(work_.image.extent);
    const std::size_t *const origin = zero_origin.data(), *const pixels = extent.data();
    switch (work_.what) {
      case write_buffer: return call(clEnqueueWriteBuffer, to_.object, blocks, start, size, from_.address);
      case read_buffer: return call(clEnqueueReadBuffer, from_.object, blocks, start, size, to_.address);
      case round_trip: return write_compute_and_read(blocks);
      case create_from_host: return create_and_use();
      case map_for_reading: return map_and_unmap();
      case copy_to_svm:
      case copy_from_svm: return call(clEnqueueSVMMemcpy, blocks, to_.address, from_.address, size);
      case fill_svm: return call(clEnqueueSVMMemFill, to_.address, source_->data(), svm_pattern_size, size);
      case read_face:
        return move_face(clEnqueueReadBufferRect, from_.object, blocks, pieces_.front().from, to_.address);
      case write_face:
        return move_face(clEnqueueWriteBufferRect, to_.object, blocks, pieces_.front().to, from_.address);
      case pack_halo:
      case gather_blocks: return copy_pieces();
      case write_image:
        return call(clEnqueueWriteImage, to_.object, blocks, origin, pixels, packed_pitch, packed_pitch,
                    from_.address);
      case read_image:
        return call(clEnqueueReadImage, from_.object, blocks, origin, pixels, packed_pitch, packed_pitch,
                    to_.address);
      case copy_image: return call(clEnqueueCopyImage, from_.object, to_.object, origin, origin, pixels);
      case image_to_buffer:
        return call(clEnqueueCopyImageToBuffer, from_.object, to_.object, origin, pixels, start);
      case buffer_to_image:
        return call(clEnqueueCopyBufferToImage, from_.object, to_.object, start, origin, pixels);
      case fill_image: break;
    }
    return call(clEnqueueFillImage, to_.object, color().data(), origin, pixels);
  }

  // Without a compiler, a copy of the buffer stands in for the kernel.
  [[nodiscard]] cl_int write_compute_and_read(cl_bool read_blocks) const {
    const std::size_t size = work_.size, start = 0;
    client::check(call(clEnqueueWriteBuffer, input_.object, cl_bool{CL_FALSE}, start, size, from_.address));
    client::check(kernel_ ? kernel_->enqueue()
                          : call(clEnqueueCopyBuffer, input_.object, output_.object, start, start, size));
    return call(clEnqueueReadBuffer, output_.object, read_blocks, start, size, to_.address);
  }

  // The use is a copy of the last few bytes, which makes a driver bring the buffer to the device.
  [[nodiscard]] cl_int create_and_use() const {
    const client::owned<cl_mem> made =
        device_.buffer(work_.size, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, from_.address);
    const std::size_t used = verifying_ ? work_.size : 64, start = work_.size - used;
    client::check(call(clEnqueueCopyBuffer, made.get(), to_.object, start, start, used));
    return clFinish(queue_);
  }

  [[nodiscard]] cl_int map_and_unmap() const {
    const std::shared_ptr<void> mapped = map(queue_, from_, CL_MAP_READ);
    if (verifying_) to_.set(static_cast<const std::byte*>(mapped.get()));
    return CL_SUCCESS;
  }

  static triple origin_of(cltx::layout at) {
    return {at.offset % at.pitch.row, at.offset % at.pitch.slice / at.pitch.row, at.offset / at.pitch.slice};
  }

  cl_int move_face(auto command, cl_mem buffer, cl_bool blocks, cltx::layout in_grid, void* host) const {
    const std::size_t packed_pitch = 0;
    return call(command, buffer, blocks, origin_of(in_grid).data(), zero_origin.data(),
                as_triple(work_.cube.x_face()).data(), in_grid.pitch.row, in_grid.pitch.slice, packed_pitch,
                packed_pitch, host);
  }

  [[nodiscard]] cl_int copy_pieces() const {
    for (const auto& [region, from, to] : pieces_) {
      if (work_.what == gather_blocks)
        client::check(
            call(clEnqueueCopyBuffer, from_.object, to_.object, from.offset, to.offset, region.width));
      else
        client::check(call(clEnqueueCopyBufferRect, from_.object, to_.object, origin_of(from).data(),
                           triple{to.offset}.data(), as_triple(region).data(), from.pitch.row,
                           from.pitch.slice, to.pitch.row, to.pitch.slice));
    }
    return CL_SUCCESS;
  }

  const client::device& device_;
  cl_command_queue queue_;
  application work_;
  store from_, to_;
  store input_, output_;  // of a round trip's kernel
  std::optional<invert_kernel> kernel_;
  std::vector<piece> pieces_;
  std::shared_ptr<const std::vector<std::byte>> source_;
  bool verifying_ = false;
};

}  // namespace bench
