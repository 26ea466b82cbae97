// One call with arbitrary arguments: judged by the model, made for real, and compared.
#pragma once

#include "opencl/model.hpp"

#include <fmt/ranges.h>

#include <functional>

namespace model {

class step {
 public:
  step(world& objects, choices& input) : w_{objects}, in_{input} {}

  // True if the call was valid. Throws if the runtime disagrees with the model.
  bool run() {
    constexpr std::array kinds{&step::linear_host, &step::linear_copy,  &step::rect_host,  &step::rect_copy,
                               &step::rect_copy,   &step::fill,         &step::map,        &step::image_host,
                               &step::image_copy,  &step::image_buffer, &step::image_fill, &step::svm};
    kind_ = in_.below(kinds.size());
    (this->*kinds[kind_])();
    return call_ && !undefined_ && perform();
  }

 private:
  struct rect {
    triple origin;
    std::size_t row, slice;
    wide used_row, used_slice;
    side bytes{};
  };

  const object& pick(bool image) {
    const object* chosen = &w_.objects[in_.below(w_.objects.size())];
    for (int tries = 0; tries < 4 && (chosen->storage == nullptr || (chosen->axes != 0) != image); ++tries)
      chosen = &w_.objects[in_.below(w_.objects.size())];
    judged_.require(chosen->storage != nullptr && (chosen->axes != 0) == image, CL_INVALID_MEM_OBJECT);
    judged_.require(!chosen->foreign || peer_to_peer_, CL_INVALID_CONTEXT);
    arguments_ += fmt::format(" (type {:x}, {} bytes, flags {})", chosen->type, chosen->size, chosen->flags);
    return *chosen;
  }

  void will_write(const object& memory) {
    judged_.require((memory.flags & world::immutable) == 0, CL_INVALID_OPERATION);
  }

  void host_access(const object& memory, bool writes) {
    judged_.require((memory.flags & (CL_MEM_HOST_NO_ACCESS | (writes ? CL_MEM_HOST_READ_ONLY : 0))) == 0,
                    CL_INVALID_OPERATION);
    if (writes) will_write(memory);
  }

  template <class T>
  T* maybe_null(T* pointer) {
    return judged_.require(!in_.one_in(60)) ? pointer : nullptr;
  }

  // No runtime can see the end of host memory, so only a call that stays inside or clearly overflows is made.
  side host_bytes(const object& memory, wide start, triple region, wide row, wide slice) {
    const wide end = end_of(start, region, row, slice);
    undefined_ = undefined_ || (end > memory.size && end <= PTRDIFF_MAX);
    return bytes_in(memory, start, region, row, slice, judged_);
  }

  triple any_region(triple usual) {
    const triple region{in_.near(usual[0]) + 1, in_.near(usual[1]) + 1, in_.near(usual[2]) + 1};
    judged_.require(region[0] != 0 && region[1] != 0 && region[2] != 0);
    return region;
  }

  rect rect_in(const object& memory, triple region, const rect* same_pitches = nullptr) {
    rect r{
        {in_.near(12), in_.near(3), in_.near(2)}, in_.one_in(3) ? 0 : region[0] - 1 + in_.near(12), 0, 0, 0};
    if (in_.one_in(2))
      r.slice = (r.row != 0 ? r.row : region[0]) * (region[1] + in_.near(2)) + (in_.one_in(20) ? 1 : 0);
    if (same_pitches != nullptr) r.row = same_pitches->row, r.slice = same_pitches->slice;
    r.used_row = r.row != 0 ? r.row : region[0];
    r.used_slice = r.slice != 0 ? r.slice : times(r.used_row, region[1]);
    if (std::ranges::count(region, 0U) > 0 ||
        !judged_.require(r.used_row >= region[0] && r.used_slice >= times(r.used_row, region[1]) &&
                         r.used_slice % r.used_row == 0))
      return r;
    const wide start = r.origin[0] + times(r.origin[1], r.used_row) + times(r.origin[2], r.used_slice);
    r.bytes = &memory == &w_.host_object ? host_bytes(memory, start, region, r.used_row, r.used_slice)
                                         : bytes_in(memory, start, region, r.used_row, r.used_slice, judged_);
    return r;
  }

