#include "objects.hpp"

#include <cltx/validate/violation.hpp>

#include <cstdlib>

namespace layer {

namespace {

using memories = registry<cl_mem, const cltx::image_facts>;

std::string device_text(cl_device_id device, cl_device_info name) {
  std::size_t size = 0;
  driver.clGetDeviceInfo(device, name, 0, nullptr, &size);
  std::string text(size, '\0');
  driver.clGetDeviceInfo(device, name, size, text.data(), nullptr);
  return text;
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
  const cltx::image_facts parent = describe(memory(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem{}));
  // Only what is made from a buffer has a layout that the application can know.
  const bool on_buffer = parent.memory.type == CL_MEM_OBJECT_BUFFER || parent.memory.root != 0;
  if (on_buffer) {
    facts.memory.root = cltx::storage_of(parent.memory);
    facts.memory.offset = parent.memory.offset + (is_image ? 0 : memory(CL_MEM_OFFSET, std::size_t{}));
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
          parent.memory.id,
          on_buffer ? image(CL_IMAGE_ROW_PITCH) : 0,
          on_buffer ? image(CL_IMAGE_SLICE_PITCH) : 0};
}

void CL_CALLBACK forget_memory(cl_mem memory, void* /*user_data*/) {
  memories::all().release(memory);
  const std::lock_guard lock{mapping_state::all().mutex};
  mapping_state::all().table.forget(cltx::identity(memory));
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
  const std::shared_ptr<context_state> owner = contexts::all().find(context);
  // A default device queue is returned again by each call that asks for one.
  if (queue == nullptr || !owner || queues::all().retain(queue)) return queue;
  const auto flags =
      ask<cl_command_queue_properties>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  const auto state = std::make_shared<queue_state>();
  state->facts = describe_queue(context, device, flags);
  state->in_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  // Seen in PoCL 3.1, and not in 7.1.
  state->shuns_sub_buffers = device_text(device, CL_DEVICE_VERSION).find("PoCL") != std::string::npos &&
                             std::atoi(device_text(device, CL_DRIVER_VERSION).c_str()) < 7;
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

cltx::image_facts describe(cl_mem memory) {
  if (const auto known = memories::all().find(memory)) return *known;
  const cltx::image_facts facts = ask_driver_about(memory);
  if (facts.memory.type != 0 && memories::all().add(memory, std::make_shared<cltx::image_facts>(facts)) &&
      driver.clSetMemObjectDestructorCallback(memory, forget_memory, nullptr) != CL_SUCCESS)
    memories::all().release(memory);
  return facts;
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
