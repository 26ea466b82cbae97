// A test as plain data: some objects, and the steps that a host program takes with them. The same data is
// judged, run, shrunk and printed as C.
#pragma once

#include "commands.hpp"
#include "formats.hpp"

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace checker {

using triple = std::array<std::size_t, 3>;
using object_id = std::size_t;  // an index into program::objects
using step_id = std::size_t;    // a step's label, which stays when other steps are removed

// Not in every release of the headers.
inline constexpr cl_mem_flags immutable_flag = 1 << 6;

enum class storage {
  buffer,
  image,
  host,
  svm,
  null_handle,
  queue_handle,  // a command-queue in the place of a memory object
};

// It starts out holding noise(), seeded with its index. Only objects that a step names are created.
struct object {
  storage kind = storage::buffer;
  std::size_t size = 0;  // in bytes
  cl_mem_flags flags = 0;
  bool foreign = false;                  // it belongs to a second context
  std::optional<object_id> parent = {};  // of a sub-buffer, or of an image made from a buffer
  std::size_t offset = 0;                // within the parent

  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  pixel_format format = pixel_format::rgba_uint8;
  triple extent = {1, 1, 1};  // in the order of an origin, so a 1D array has its layers second
  std::size_t row_pitch = 0;  // of a 2D image made from a buffer
  std::size_t levels = 1;

  [[nodiscard]] bool is_memory() const { return kind == storage::buffer || kind == storage::image; }
  [[nodiscard]] std::size_t axes() const;
  [[nodiscard]] bool has_slices() const { return axes() == 3 || type == CL_MEM_OBJECT_IMAGE1D_ARRAY; }
  [[nodiscard]] triple extent_at(std::size_t level) const;
  [[nodiscard]] std::size_t start_of(std::size_t level) const;  // the model packs one level after another
  [[nodiscard]] cl_image_desc description() const;

  auto operator<=>(const object&) const = default;
};

object make_image(cl_mem_object_type type, triple extent, pixel_format format = pixel_format::rgba_uint8,
                  std::size_t levels = 1);

struct side {
  object_id object = 0;
  // origin[0] is also a buffer's offset. The fourth element is for a mip level.
  std::array<std::size_t, 4> origin = {};
  std::size_t row_pitch = 0, slice_pitch = 0;
  std::size_t shift = 0;  // of a pointer from the start of its allocation

  auto operator<=>(const side&) const = default;
};

enum class queue_id : unsigned { first, second, out_of_order, foreign, on_device, null };
inline constexpr std::size_t queue_count = 6;

enum class action {
  call,
  marker,
  flush,
  finish,
  create_user_event,
  set_user_event,  // `subject` made it
  wait,            // for the event of `subject`, and check its status and type
  expect_pending,  // the event of `subject` must not have ended
  use_mapping,     // check what `subject` mapped, and overwrite it if it is mapped for writing
  verify,          // compare the host memory of `target` with the model
  overwrite,       // the host memory of `target`
  release,         // the memory object of `target`
  release_queue,
};

enum class route {
  enqueued,
  recorded,      // into a command-buffer of its own, which is then enqueued
  peer_to_peer,  // clEnqueueCopyBufferP2PAMD
};

// The mistakes that no other field of a step can express.
enum class flaw {
  none,
  // In the wait list, or in the sync points of a recorded call.
  count_without_list,
  list_without_count,
  invalid_list_entry,
  stray_mapped_pointer,
  null_command_buffer,
  finalized,
  other_queue,
  unknown_property,
  mutable_handle,
};

struct step {
  action what = action::call;
  step_id label = 0;
  std::size_t thread = 0;  // consecutive steps of threads other than 0 run at the same time
  queue_id queue = queue_id::first;
  step_id subject = 0;  // the earlier step that this one is about; for an unmap, its map

  command function = command::copy_buffer;
  route via = route::enqueued;
  side source = {}, target = {};
  triple region = {1, 1, 1};  // region[0] is also a linear command's size
  bool blocking = false;
  cl_bitfield flags = 0;
  std::size_t pattern_size = 1;
  fill_color color = {};
  cl_uint count = 1;                              // of the list to migrate or free: 0 or 1
  std::optional<std::size_t> null_argument = {};  // an index into the signature's parameters
  flaw mistake = flaw::none;
  std::array<std::optional<step_id>, 2> waits = {};
  bool wants_event = false;

  cl_int status = CL_COMPLETE;  // what a user event will be set to
  bool delayed = false;         // another thread sets it, a little later

  [[nodiscard]] const signature& form() const { return signature_of(function); }
  [[nodiscard]] const side& at(end which) const { return which == end::source ? source : target; }
  side& at(end which) { return which == end::source ? source : target; }
  [[nodiscard]] bool blocks() const;
  [[nodiscard]] bool passes_null(role is) const;
  [[nodiscard]] std::vector<object_id> objects() const;
  [[nodiscard]] std::string function_name() const;

  auto operator<=>(const step&) const = default;
};

struct program {
  std::vector<object> objects;
  std::vector<step> steps;
  // Whether to go on checking once a command has been terminated, which the specification leaves open.
  bool outlives_failure = false;

  object_id add(const object& made);
  object_id add_sub_buffer(object_id parent, std::size_t offset, std::size_t size, cl_mem_flags flags = 0);
  step_id add(step next);  // gives it a label

  [[nodiscard]] object_id root_of(object_id id) const;
  [[nodiscard]] std::size_t offset_in_root(object_id id) const;
  [[nodiscard]] cl_mem_flags flags_of(object_id id) const;    // with those that it inherits
  [[nodiscard]] std::vector<object_id> used_objects() const;  // parents before their children
  [[nodiscard]] const step* find(step_id label) const;

  auto operator<=>(const program&) const = default;
};

// Bytes that repeat only after a prime number of them, so that a misplaced row shows.
void noise(std::uint8_t* bytes, std::size_t size, std::size_t seed);
inline std::size_t seed_of(const step& writer) { return 1000 + writer.label; }  // apart from any object's

}  // namespace checker