  triple image_region(const object& image) {
    return any_region(
        {3, std::min<std::size_t>(2, image.extent[1]), std::min<std::size_t>(2, image.extent[2])});
  }

  side pixels_in(const object& image, triple& origin, triple region) {
    bool inside = image.axes != 0;
    for (std::size_t i = 0; i < 3; ++i) {
      origin[i] = in_.near(region[i] <= image.extent[i] ? image.extent[i] - region[i] + 1 : 1);
      inside = inside && region[i] != 0 && wide{origin[i]} + region[i] <= image.extent[i];
    }
    if (!judged_.require(inside)) return {};
    const std::size_t start =
        origin[0] * image.pixel + origin[1] * image.steps[1] + origin[2] * image.steps[2];
    return bytes_in(image, start, {region[0] * image.pixel, region[1], region[2]}, image.steps[1],
                    image.steps[2], judged_);
  }

  void expect_copy(side from, side to, bool reversed = false) {
    if (reversed) std::swap(from, to);
    judged_.require(!share_a_byte(from, to), CL_MEM_COPY_OVERLAP);
    effect_ = [=] {
      for (std::size_t i = 0; i < to.bytes.size(); ++i)
        (*to.storage)[to.bytes[i]] = (*from.storage)[from.bytes[i]];
    };
  }

  void expect_fill(const side& to, const test::byte_vector& pattern) {
    effect_ = [=] {
      for (std::size_t i = 0; i < to.bytes.size(); ++i)
        (*to.storage)[to.bytes[i]] = pattern[i % pattern.size()];
    };
  }

  // The arguments between the queue and the wait list are bound now. Pointers into this object stay valid.
  void expect_call(auto* function, auto... own) {
    const auto note = [this]<class T>(T argument) {
      if constexpr (std::integral<T>) arguments_ += fmt::format(" {}", argument);
    };
    (note(own), ...);
    call_ = [=, this](cl_uint count, const cl_event* list, cl_event* event) {
      return function(w_.device.queue.get(), own..., count, list, event);
    };
  }

  void expect_either(bool writes, auto* read, auto* write, auto... own) {
    writes ? expect_call(write, own...) : expect_call(read, own...);
  }

  // On the example runtime the command is sometimes recorded and then replayed.
  void expect_recordable(auto* function, const char* name, auto... own) {
    expect_call(function, own...);
    if (!w_.is_example || !in_.one_in(4)) return;
    has_envelope_ = false;
    call_ = [=, this](cl_uint, const cl_event*, cl_event* event) {
      client::command_buffer recording{w_.device};
      const cl_int code = recording.record(name, own...);
      client::check(recording.finalize());
      client::check(recording.enqueue(code == CL_SUCCESS ? event : nullptr));
      return code;
    };
  }

  cl_bool any_blocking() { return blocking_ = in_.one_in(2); }

  void linear_host() {
    const object& buffer = pick(false);
    const bool writes = in_.one_in(2);
    const std::size_t offset = in_.near(buffer.size / 2), size = in_.near(buffer.size / 2),
                      at = in_.below(64);
    host_access(buffer, writes);
    expect_copy(bytes_in(buffer, offset, {size, 1, 1}, 0, 0, judged_),
                host_bytes(w_.host_object, at, {size, 1, 1}, 0, 0), writes);
    expect_either(writes, clEnqueueReadBuffer, clEnqueueWriteBuffer, buffer.handle, any_blocking(), offset,
                  size, maybe_null(&w_.host[at]));
  }

  void linear_copy() {
    peer_to_peer_ = w_.is_example && in_.one_in(3);
    const object &from = pick(false), &to = pick(false);
    const std::size_t src = in_.near(from.size / 2), dst = in_.near(to.size / 2), size = in_.near(100);
    will_write(to);
    judged_.require(!from.foreign || !to.foreign, CL_INVALID_CONTEXT);
    expect_copy(bytes_in(from, src, {size, 1, 1}, 0, 0, judged_),
                bytes_in(to, dst, {size, 1, 1}, 0, 0, judged_));
    if (peer_to_peer_)
      return expect_call(w_.device.function<decltype(clEnqueueCopyBuffer)>("clEnqueueCopyBufferP2PAMD"),
                         from.handle, to.handle, src, dst, size);
    expect_recordable(clEnqueueCopyBuffer, "clCommandCopyBufferKHR", from.handle, to.handle, src, dst, size);
  }

