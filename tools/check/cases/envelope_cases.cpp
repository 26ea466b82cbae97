// What all commands share: the queue or command-buffer, the wait list, pointers and memory objects.
#include "case_book.hpp"

namespace checker {

namespace {

void add_flaw(case_book& book, const rule& broken, flaw mistake) {
  book.passes(broken);
  book.breaks(broken, [=](draft& d) { d.call.mistake = mistake; });
}

void add_recording(case_book& book) {
  add_flaw(book, rules::record_invalid_command_buffer, flaw::null_command_buffer);
  add_flaw(book, rules::record_finalized, flaw::finalized);
  add_flaw(book, rules::record_wrong_queue, flaw::other_queue);
  add_flaw(book, rules::record_unknown_property, flaw::unknown_property);
  add_flaw(book, rules::record_mutable_handle, flaw::mutable_handle);
  add_flaw(book, rules::sync_point_count_mismatch, flaw::count_without_list);
  add_flaw(book, rules::sync_point_count_mismatch, flaw::list_without_count);
  add_flaw(book, rules::sync_point_invalid, flaw::invalid_list_entry);
}

void await_ended(draft& d, queue_id of, cl_int status) {
  d.whole.add(step{.what = action::set_user_event, .subject = d.add_user_event(of, status)});
}

void add_queue_and_wait_list(case_book& book) {
  book.passes(rules::queue_invalid);
  book.breaks(rules::queue_invalid, [](draft& d) { d.call.queue = queue_id::null; });
  book.passes(rules::queue_on_device);
  book.breaks(rules::queue_on_device, [](draft& d) { d.call.queue = queue_id::on_device; });
  add_flaw(book, rules::wait_list_count_mismatch, flaw::count_without_list);
  add_flaw(book, rules::wait_list_count_mismatch, flaw::list_without_count);
  add_flaw(book, rules::wait_list_invalid_event, flaw::invalid_list_entry);
  book.passes(rules::wait_list_foreign_event, [](draft& d) { await_ended(d, queue_id::first, CL_COMPLETE); });
  book.breaks(rules::wait_list_foreign_event,
              [](draft& d) { await_ended(d, queue_id::foreign, CL_COMPLETE); });

  // The command waits for an event that comes late.
  book.passes(rules::wait_list_failed_event, [](draft& d) {
    d.call.blocking = false;
    d.add_user_event(queue_id::first, CL_COMPLETE);
    d.afterwards = {{.what = action::flush}, {.what = action::expect_pending}};
  });
  if (book.form.has(role::blocking))
    book.breaks(rules::wait_list_failed_event, [](draft& d) { await_ended(d, queue_id::first, -1); });
}

void add_null_pointers(case_book& book) {
  if (book.form.does == effect::free) return;  // which has a rule of its own
  for (std::size_t i = 0; i < book.form.parameters.size(); ++i) {
    const role is = book.form.parameters[i].is;
    if (!is_required_pointer(is) || is == role::slice_pitch_out) continue;
    book.passes(rules::argument_null);
    book.breaks(rules::argument_null, [=](draft& d) { d.call.null_argument = i; });
  }
}

void add_objects(case_book& book, end which) {
  const auto replace = [=](const object& other) {
    return [=](draft& d) { d.call.at(which).object = d.whole.add(other); };
  };
  book.passes(rules::memory_invalid);
  book.breaks(rules::memory_invalid, replace({storage::null_handle}));
  book.breaks(rules::memory_invalid, replace({storage::queue_handle}));
  book.passes(rules::memory_foreign_context);
  book.breaks(rules::memory_foreign_context, [=](draft& d) {
    d.object_at(which).foreign = true;
    for (step& map : d.whole.steps) map.queue = queue_id::foreign;
  });
  const operand wanted = book.form.takes(which);
  if (wanted == operand::any_memory) return;
  book.passes(rules::memory_wrong_type);
  book.breaks(rules::memory_wrong_type,
              replace(wanted == operand::image ? object{storage::buffer, draft::buffer_size}
                                               : make_image(CL_MEM_OBJECT_IMAGE2D, {16, 16, 1})));
}

// Tries every flag on every operand: most restrict only a few commands.
void add_access(case_book& book, end which, cl_map_flags map_flags) {
  const bool is_map = book.form.does == effect::map;
  const bool by_host = is_map || book.form.takes(operand::host);
  const bool writes = is_map ? map_flags != CL_MAP_READ : which == end::target;
  const auto add = [&](const rule& concerned, cl_mem_flags flags, bool forbids) {
    const auto restrict_object = [=](draft& d) {
      d.object_at(which).flags = flags;
      d.call.flags = map_flags;
    };
    if (forbids)
      book.breaks(concerned, restrict_object);
    else
      book.passes(concerned, restrict_object);
    if (!forbids || book.form.takes(which) != operand::buffer) return;
    book.breaks(concerned, [=](draft& d) {  // a sub-buffer inherits the flag
      restrict_object(d);
      d.call.at(which).object = d.whole.add_sub_buffer(d.call.at(which).object, 0, draft::buffer_size / 2);
    });
  };
  const rule& access = writes ? rules::memory_host_cannot_write : rules::memory_host_cannot_read;
  add(access, CL_MEM_HOST_NO_ACCESS, by_host);
  add(access, CL_MEM_HOST_READ_ONLY, by_host && writes);
  add(access, CL_MEM_HOST_WRITE_ONLY, by_host && !writes);
  add(access, writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY, false);
  add(rules::memory_immutable, immutable_flag, writes);
}

}  // namespace

void add_envelope_cases(case_book& book) {
  if (book.plain.call.via == route::recorded)
    add_recording(book);
  else
    add_queue_and_wait_list(book);
  add_null_pointers(book);
  for (const end which : book.plain.ends_taking({operand::buffer, operand::image, operand::any_memory}))
    add_objects(book, which);
  for (const end which : book.plain.ends_taking({operand::buffer, operand::image})) {
    if (book.form.does != effect::map) {
      add_access(book, which, 0);
      continue;
    }
    for (const cl_map_flags flags :
         std::array<cl_map_flags, 3>{CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION})
      add_access(book, which, flags);
  }
}

}  // namespace checker
