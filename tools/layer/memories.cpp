#include "memories.hpp"

#include "mappings.hpp"

#include <cltx/storage.hpp>

#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace layer {

namespace {

class memory_table {
 public:
  // Each thread remembers its last few answers until any object is destroyed, because a lock costs a share of
  // a small transfer's time.
  memory_state* find(cl_mem memory) {
    thread_local recent_answers recent;
    if (const std::size_t now = destroyed_.load(std::memory_order_acquire); recent.destroyed != now)
      recent = {now};
    for (const auto& [known, state] : recent.answers)
      if (known == memory) return state;
    const std::lock_guard lock{mutex_};
    const auto found = states_.find(memory);
    if (found == states_.end()) return nullptr;
    recent.answers[recent.next++ % recent.answers.size()] = {memory, found->second.get()};
    return found->second.get();
  }

  // If another thread was quicker, its state counts.
  void add(cl_mem memory, std::unique_ptr<memory_state> state) {
    const std::lock_guard lock{mutex_};
    states_.try_emplace(memory, std::move(state));
  }

  // False if the object was not known.
  bool remove(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    if (states_.erase(memory) == 0) return false;
    ++destroyed_;
    return true;
  }

 private:
  struct recent_answers {
    std::size_t destroyed = 0, next = 0;
    std::array<std::pair<cl_mem, memory_state*>, 4> answers{};
  };

  std::mutex mutex_;
  std::unordered_map<cl_mem, std::unique_ptr<memory_state>> states_;
  std::atomic<std::size_t> destroyed_ = 0;
};

memory_table& memories() { return everlasting<memory_table>(); }

cltx::image_facts ask_driver_about(cl_mem handle) {
  const auto memory = [handle]<class T>(cl_mem_info name, T) {
    return ask<T>(driver.clGetMemObjectInfo, handle, name);
  };
  const auto image = [handle](cl_image_info name) {
    return ask<std::size_t>(driver.clGetImageInfo, handle, name);
  };
  const auto type = memory(CL_MEM_TYPE, cl_mem_object_type{});
  if (type == 0) return {};
  cltx::memory_facts common{.id = cltx::identity(handle),
                            .context = cltx::identity(memory(CL_MEM_CONTEXT, cl_context{})),
                            .type = type,
                            .size = memory(CL_MEM_SIZE, std::size_t{}),
                            .flags = memory(CL_MEM_FLAGS, cl_mem_flags{})};
  const bool is_image = cltx::axis_count(type) != 0;
  auto* const parent_handle = memory(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem{});
  const cltx::memory_facts parent = describe(parent_handle);
  if (memory_state* const known = find_memory(parent_handle)) known->is_parent = true;
  // Only what is made from a buffer has a layout that the application can know.
  const bool on_buffer = parent.type == CL_MEM_OBJECT_BUFFER || parent.root != 0;
  if (on_buffer) {
    common.root = cltx::storage_of(parent);
    common.offset = parent.offset + (is_image ? 0 : memory(CL_MEM_OFFSET, std::size_t{}));
  }
  if (!is_image) return {.memory = common};
  return {.memory = common,
          .format = ask<cl_image_format>(driver.clGetImageInfo, handle, CL_IMAGE_FORMAT),
          .pixel_size = image(CL_IMAGE_ELEMENT_SIZE),
          .width = image(CL_IMAGE_WIDTH),
          .height = image(CL_IMAGE_HEIGHT),
          .depth = image(CL_IMAGE_DEPTH),
          .layers = image(CL_IMAGE_ARRAY_SIZE),
          .mip_levels = ask<cl_uint>(driver.clGetImageInfo, handle, CL_IMAGE_NUM_MIP_LEVELS),
          .samples = ask<cl_uint>(driver.clGetImageInfo, handle, CL_IMAGE_NUM_SAMPLES),
          .buffer = parent.id,
          .row_pitch = on_buffer ? image(CL_IMAGE_ROW_PITCH) : 0,
          .slice_pitch = on_buffer ? image(CL_IMAGE_SLICE_PITCH) : 0};
}

void CL_CALLBACK forget(cl_mem memory, void* /*user_data*/) {
  if (memories().remove(memory)) mappings::all().forget(memory);
}

bool remember(cl_mem memory, const auto& complete) {
  const cltx::image_facts facts = ask_driver_about(memory);
  if (facts.memory.type == 0) return false;
  if (driver.clSetMemObjectDestructorCallback(memory, forget, nullptr) != CL_SUCCESS) return false;
  return attempt([&] {
    auto state = std::make_unique<memory_state>();
    state->facts = facts;
    complete(*state);
    memories().add(memory, std::move(state));
  });
}

cl_int CL_API_CALL memory_info(cl_mem memory, cl_mem_info name, std::size_t capacity, void* value,
                               std::size_t* size_ret) {
  const cl_int code = driver.clGetMemObjectInfo(memory, name, capacity, value, size_ret);
  if (code != CL_SUCCESS || name != CL_MEM_FLAGS || value == nullptr) return code;
  const memory_state* const known = memories().find(memory);
  if (known == nullptr || known->hidden_flags == 0) return code;
  cl_mem_flags flags = known->facts.memory.flags | known->hidden_flags;
  if (cltx::kernel_access_of(flags) != cltx::kernel_access::read_write)
    flags &= ~cl_mem_flags{CL_MEM_READ_WRITE};
  std::memcpy(value, &flags, sizeof flags);
  return code;
}

}  // namespace

bool track(cl_mem memory, cl_mem_flags hidden_flags) noexcept {
  // An earlier object at this address may have gone unannounced, as PoCL's images of buffers do.
  forget(memory, nullptr);
  return remember(memory, [&](memory_state& state) { state.hidden_flags = hidden_flags; });
}

memory_state* find_memory(cl_mem memory) noexcept {
  if (memory == nullptr) return nullptr;
  if (memory_state* const known = memories().find(memory)) return known;
  // Only an extension could have made it.
  remember(memory, [](memory_state& state) { state.is_special = true; });
  return memories().find(memory);
}

cltx::image_facts describe_image(cl_mem image) noexcept {
  const memory_state* const known = find_memory(image);
  return known != nullptr ? known->facts : ask_driver_about(image);
}

cltx::memory_facts describe(cl_mem memory) noexcept {
  const memory_state* const known = find_memory(memory);
  return known != nullptr ? known->facts.memory : ask_driver_about(memory).memory;
}

void install_memory_queries(cl_icd_dispatch& table) { table.clGetMemObjectInfo = memory_info; }

}  // namespace layer