  void rect_host() {
    const object& buffer = pick(false);
    const bool writes = in_.one_in(2);
    region_ = any_region({9, 4, 2});
    const rect a = rect_in(buffer, region_), b = rect_in(w_.host_object, region_);
    first_ = a.origin, second_ = b.origin;
    host_access(buffer, writes);
    expect_copy(a.bytes, b.bytes, writes);
    expect_either(writes, clEnqueueReadBufferRect, clEnqueueWriteBufferRect, buffer.handle, any_blocking(),
                  maybe_null(first_.data()), maybe_null(second_.data()), maybe_null(region_.data()), a.row,
                  a.slice, b.row, b.slice, maybe_null(w_.host.data()));
  }

  void rect_copy() {
    const object &from = pick(false), &to = in_.one_in(3) ? from : pick(false);
    region_ = any_region({9, 4, 2});
    const rect a = rect_in(from, region_), b = rect_in(to, region_, in_.one_in(2) ? &a : nullptr);
    first_ = a.origin, second_ = b.origin;
    will_write(to);
    judged_.require(&from != &to || (a.used_row == b.used_row && a.used_slice == b.used_slice));
    expect_copy(a.bytes, b.bytes);
    expect_recordable(clEnqueueCopyBufferRect, "clCommandCopyBufferRectKHR", from.handle, to.handle,
                      maybe_null(first_.data()), maybe_null(second_.data()), maybe_null(region_.data()),
                      a.row, a.slice, b.row, b.slice);
  }

  // Returns the pattern's size.
  std::size_t expect_pattern_fill(const object& to, std::size_t& offset, std::size_t& size) {
    const std::size_t period = in_.one_in(12) ? in_.near(300) : std::size_t{1} << in_.below(8),
                      unit = in_.one_in(12) || period == 0 ? 1 : period;
    offset = in_.near(to.size / 2) / unit * unit, size = in_.near(to.size / 2 + 1) / unit * unit;
    if (!judged_.require(std::has_single_bit(period) && period <= 128 && offset % period == 0 &&
                         size % period == 0))
      return period;
    expect_fill(bytes_in(to, offset, {size, 1, 1}, 0, 0, judged_),
                {w_.host.begin(), w_.host.begin() + static_cast<std::ptrdiff_t>(period)});
    return period;
  }

  void fill() {
    const object& buffer = pick(false);
    std::size_t offset = 0, size = 0;
    const std::size_t period = expect_pattern_fill(buffer, offset, size);
    will_write(buffer);
    judged_.require(offset <= buffer.size);
    expect_recordable(clEnqueueFillBuffer, "clCommandFillBufferKHR", buffer.handle,
                      maybe_null(w_.host.data()), period, offset, size);
  }

