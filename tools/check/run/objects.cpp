#include "objects.hpp"

namespace checker {

cl_mem_flags creation_flags(const object& made) {
  const bool copies = is_created_full(made) && (made.flags & CL_MEM_USE_HOST_PTR) == 0;
  return copies ? made.flags | CL_MEM_COPY_HOST_PTR : made.flags;
}

live_objects::~live_objects() {
  for (; !objects_.empty(); objects_.pop_back())  // children before their parents
    if (objects_.back().svm_context != nullptr)
      clSVMFree(objects_.back().svm_context, objects_.back().address);
}

cl_int live_objects::create(const program& whole, session& on) {
  objects_.resize(whole.objects.size());
  for (const object_id id : whole.used_objects())
    if (const cl_int code = create(id, whole.objects[id], on); code != CL_SUCCESS) return code;
  return CL_SUCCESS;
}

cl_int live_objects::create(object_id id, const object& wanted, session& on) {
  live& made = objects_[id];
  if (wanted.kind == storage::host || is_created_full(wanted)) {
    made.host.reset(std::aligned_alloc(host_alignment, (wanted.size / host_alignment + 1) * host_alignment));
    if (!made.host) return CL_OUT_OF_HOST_MEMORY;
    made.address = static_cast<std::uint8_t*>(made.host.get());
    noise(made.address, wanted.size, id);
  }
  if (wanted.kind == storage::queue_handle) made.handle = reinterpret_cast<cl_mem>(on.queue(queue_id::first));
  cl_context context = on.context(wanted.foreign);
  if (wanted.kind == storage::svm) {
    made.address = static_cast<std::uint8_t*>(clSVMAlloc(context, CL_MEM_READ_WRITE, wanted.size, 0));
    if (made.address == nullptr) return CL_OUT_OF_RESOURCES;
    made.svm_context = context;
  }
  if (!wanted.is_memory()) return CL_SUCCESS;

  cl_int code = CL_SUCCESS;
  const cl_mem_flags flags = creation_flags(wanted);
  cl_mem parent = wanted.parent ? handle(*wanted.parent) : nullptr;
  if (wanted.kind == storage::image) {
    cl_image_desc description = wanted.description();
    description.buffer = parent;
    made.handle =
        clCreateImage(context, flags, &layout_of(wanted.format).format, &description, made.address, &code);
  } else if (parent != nullptr) {
    const cl_buffer_region region{wanted.offset, wanted.size};
    made.handle = clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
  } else {
    made.handle = clCreateBuffer(context, flags, wanted.size, made.address, &code);
  }
  made.owner.reset(made.handle);
  return code;
}

}  // namespace checker
