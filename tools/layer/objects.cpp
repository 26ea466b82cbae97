#include "objects.hpp"

#include <cltx/validate/violation.hpp>

#include <cstdlib>

namespace layer {

namespace {

std::string device_text(cl_device_id device, cl_device_info name) {
  std::size_t size = 0;
  driver.clGetDeviceInfo(device, name, 0, nullptr, &size);
  std::string text(size, '\0');
  driver.clGetDeviceInfo(device, name, size, text.data(), nullptr);
  return text;
}

quirks quirks_of(cl_device_id device) {
  const bool pocl = device_text(device, CL_DEVICE_VERSION).find("PoCL") != std::string::npos;
  const bool old = pocl && std::atoi(device_text(device, CL_DRIVER_VERSION).c_str()) < 7;
  return {.confuses_layers = is_nvidia(device),
          .blocks_in_3d_fills = is_nvidia(device),
          .truncates_colors = pocl,
          .crashes_on_sub_buffer_rects = old,
          .swaps_native_buffers = old,
          .crashes_on_native_aliases = pocl};
}

cltx::queue_facts describe_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags) {
  // "OpenCL 3.0 ..."
  const std::string version = device_text(device, CL_DEVICE_VERSION);
  const auto svm =
      ask<cl_device_svm_capabilities>(driver.clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES);
  // The driver packs the formats that only it knows. Without the extension, the immutable bit is a vendor's.
  std::uint64_t waived = cltx::waive("fill.unknown_format");
  if (device_text(device, CL_DEVICE_EXTENSIONS).find("cl_ext_immutable_memory_objects") == std::string::npos)
    waived |= cltx::waive("memory.immutable");
  return {
      .context = cltx::identity(context),
      .base_alignment_bytes = ask<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
      .api_version =
          version.size() > 9 ? static_cast<unsigned>(100 * (version[7] - '0') + 10 * (version[9] - '0')) : 0,
      .images = ask<cl_bool>(driver.clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE,
      .svm = svm != 0,
      .system_svm = (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0,
      .on_device = (flags & CL_QUEUE_ON_DEVICE) != 0,
      .waived = waived};
}

cltx::image_facts ask_driver_about(cl_mem handle) {
  const auto memory = [handle]<class T>(cl_mem_info name, T) {
    return ask<T>(driver.clGetMemObjectInfo, handle, name);
  };
  const auto image = [handle](cl_image_info name) {
    return ask<std::size_t>(driver.clGetImageInfo, handle, name);
  };
  cltx::image_facts facts{.memory = {.type = memory(CL_MEM_TYPE, cl_mem_object_type{})}};
  if (facts.memory.type == 0) return facts;
  facts.memory = {cltx::identity(handle), cltx::identity(memory(CL_MEM_CONTEXT, cl_context{})),
                  facts.memory.type, memory(CL_MEM_SIZE, std::size_t{}),
                  memory(CL_MEM_FLAGS, cl_mem_flags{})};
  const bool is_image = cltx::axis_count(facts.memory.type) != 0;
  const cltx::memory_facts parent = describe(memory(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem{}));
  // Only what is made from a buffer has a layout that the application can know.
  const bool on_buffer = parent.type == CL_MEM_OBJECT_BUFFER || parent.root != 0;
  if (on_buffer) {
    facts.memory.root = cltx::storage_of(parent);
    facts.memory.offset = parent.offset + (is_image ? 0 : memory(CL_MEM_OFFSET, std::size_t{}));
  }
  if (!is_image) return facts;
  return {facts.memory,
          ask<cl_image_format>(driver.clGetImageInfo, handle, CL_IMAGE_FORMAT),
          image(CL_IMAGE_ELEMENT_SIZE),
          image(CL_IMAGE_WIDTH),
          image(CL_IMAGE_HEIGHT),
          image(CL_IMAGE_DEPTH),
          image(CL_IMAGE_ARRAY_SIZE),
          ask<cl_uint>(driver.clGetImageInfo, handle, CL_IMAGE_NUM_MIP_LEVELS),
          ask<cl_uint>(driver.clGetImageInfo, handle, CL_IMAGE_NUM_SAMPLES),
          parent.id,
          on_buffer ? image(CL_IMAGE_ROW_PITCH) : 0,
          on_buffer ? image(CL_IMAGE_SLICE_PITCH) : 0};
}

cl_mem adopt(cl_mem memory) {
  if (memory == nullptr) return nullptr;
  const auto state = std::make_shared<memory_state>();
  state->facts = ask_driver_about(memory);
  memories::all().add(memory, state);
  if (const auto parent = memories::all().share(reinterpret_cast<cl_mem>(state->facts.memory.root)))
    parent->is_parent = true;
  return memory;
}

template <auto Slot, class... Arguments>
cl_mem CL_API_CALL create_memory(Arguments... arguments) {
  return adopt((driver.*Slot)(arguments...));
}

template <auto... Slots>
void adopt_results(cl_icd_dispatch& table) {
  ((table.*Slots = create_memory<Slots>), ...);
}

cl_int CL_API_CALL release_memory(cl_mem memory) {
  if (memories::all().release(memory)) {
    const std::lock_guard lock{mapping_state::all().mutex};
    mapping_state::all().table.forget(cltx::identity(memory));
  }
  return driver.clReleaseMemObject(memory);
}

cl_context adopt(cl_context context, context_state::notify_function notify, void* notify_data) {
  if (context == nullptr) return nullptr;
  const auto state = std::make_shared<context_state>();
  state->notify = notify;
  state->notify_data = notify_data;
  contexts::all().add(context, state);
  return context;
}

cl_command_queue adopt(cl_command_queue queue, cl_context context, cl_device_id device) {
  const std::shared_ptr<context_state> owner = contexts::all().share(context);
  // A default device queue is returned again by each call that asks for one.
  if (queue == nullptr || !owner || queues::all().retain(queue)) return queue;
  const auto flags =
      ask<cl_command_queue_properties>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  const auto state = std::make_shared<queue_state>();
  state->facts = describe_queue(context, device, flags);
  state->in_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  state->driver_quirks = quirks_of(device);
  state->context = owner;
  const std::lock_guard lock{owner->mutex};
  state->engine = &owner->engines.try_emplace(device, context, device).first->second;
  queues::all().add(queue, state);
  return queue;
}

}  // namespace

mapping_state& mapping_state::all() {
  static mapping_state& only = *new mapping_state;
  return only;
}

bool mapping_state::contains(const void* pointer) {
  const std::lock_guard lock{mutex};
  return std::ranges::any_of(
      host_ranges, [&](const auto& range) { return cltx::identity(pointer) - range.first < range.second; });
}

cltx::image_facts describe_image(cl_mem image) {
  const memory_state* const known = memories::all().find(image);
  return known != nullptr ? known->facts : ask_driver_about(image);
}

cltx::memory_facts describe(cl_mem memory) {
  const memory_state* const known = memories::all().find(memory);
  return known != nullptr ? known->facts.memory : ask_driver_about(memory).memory;
}

void install_object_tracking(cl_icd_dispatch& table) {
  table.clCreateContext = [](auto properties, auto count, auto devices, auto notify, auto data, auto code) {
    return adopt(driver.clCreateContext(properties, count, devices, notify, data, code), notify, data);
  };
  table.clCreateContextFromType = [](auto properties, auto type, auto notify, auto data, auto code) {
    return adopt(driver.clCreateContextFromType(properties, type, notify, data, code), notify, data);
  };
  table.clCreateCommandQueue = [](auto context, auto device, auto flags, auto code) {
    return adopt(driver.clCreateCommandQueue(context, device, flags, code), context, device);
  };
  table.clCreateCommandQueueWithProperties = [](auto context, auto device, auto properties, auto code) {
    return adopt(driver.clCreateCommandQueueWithProperties(context, device, properties, code), context,
                 device);
  };
  using slots = cl_icd_dispatch;
  adopt_results<&slots::clCreateBuffer, &slots::clCreateBufferWithProperties, &slots::clCreateSubBuffer,
                &slots::clCreateImage, &slots::clCreateImageWithProperties, &slots::clCreateImage2D,
                &slots::clCreateImage3D>(table);
  table.clRetainMemObject = [](cl_mem memory) {
    return memories::all().retain(memory), driver.clRetainMemObject(memory);
  };
  table.clReleaseMemObject = release_memory;
  table.clRetainContext = [](cl_context context) {
    return contexts::all().retain(context), driver.clRetainContext(context);
  };
  table.clReleaseContext = [](cl_context context) {
    return contexts::all().release(context), driver.clReleaseContext(context);
  };
  table.clRetainCommandQueue = [](cl_command_queue queue) {
    return queues::all().retain(queue), driver.clRetainCommandQueue(queue);
  };
  table.clReleaseCommandQueue = [](cl_command_queue queue) {
    return queues::all().release(queue), driver.clReleaseCommandQueue(queue);
  };
}

}  // namespace layer
