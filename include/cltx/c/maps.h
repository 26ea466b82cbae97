/* The map table, for the two rules that depend on earlier calls. Objects that can alias must share a table.
 * Call it under a lock, or give it one with cltx_maps_guard. Part of <cltx/cltx.h>. */
#ifndef CLTX_C_MAPS_H
#define CLTX_C_MAPS_H

#include <cltx/c/violation.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cltx_map_table cltx_map_table;

/* Names one mapping. Its contents are cltx's. */
typedef struct cltx_map_ticket {
  uintptr_t memory, pointer;
  bool shared;
  uint64_t serial;
} cltx_map_ticket;

/* NULL if there is no memory. Destroying NULL does nothing. */
CLTX_API cltx_map_table* cltx_maps_create(void);
CLTX_API void cltx_maps_destroy(cltx_map_table* table);

/* From now on each call holds `mutex` while it runs. Call this before the table is shared. */
CLTX_API void cltx_maps_guard(cltx_map_table* table, void (*lock)(void* mutex), void (*unlock)(void* mutex),
                              void* mutex);

/* To map: validate, claim, map without the lock, then bind the pointer, or end the claim if that failed. A
 * claim that is refused, or finds no memory, changes nothing. `payload` is the runtime's own. */
CLTX_API cltx_violation cltx_maps_claim_buffer(cltx_map_table* table, cltx_queue_facts queue,
                                               cltx_memory_facts buffer, cl_map_flags flags, size_t offset,
                                               size_t size, void* payload, cltx_map_ticket* ticket);
CLTX_API cltx_violation cltx_maps_claim_image(cltx_map_table* table, cltx_queue_facts queue,
                                              cltx_image_facts image, cl_map_flags flags,
                                              const size_t* origin, const size_t* region, void* payload,
                                              cltx_map_ticket* ticket);
/* Updates the ticket. NULL makes the mapping a claim again, which hides it from other unmaps. */
CLTX_API void cltx_maps_bind(cltx_map_table* table, cltx_map_ticket* ticket, const void* pointer);

/* To unmap: validate, take the mapping, and end it once the unmap is enqueued, or bind its pointer again if
 * that failed. No other unmap can take it meanwhile. `memory` is the object's id. */
CLTX_API cltx_violation cltx_maps_take(cltx_map_table* table, uintptr_t memory, const void* pointer,
                                       cltx_map_ticket* ticket);
/* The same answer, but the mapping stays as it is. */
CLTX_API cltx_violation cltx_maps_find(const cltx_map_table* table, uintptr_t memory, const void* pointer,
                                       cltx_map_ticket* ticket);
/* NULL if the mapping has ended. */
CLTX_API void* cltx_maps_payload(cltx_map_table* table, cltx_map_ticket ticket);
CLTX_API void cltx_maps_end(cltx_map_table* table, cltx_map_ticket ticket);

/* CL_MEM_MAP_COUNT. */
CLTX_API cl_uint cltx_maps_count(const cltx_map_table* table, uintptr_t memory);
/* For an object that is destroyed while mapped. `release`, unless it is NULL, gets each payload, and must not
 * call the table. */
CLTX_API void cltx_maps_forget(cltx_map_table* table, uintptr_t memory,
                               void (*release)(void* user_data, void* payload), void* user_data);

/* The access that a map must give. For flags of 0 that is all that the object's flags allow. */
CLTX_API cl_map_flags cltx_map_access(cl_map_flags flags, cl_mem_flags object_flags);

#ifdef __cplusplus
}
#endif

#endif
