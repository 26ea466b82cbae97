// The definitions behind maps.h. Part of <cltx/c_definitions.hpp>.
#pragma once

#include <cltx/c/maps.h>
#include <cltx/c/violation.hpp>
#include <cltx/validate/map_table.hpp>

#include <cstdlib>

CLTX_BEGIN_NAMESPACE
namespace c {

// operator new is in the C++ runtime.
struct malloc_heap {
  static void* allocate(std::size_t size) noexcept { return std::malloc(size); }
  static void free(void* block) noexcept { std::free(block); }
};

using table = basic_map_table<void*, malloc_heap>;

struct guarded_table {
  table maps = table();
  void (*lock)(void*) = nullptr;
  void (*unlock)(void*) = nullptr;
  void* mutex = nullptr;
};

// cltx_map_table stays incomplete, so that no unversioned type has member functions.
inline guarded_table& imported(const cltx_map_table* maps) {
  return *reinterpret_cast<guarded_table*>(const_cast<cltx_map_table*>(maps));
}

// The table, with its mutex held for as long as this object lives.
class locked {
 public:
  explicit locked(const cltx_map_table* maps) : held_{imported(maps)} {
    if (held_.lock != nullptr) held_.lock(held_.mutex);
  }
  ~locked() {
    if (held_.unlock != nullptr) held_.unlock(held_.mutex);
  }
  locked(const locked&) = delete;
  locked& operator=(const locked&) = delete;

  table* operator->() const { return &held_.maps; }

 private:
  guarded_table& held_;
};

inline map_ticket imported(cltx_map_ticket ticket) {
  return {ticket.memory, ticket.pointer, ticket.shared, ticket.serial};
}
inline cltx_map_ticket exported_ticket(map_ticket ticket) {
  return {ticket.memory, ticket.pointer, ticket.shared, ticket.serial};
}

inline cltx_violation answer(const map_answer& given, cltx_map_ticket* ticket) {
  if (!given.refusal) *ticket = exported_ticket(given.ticket);
  return exported(given.refusal);
}

inline map_answer claim(cltx_map_table* maps, const queue_facts& queue, std::uintptr_t memory,
                        const storage_range& range, cl_map_flags flags, void* payload) {
  if (memory == 0) return {broken<rule::facts_missing>("memory_facts::id")};
  if (waives(queue, rule::map_overlapping_write)) flags = 0;
  return locked(maps)->claim(memory, range, flags, payload);
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

cltx_map_table* cltx_maps_create(void) {
  void* const block = std::malloc(sizeof(cltx::c::guarded_table));
  if (block == nullptr) return nullptr;
  return reinterpret_cast<cltx_map_table*>(new (block) cltx::c::guarded_table{});
}

void cltx_maps_destroy(cltx_map_table* table) {
  if (table != nullptr) std::destroy_at(&cltx::c::imported(table));
  std::free(table);
}

void cltx_maps_guard(cltx_map_table* table, void (*lock)(void* mutex), void (*unlock)(void* mutex),
                     void* mutex) {
  cltx::c::guarded_table& guarded = cltx::c::imported(table);
  guarded.lock = lock;
  guarded.unlock = unlock;
  guarded.mutex = mutex;
}

cltx_violation cltx_maps_claim_buffer(cltx_map_table* table, cltx_queue_facts queue, cltx_memory_facts buffer,
                                      cl_map_flags flags, size_t offset, size_t size, void* payload,
                                      cltx_map_ticket* ticket) {
  const cltx::storage_range range = cltx::buffer_range(buffer, {offset}, {size});
  return cltx::c::answer(cltx::c::claim(table, queue, buffer.id, range, flags, payload), ticket);
}

cltx_violation cltx_maps_claim_image(cltx_map_table* table, cltx_queue_facts queue, cltx_image_facts image,
                                     cl_map_flags flags, const size_t* origin, const size_t* region,
                                     void* payload, cltx_map_ticket* ticket) {
  const cltx::storage_range range = cltx::image_range(image, origin, cltx::pixel_region::from(region));
  return cltx::c::answer(cltx::c::claim(table, queue, image.memory.id, range, flags, payload), ticket);
}

void cltx_maps_bind(cltx_map_table* table, cltx_map_ticket* ticket, const void* pointer) {
  *ticket = cltx::c::exported_ticket(cltx::c::locked(table)->bind(cltx::c::imported(*ticket), pointer));
}

cltx_violation cltx_maps_take(cltx_map_table* table, uintptr_t memory, const void* pointer,
                              cltx_map_ticket* ticket) {
  const cltx::c::locked maps{table};
  cltx::map_answer found = maps->find(memory, pointer);
  if (!found.refusal) found.ticket = maps->bind(found.ticket, nullptr);
  return cltx::c::answer(found, ticket);
}

cltx_violation cltx_maps_find(const cltx_map_table* table, uintptr_t memory, const void* pointer,
                              cltx_map_ticket* ticket) {
  return cltx::c::answer(cltx::c::locked(table)->find(memory, pointer), ticket);
}

void* cltx_maps_payload(cltx_map_table* table, cltx_map_ticket ticket) {
  const cltx::c::locked maps{table};
  void** const payload = maps->payload(cltx::c::imported(ticket));
  return payload != nullptr ? *payload : nullptr;
}

void cltx_maps_end(cltx_map_table* table, cltx_map_ticket ticket) {
  cltx::c::locked(table)->end(cltx::c::imported(ticket));
}

cl_uint cltx_maps_count(const cltx_map_table* table, uintptr_t memory) {
  return cltx::c::locked(table)->count(memory);
}

void cltx_maps_forget(cltx_map_table* table, uintptr_t memory,
                      void (*release)(void* user_data, void* payload), void* user_data) {
  const cltx::c::locked maps{table};
  if (release != nullptr)
    maps->for_each(memory, nullptr, [=](cltx::map_ticket, void* payload) { release(user_data, payload); });
  maps->forget(memory);
}

cl_map_flags cltx_map_access(cl_map_flags flags, cl_mem_flags object_flags) {
  return cltx::effective_map_flags(flags, object_flags);
}

// NOLINTEND(misc-definitions-in-headers)
