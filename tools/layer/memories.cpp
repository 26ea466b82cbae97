#include "memories.hpp"

#include "mappings.hpp"

#include <cltx/storage.hpp>

#include <cstring>
#include <mutex>
#include <optional>
#include <tuple>
#include <unordered_map>

namespace layer {

namespace {

// Tells an object from earlier ones at its address.
using serial_number = std::uintptr_t;

auto outline_of(const cltx::image_facts& facts) {
  const cltx::memory_facts& memory = facts.memory;
  return std::tuple{memory.context,
                    memory.type,
                    memory.size,
                    memory.flags,
                    memory.root,
                    memory.offset,
                    facts.format.image_channel_order,
                    facts.format.image_channel_data_type,
                    facts.width,
                    facts.height,
                    facts.depth,
                    facts.layers,
                    facts.buffer,
                    facts.row_pitch};
}

// A parent can be fetched back from its children after its release, so it is kept until the driver announces
// its end. That comes late (NVIDIA) or never (PoCL, for an image of a buffer), so meanwhile what is known is
// not trusted until it has been checked. Others go at their release, because PoCL is slow to free an object
// that has a callback.
class memory_table {
 public:
  // Null unless the application is known to hold the object.
  memory_state* find(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(memory);
    if (found == entries_.end() || found->second.references == 0) return nullptr;
    recent_memories::note(memory, &*found->second.state);
    return &*found->second.state;
  }

  bool has(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    return entries_.contains(memory);
  }

  // For an object that the driver has just made.
  void add(cl_mem memory, const cltx::image_facts& facts, cl_mem_flags hidden_flags) {
    const std::lock_guard lock{mutex_};
    entry& known = entries_[memory];
    if (known.state) discard(memory, known);
    known.describe(facts).hidden_flags = hidden_flags;
    known.references = 1;
    known.awaited.reset();
  }

  // For one that was made out of the layer's sight, or was released and has been fetched back.
  void adopt(cl_mem memory, serial_number serial, const cltx::image_facts& facts) {
    const std::lock_guard lock{mutex_};
    entry& known = entries_[memory];
    if (known.references > 0) return;  // another thread was quicker
    if (known.state && outline_of(known.state->facts) != outline_of(facts)) discard(memory, known);
    if (!known.state) known.describe(facts).is_special = true;  // only an extension could have made it
    known.references = 1;
    known.awaited = serial;
  }

  // Keeps a known object until `remove` names it by `serial`. False if it is being kept already.
  bool keep(cl_mem memory, serial_number serial) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(memory);
    if (found == entries_.end() || found->second.awaited) return false;
    found->second.awaited = serial;
    return true;
  }

  // False unless the application is known to hold the object.
  bool retain(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(memory);
    if (found == entries_.end() || found->second.references == 0) return false;
    ++found->second.references;
    return true;
  }

  void release(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(memory);
    if (found == entries_.end() || found->second.references == 0) return;
    entry& known = found->second;
    if (--known.references > 0) return;
    if (known.awaited) return recent_memories::forget_all();
    discard(memory, known);
    entries_.erase(found);
  }

  void remove(cl_mem memory, serial_number serial) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(memory);
    if (found == entries_.end() || found->second.awaited != serial) return;
    discard(memory, found->second);
    entries_.erase(found);
  }

 private:
  struct entry {
    std::optional<memory_state> state;
    std::optional<serial_number> awaited;  // what the driver will name when the object ends
    std::size_t references = 0;            // the application's

    memory_state& describe(const cltx::image_facts& facts) {
      state.emplace().facts = facts;
      return *state;
    }
  };

  void discard(cl_mem memory, entry& known) {
    recent_memories::forget_all();
    known.state.reset();
    mappings::all().forget(memory);
  }

  std::mutex mutex_;
  std::unordered_map<cl_mem, entry> entries_;
};

memory_table& memories() { return everlasting<memory_table>(); }

void CL_CALLBACK forget(cl_mem memory, void* serial) {
  memories().remove(memory, reinterpret_cast<serial_number>(serial));
}

bool await_end(cl_mem memory, serial_number serial) {
  return driver.clSetMemObjectDestructorCallback(memory, forget, reinterpret_cast<void*>(serial)) ==
         CL_SUCCESS;
}

serial_number next_serial() {
  static std::atomic<serial_number> last = 0;
  return ++last;
}

void keep_until_end(cl_mem memory) {
  const serial_number serial = next_serial();
  if (memories().keep(memory, serial)) await_end(memory, serial);
}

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
  keep_until_end(parent_handle);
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

cl_int CL_API_CALL retain_memory(cl_mem memory) {
  const cl_int code = driver.clRetainMemObject(memory);
  if (code == CL_SUCCESS && !memories().retain(memory)) find_memory(memory);
  return code;
}

cl_int CL_API_CALL memory_info(cl_mem memory, cl_mem_info name, std::size_t capacity, void* value,
                               std::size_t* size_ret) {
  const cl_int code = driver.clGetMemObjectInfo(memory, name, capacity, value, size_ret);
  if (code != CL_SUCCESS || name != CL_MEM_FLAGS || value == nullptr) return code;
  if (!memories().has(memory)) return code;  // it may be ending, and so is not adopted
  const memory_state* const known = find_memory(memory);
  if (known == nullptr || known->hidden_flags == 0) return code;
  cl_mem_flags flags = known->facts.memory.flags | known->hidden_flags;
  if (cltx::kernel_access_of(flags) != cltx::kernel_access::read_write)
    flags &= ~cl_mem_flags{CL_MEM_READ_WRITE};
  std::memcpy(value, &flags, sizeof flags);
  return code;
}

}  // namespace

bool track(cl_mem memory, cl_mem_flags hidden_flags) noexcept {
  const cltx::image_facts facts = ask_driver_about(memory);
  return facts.memory.type != 0 && attempt([&] { memories().add(memory, facts, hidden_flags); });
}

void note_release(cl_mem memory) noexcept { memories().release(memory); }

memory_state* find_in_table(cl_mem memory) noexcept {
  if (memory == nullptr) return nullptr;
  if (memory_state* const known = memories().find(memory)) return known;
  const cltx::image_facts facts = ask_driver_about(memory);
  const serial_number serial = next_serial();
  // The application need not hold it, and so may never release it.
  if (facts.memory.type != 0 && await_end(memory, serial))
    attempt([&] { memories().adopt(memory, serial, facts); });
  return memories().find(memory);
}

cltx::image_facts describe_image(cl_mem image) noexcept {
  const memory_state* const known = find_memory(image);
  return known != nullptr ? known->facts : ask_driver_about(image);
}

void install_memory_queries(cl_icd_dispatch& table) {
  table.clGetMemObjectInfo = memory_info;
  table.clRetainMemObject = retain_memory;
}

}  // namespace layer
