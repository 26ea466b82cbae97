#include "memory.hpp"

#include "api.hpp"

#include <bit>

_cl_mem::~_cl_mem() {
  if (parent) {
    root().host_copy.forget(this);
    const std::lock_guard lock{root().maps.mutex};
    root().maps.table.forget(facts.id);
  }
  on_destruction.run(this);
}

namespace icd {

namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags initial_data = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
constexpr cl_mem_flags placement = initial_data | CL_MEM_ALLOC_HOST_PTR;
constexpr cl_mem_flags immutable = CLTX_MEM_IMMUTABLE;

void check_flags(cl_mem_flags flags) {
  require((flags & ~(kernel_access | host_access | placement | immutable)) == 0, CL_INVALID_VALUE);
  require(std::popcount(flags & kernel_access) <= 1 && std::popcount(flags & host_access) <= 1,
          CL_INVALID_VALUE);
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & placement) == CL_MEM_USE_HOST_PTR, CL_INVALID_VALUE);
  require((flags & immutable) == 0 ||
              (flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)) == 0,
          CL_INVALID_VALUE);
}

cl_mem_flags inherit_flags(cl_mem_flags own, cl_mem_flags parent) {
  check_flags(own);
  require((own & placement) == 0, CL_INVALID_VALUE);
  const cl_mem_flags own_kernel = own & kernel_access, parent_kernel = parent & kernel_access;
  const cl_mem_flags own_host = own & host_access, parent_host = parent & host_access;
  // A view may narrow its parent's access, never widen it.
  require(own_kernel == 0 || own_kernel == parent_kernel ||
              (parent_kernel & ~cl_mem_flags{CL_MEM_READ_WRITE}) == 0,
          CL_INVALID_VALUE);
  require(own_host == 0 || parent_host == 0 || own_host == parent_host || own_host == CL_MEM_HOST_NO_ACCESS,
          CL_INVALID_VALUE);
  if ((parent & immutable) != 0) check_flags(own | immutable);
  return own | (own_kernel == 0 ? parent_kernel : 0) | (own_host == 0 ? parent_host : 0) |
         (parent & (placement | immutable));
}

ref<_cl_mem> new_memory(cl_context context, cl_mem_object_type type, cl_mem_flags flags, std::size_t size) {
  ref<_cl_mem> memory{new _cl_mem};
  memory->context = context;
  memory->facts = {.id = cltx::identity(memory.get()),
                   .context = cltx::identity(context),
                   .type = type,
                   .size = size,
                   .flags = flags};
  return memory;
}

ref<_cl_mem> create_buffer_with_properties(cl_context context, const cl_mem_properties* properties,
                                           cl_mem_flags flags, std::size_t size, void* host_ptr) {
  checked(context);
  require(size > 0 && size <= limits::allocation(), CL_INVALID_BUFFER_SIZE);
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    const cltx::allocation_facts svm = context->find_svm(host_ptr);
    require(svm.kind != CLTX_POINTER_SVM || size <= svm.base + svm.size - cltx::identity(host_ptr),
            CL_INVALID_BUFFER_SIZE);
  }
  ref<_cl_mem> buffer = create_root(context, CL_MEM_OBJECT_BUFFER, flags, size, host_ptr);
  buffer->properties = read_memory_properties(properties);
  if ((flags & CL_MEM_COPY_HOST_PTR) != 0) check(engine::copy({.region = {size}}, host_ptr, buffer->start));
  return buffer;
}

ref<_cl_mem> create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host_ptr) {
  return create_buffer_with_properties(context, nullptr, flags, size, host_ptr);
}

ref<_cl_mem> create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type,
                               const void* info) {
  _cl_mem& parent = checked(handle);
  require(parent.facts.type == CL_MEM_OBJECT_BUFFER && !parent.parent, CL_INVALID_MEM_OBJECT);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE);
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(info);
  require(size > 0, CL_INVALID_BUFFER_SIZE);
  require((cltx::checked_size{origin} + size).at_most(parent.facts.size), CL_INVALID_VALUE);
  require(origin % engine::alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  return create_view(parent, CL_MEM_OBJECT_BUFFER, flags, origin, size);
}