  // Maps, moves the bytes between the mapping and the host array, and unmaps.
  void map() {
    const object& buffer = pick(false);
    const cl_map_flags flags = in_.below(9);
    const std::size_t offset = in_.near(buffer.size / 2), size = in_.near(buffer.size / 2);
    // Flags of 0 give whatever access the object allows, which may be none.
    const cl_mem_flags unwritable = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS | world::immutable;
    const bool writes = flags == 0 ? (buffer.flags & unwritable) == 0
                                   : (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
    judged_.require(flags <= CL_MAP_WRITE_INVALIDATE_REGION && size != 0);
    if (flags != 0) host_access(buffer, writes);
    expect_copy(bytes_in(buffer, offset, {size, 1, 1}, 0, 0, judged_),
                host_bytes(w_.host_object, 0, {size, 1, 1}, 0, 0), writes);
    const bool accessible = (buffer.flags & CL_MEM_HOST_NO_ACCESS) == 0;
    if (!accessible) effect_ = [] {};
    if (!accessible && flags == 0 && !w_.is_example) undefined_ = true;  // each driver's own choice
    blocking_ = true;
    call_ = [=, this, handle = buffer.handle](cl_uint count, const cl_event* list, cl_event* event) {
      cl_int code = CL_SUCCESS;
      void* const mapped = clEnqueueMapBuffer(w_.device.queue.get(), handle, CL_TRUE, flags, offset, size,
                                              count, list, event, &code);
      if (mapped == nullptr) return code;
      if (writes)
        std::memcpy(mapped, w_.host.data(), size);
      else if (accessible)
        std::memcpy(w_.host.data(), mapped, size);
      return clEnqueueUnmapMemObject(w_.device.queue.get(), handle, mapped, 0, nullptr, nullptr);
    };
  }

  void image_host() {
    const object& image = pick(true);
    const bool writes = in_.one_in(2), layers = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    region_ = image_region(image);
    const side pixels = pixels_in(image, first_, region_);
    const std::size_t width = region_[0] * image.pixel, row = in_.one_in(2) ? 0 : width - 1 + in_.near(9);
    const wide used_row = row != 0 ? row : width,
               least_slice = layers ? used_row : times(used_row, region_[1]);
    const std::size_t slice = in_.one_in(image.axes == 3 || layers ? 2 : 20)
                                  ? static_cast<std::size_t>(least_slice) - 1 + in_.near(9)
                                  : 0;
    // Other runtimes step a 1D array by the row pitch, and the layer leaves that to them.
    undefined_ = layers && slice != 0 && !w_.is_example;
    const wide used_slice = slice != 0 ? slice : least_slice;
    if (!pixels.bytes.empty() &&
        judged_.require(used_row >= width && used_slice >= least_slice && least_slice <= SIZE_MAX &&
                        (slice == 0 || image.axes == 3 || layers)))
      expect_copy(pixels,
                  host_bytes(w_.host_object, 0, {width, region_[1], region_[2]},
                             layers ? used_slice : used_row, used_slice),
                  writes);
    expect_either(writes, clEnqueueReadImage, clEnqueueWriteImage, image.handle, any_blocking(),
                  maybe_null(first_.data()), maybe_null(region_.data()), row, slice,
                  maybe_null(w_.host.data()));
  }

  void image_copy() {
    const object &from = pick(true), &to = pick(true);
    region_ = image_region(in_.one_in(2) ? from : to);
    judged_.require(from.pixel == to.pixel, CL_IMAGE_FORMAT_MISMATCH);
    const side source = pixels_in(from, first_, region_);
    expect_copy(source, pixels_in(to, second_, region_));
    expect_recordable(clEnqueueCopyImage, "clCommandCopyImageKHR", from.handle, to.handle,
                      maybe_null(first_.data()), maybe_null(second_.data()), maybe_null(region_.data()));
  }

  void image_buffer() {
    const object &image = pick(true), &buffer = pick(false);
    const bool to_image = in_.one_in(2);
    const std::size_t offset = in_.near(buffer.size);
    region_ = image_region(image);
    judged_.require(image.type != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.parent != buffer.handle,
                    CL_INVALID_MEM_OBJECT);
    const side pixels = pixels_in(image, first_, region_);
    expect_copy(pixels, bytes_in(buffer, offset, {pixels.bytes.size(), 1, 1}, 0, 0, judged_), to_image);
    const std::size_t *origin = maybe_null(first_.data()), *region = maybe_null(region_.data());
    if (to_image)
      return expect_recordable(clEnqueueCopyBufferToImage, "clCommandCopyBufferToImageKHR", buffer.handle,
                               image.handle, offset, origin, region);
    will_write(buffer);
    expect_recordable(clEnqueueCopyImageToBuffer, "clCommandCopyImageToBufferKHR", image.handle,
                      buffer.handle, origin, region, offset);
  }

  void image_fill() {
    const object& image = pick(true);
    region_ = image_region(image);
    test::byte_vector pixel;
    for (cl_uint& component : color_) {
      component = static_cast<cl_uint>(in_.below(400));
      if (pixel.size() < image.pixel) pixel.push_back(static_cast<std::uint8_t>(std::min(component, 255U)));
    }
    expect_fill(pixels_in(image, first_, region_), pixel);
    expect_recordable(clEnqueueFillImage, "clCommandFillImageKHR", image.handle, maybe_null(color_.data()),
                      maybe_null(first_.data()), maybe_null(region_.data()));
  }

  void svm() {
    if (!w_.svm) return;
    auto* const base = static_cast<std::uint8_t*>(w_.svm.get());
    std::size_t offset = in_.below(256), size = in_.near(128);
    if (in_.one_in(2)) {
      const std::size_t period = expect_pattern_fill(w_.svm_object, offset, size);
      undefined_ = offset >= w_.svm_object.size;
      if (!undefined_)
        expect_recordable(clEnqueueSVMMemFill, "clCommandSVMMemFillKHR", maybe_null(base + offset),
                          maybe_null(w_.host.data()), period, size);
      return;
    }
    const std::size_t other = in_.below(256);
    const side source = bytes_in(w_.svm_object, other, {size, 1, 1}, 0, 0, judged_);
    expect_copy(source, bytes_in(w_.svm_object, offset, {size, 1, 1}, 0, 0, judged_));
    expect_call(clEnqueueSVMMemcpy, any_blocking(), maybe_null(base + offset), maybe_null(base + other),
                size);
  }

  bool perform() {
    enum { none, done, pending, failed, foreign, null_event, no_list, no_count };
    std::size_t waits = has_envelope_ && in_.one_in(3) ? in_.below(8) : std::size_t{none};
    // What a failed dependency does to the rest of a queue is each runtime's own choice.
    if ((waits == pending && blocking_) || (waits == failed && !w_.is_example)) waits = done;
    const auto gate = (waits == foreign ? w_.abroad : w_.device).user_event();
    if (waits != pending) client::check(clSetUserEventStatus(gate.get(), waits == failed ? -1 : CL_COMPLETE));
    judged_.require(waits < null_event, CL_INVALID_EVENT_WAIT_LIST);
    judged_.require(waits != foreign || peer_to_peer_, CL_INVALID_CONTEXT);
    judged_.require(waits != failed || !blocking_, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);

    cl_event awaited = waits == null_event ? nullptr : gate.get(), raw = nullptr;
    const bool wants_event = in_.one_in(2);
    const cl_int code =
        call_(waits == none || waits == no_count ? 0 : 1,
              waits == none || waits == no_list ? nullptr : &awaited, wants_event ? &raw : nullptr);
    const client::owned<cl_event> event{raw};
    if (waits == pending) client::check(clSetUserEventStatus(gate.get(), CL_COMPLETE));
    const cl_int finished = clFinish(w_.device.queue.get());

    const bool valid = judged_.codes.empty();
    try {
      if (valid ? code != CL_SUCCESS : !judged_.codes.contains(code))
        throw std::runtime_error{
            fmt::format("it returned {}, not {}", code, valid ? 0 : *judged_.codes.begin())};
      client::check(finished);
      if ((raw != nullptr) != (valid && wants_event))
        throw std::runtime_error{"an event is missing, or one too many"};
      if (event && (client::info<cl_int>(clGetEventInfo, raw, CL_EVENT_COMMAND_EXECUTION_STATUS) ==
                    CL_COMPLETE) == (waits == failed))
        throw std::runtime_error{"its event has the wrong status"};
      if (valid && waits != failed) effect_();
      w_.compare();
    } catch (const std::runtime_error& problem) {
      throw std::runtime_error{
          fmt::format("a call of kind {} with region ({}), arguments{} and wait list {}: {}", kind_,
                      fmt::join(region_, ","), arguments_, waits, problem.what())};
    }
    return valid;
  }

  world& w_;
  choices& in_;
  std::size_t kind_ = 0;
  std::string arguments_;
  verdict judged_;
  triple first_{}, second_{}, region_{};
  std::array<cl_uint, 4> color_{};
  bool undefined_ = false, blocking_ = false, peer_to_peer_ = false, has_envelope_ = true;
  std::function<cl_int(cl_uint, const cl_event*, cl_event*)> call_;
  std::function<void()> effect_;
};

}  // namespace model
