#include "invoke.hpp"

#include <utility>

namespace checker {

namespace {

template <class Result, class... Parameters>
word call(Result(CL_API_CALL* function)(Parameters...), const words& arguments) {
  const Result result = [&]<std::size_t... I>(std::index_sequence<I...>) {
    return function(arguments.at(I).template as<Parameters>()...);
  }(std::index_sequence_for<Parameters...>{});
  if constexpr (std::is_pointer_v<Result>)
    return result;
  else
    return static_cast<std::uint64_t>(result);
}

// Spelt out, because the headers may declare another version of the extension, or none.
template <class... Own>
cl_int record(void* address, const words& arguments) {
  using function = cl_int CL_API_CALL(void*, cl_command_queue, const cl_ulong*, Own..., cl_uint,
                                      const cl_uint*, cl_uint*, void**);
  return call(reinterpret_cast<function*>(address), arguments).template as<cl_int>();
}

}  // namespace

word invoke(command function, const words& arguments) {
  switch (function) {
    case command::read_buffer: return call(clEnqueueReadBuffer, arguments);
    case command::write_buffer: return call(clEnqueueWriteBuffer, arguments);
    case command::copy_buffer: return call(clEnqueueCopyBuffer, arguments);
    case command::fill_buffer: return call(clEnqueueFillBuffer, arguments);
    case command::map_buffer: return call(clEnqueueMapBuffer, arguments);
    case command::read_rect: return call(clEnqueueReadBufferRect, arguments);
    case command::write_rect: return call(clEnqueueWriteBufferRect, arguments);
    case command::copy_rect: return call(clEnqueueCopyBufferRect, arguments);
    case command::read_image: return call(clEnqueueReadImage, arguments);
    case command::write_image: return call(clEnqueueWriteImage, arguments);
    case command::copy_image: return call(clEnqueueCopyImage, arguments);
    case command::fill_image: return call(clEnqueueFillImage, arguments);
    case command::map_image: return call(clEnqueueMapImage, arguments);
    case command::image_to_buffer: return call(clEnqueueCopyImageToBuffer, arguments);
    case command::buffer_to_image: return call(clEnqueueCopyBufferToImage, arguments);
    case command::unmap: return call(clEnqueueUnmapMemObject, arguments);
    case command::migrate: return call(clEnqueueMigrateMemObjects, arguments);
    case command::svm_copy: return call(clEnqueueSVMMemcpy, arguments);
    case command::svm_fill: return call(clEnqueueSVMMemFill, arguments);
    case command::svm_map: return call(clEnqueueSVMMap, arguments);
    case command::svm_unmap: return call(clEnqueueSVMUnmap, arguments);
    case command::svm_migrate: return call(clEnqueueSVMMigrateMem, arguments);
    case command::svm_free: break;
  }
  return call(clEnqueueSVMFree, arguments);
}

cl_int invoke_recording(command function, void* address, const words& arguments) {
  using size = std::size_t;
  using sizes = const std::size_t*;
  switch (function) {
    case command::copy_buffer: return record<cl_mem, cl_mem, size, size, size>(address, arguments);
    case command::fill_buffer: return record<cl_mem, const void*, size, size, size>(address, arguments);
    case command::copy_rect:
      return record<cl_mem, cl_mem, sizes, sizes, sizes, size, size, size, size>(address, arguments);
    case command::copy_image: return record<cl_mem, cl_mem, sizes, sizes, sizes>(address, arguments);
    case command::fill_image: return record<cl_mem, const void*, sizes, sizes>(address, arguments);
    case command::image_to_buffer: return record<cl_mem, cl_mem, sizes, sizes, size>(address, arguments);
    case command::buffer_to_image: return record<cl_mem, cl_mem, size, sizes, sizes>(address, arguments);
    case command::svm_copy: return record<void*, const void*, size>(address, arguments);
    case command::svm_fill: return record<void*, const void*, size, size>(address, arguments);
    default: return CL_INVALID_OPERATION;
  }
}

cl_int invoke_peer_to_peer(void* address, const words& arguments) {
  return call(reinterpret_cast<decltype(&clEnqueueCopyBuffer)>(address), arguments).as<cl_int>();
}

}  // namespace checker