cl_int memory_info(cl_mem handle, cl_mem_info name, cltx::info_query query) {
  _cl_mem& memory = checked(handle);
  const bool is_buffer = memory.facts.type == CL_MEM_OBJECT_BUFFER;
  switch (name) {
    case CL_MEM_TYPE: return query.value<cl_mem_object_type>(memory.facts.type);
    case CL_MEM_FLAGS: return query.value<cl_mem_flags>(memory.facts.flags);
    case CL_MEM_SIZE: return query.value<std::size_t>(memory.facts.size);
    case CL_MEM_HOST_PTR: return query.value<void*>(memory.host_ptr);
    case CL_MEM_REFERENCE_COUNT: return query.value<cl_uint>(memory.references);
    case CL_MEM_CONTEXT: return query.value<cl_context>(memory.context.get());
    case CL_MEM_ASSOCIATED_MEMOBJECT: return query.value<cl_mem>(memory.parent.get());
    case CL_MEM_OFFSET: return query.value<std::size_t>(is_buffer ? memory.facts.offset : 0);
    case CL_MEM_PROPERTIES: return query.array(memory.properties);
    case CL_MEM_USES_SVM_POINTER:
      return query.value<cl_bool>(is_buffer &&
                                  memory.context->find_svm(memory.host_ptr).kind == CLTX_POINTER_SVM);
    case CL_MEM_MAP_COUNT: {
      const std::lock_guard lock{memory.root().maps.mutex};
      return query.value<cl_uint>(memory.root().maps.table.count(memory.facts.id));
    }
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* properties) {
  return read_properties(properties, CL_INVALID_PROPERTY,
                         [](auto, auto) { throw error{CL_INVALID_PROPERTY}; });
}

ref<_cl_mem> create_root(cl_context context, cl_mem_object_type type, cl_mem_flags flags, std::size_t size,
                         void* host_ptr) {
  check_flags(flags);
  require((flags & immutable) == 0 || (flags & initial_data) != 0, CL_INVALID_VALUE);
  require((host_ptr != nullptr) == ((flags & initial_data) != 0), CL_INVALID_HOST_PTR);
  ref<_cl_mem> memory = new_memory(context, type, flags != 0 ? flags : CL_MEM_READ_WRITE, size);
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    memory->host_ptr = host_ptr;
    memory->start = host_ptr;
    return memory;
  }
  engine::allocation made = (flags & CL_MEM_ALLOC_HOST_PTR) != 0
                                ? allocate_on_host(size)
                                : engine::allocate(context->devices.front()->index, size);
  require(made.owner != nullptr, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  memory->storage = std::move(made.owner);
  memory->start = made.start;
  return memory;
}

ref<_cl_mem> create_view(_cl_mem& parent, cl_mem_object_type type, cl_mem_flags flags, std::size_t offset,
                         std::size_t size) {
  ref<_cl_mem> view = new_memory(parent.context.get(), type, inherit_flags(flags, parent.facts.flags), size);
  view->parent = &parent;
  view->facts.root = parent.root().facts.id;
  view->facts.offset = parent.facts.offset + offset;
  view->start = engine::advanced(parent.start, offset);
  if (parent.host_ptr != nullptr) view->host_ptr = view->start.host;
  return view;
}

void install_buffers(cl_icd_dispatch& table) {
  table.clCreateBuffer = api<create_buffer>;
  table.clCreateBufferWithProperties = api<create_buffer_with_properties>;
  table.clCreateSubBuffer = api<create_sub_buffer>;
  table.clRetainMemObject = api<retain<_cl_mem>>;
  table.clReleaseMemObject = api<release<_cl_mem>>;
  table.clGetMemObjectInfo = query_api<memory_info>;
  table.clSetMemObjectDestructorCallback = api<add_destructor_callback<cl_mem>>;
}

}  // namespace icd
