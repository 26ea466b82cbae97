// Ranges, pitches, overlap and patterns, in buffers and in SVM.
#include "case_book.hpp"

namespace checker {

namespace {

void add_bounds(case_book& book, end which) {
  const bool is_svm = book.form.takes(which) == operand::svm;
  const std::size_t unit = book.plain.call.pattern_size;  // a fill must stay aligned
  const std::size_t last = draft::buffer_size - book.plain.packed_size();
  const auto move = [=](draft& d, std::size_t offset) { d.start_at(which, offset); };
  book.limit(is_svm ? rules::svm_out_of_bounds : rules::buffer_out_of_bounds, last, last + unit, move);
  if (is_svm) return;
  book.limit(rules::argument_overflow, last, SIZE_MAX - 3, move);
  // The end of a sub-buffer counts, although its parent goes on.
  book.limit(rules::buffer_out_of_bounds, last, last + unit, [&](draft& d, std::size_t offset) {
    d.object_at(which).size = book.device.sub_buffer_alignment + 2 * draft::buffer_size;
    d.call.at(which).object =
        d.whole.add_sub_buffer(d.call.at(which).object, book.device.sub_buffer_alignment, draft::buffer_size);
    move(d, offset);
  });
}

void add_empty(case_book& book) {
  const auto empty = [](draft& d) { d.call.region[0] = 0; };
  const auto smallest = [](draft& d) { d.call.region[0] = d.call.pattern_size; };
  if (book.form.does == effect::map) {
    book.passes(rules::map_empty, smallest);
    book.breaks(rules::map_empty, empty);
  } else if (book.form.does == effect::fill || book.form.takes(operand::svm)) {
    book.passes(rules::fill_empty, smallest);
    book.breaks(rules::fill_empty, empty);
  } else if (book.device.is_before(2, 1)) {
    book.passes(rules::buffer_empty_transfer, smallest);
    book.breaks(rules::buffer_empty_transfer, empty);
  } else {
    book.passes(rules::buffer_empty_transfer, empty);
  }
}

// The plain region is 4 bytes by 3 rows by 2 slices.
void add_pitches(case_book& book, end which) {
  book.limit(rules::rect_row_pitch_too_small, 4, 3,
             [=](draft& d, std::size_t pitch) { d.call.at(which).row_pitch = pitch; });
  const auto set_slice = [=](draft& d, std::size_t pitch) {
    d.call.at(which).row_pitch = 8;
    d.call.at(which).slice_pitch = pitch;
  };
  book.limit(rules::rect_slice_pitch_too_small, 24, 23, set_slice);
  book.limit(rules::rect_slice_pitch_too_small, 24, 16, set_slice);
  book.limit(rules::rect_slice_pitch_not_multiple, 32, 25, set_slice);
  if (book.form.takes(which) != operand::buffer) return;

  // The last row ends at byte 21 + 32 + 16 + 4 = 73, and no padding need follow it.
  book.limit(rules::buffer_out_of_bounds, 73, 72, [=](draft& d, std::size_t size) {
    d.call.at(which) = {d.call.at(which).object, {5, 2, 0}, 8, 32};
    d.object_at(which).size = size;
  });
  for (const std::size_t axis : {1U, 2U}) {  // times its pitch, this wraps to 0
    constexpr std::size_t quarter = SIZE_MAX / 4 + 1;
    book.limit(rules::argument_overflow, 1, quarter,
               [=](draft& d, std::size_t origin) { d.call.at(which).origin[axis] = origin; });
  }
}

void add_rect_in_one_buffer(case_book& book) {
  const auto copy = [](const side& from, const side& to) {
    return [=](draft& d) {
      d.call.source = from;
      d.call.target = to;
    };
  };
  const side from{0, {}, 8, 32};
  book.passes(rules::rect_pitches_differ, copy(from, {0, {128}, 8, 32}));
  book.breaks(rules::rect_pitches_differ, copy(from, {0, {128}, 16, 64}));
  book.breaks(rules::rect_pitches_differ, copy(from, {0, {128}, 4, 32}));
  book.breaks(rules::rect_pitches_differ, copy(from, {0, {128}, 8, 40}));
  book.breaks(rules::rect_default_pitch, copy({0, {}, 4, 12}, {0, {128}, 0, 0}));
  // Rows between rows, and slices between slices.
  book.passes(rules::copy_overlap, copy(from, {0, {4}, 8, 32}));
  book.breaks(rules::copy_overlap, copy(from, {0, {3}, 8, 32}));
  book.breaks(rules::copy_overlap, copy(from, {0, {5}, 8, 32}));
  book.passes(rules::copy_overlap, copy({0, {}, 4, 24}, {0, {0, 3}, 4, 24}));
  book.breaks(rules::copy_overlap, copy({0, {}, 4, 24}, {0, {0, 2}, 4, 24}));
}

void add_overlap(case_book& book) {
  const std::size_t size = book.plain.packed_size();
  for (const end moved : {end::source, end::target})
    book.limit(rules::copy_overlap, size, size - 1, [=](draft& d, std::size_t offset) {
      d.call.target.object = d.call.source.object;
      d.start_at(moved, offset);
    });
  book.breaks(rules::copy_overlap, [](draft& d) { d.call.target.object = d.call.source.object; });
  if (book.form.takes(operand::svm)) return;

  // The target is a sub-buffer that starts where the source's range ends.
  const std::size_t start = std::max(book.device.sub_buffer_alignment, draft::buffer_size);
  const auto beside = [=](draft& d, std::size_t excess) {
    d.object_at(end::source).size = 2 * start;
    d.call.target.object = d.whole.add_sub_buffer(d.call.source.object, start, start);
    d.start_at(end::source, start - size + excess);
  };
  book.breaks(rules::copy_between_aliases, [=](draft& d) { beside(d, 0); });
  book.breaks(rules::copy_overlap, [=](draft& d) { beside(d, 1); });
  book.limit(rules::copy_overlap, 0, 1, [=](draft& d, std::size_t excess) {
    beside(d, excess);
    d.call.source.object = d.whole.add_sub_buffer(d.call.source.object, 0, start + excess);
  });
}

void add_patterns(case_book& book) {
  const auto set_period = [](draft& d, std::size_t period) {
    d.call.pattern_size = period;
    d.call.region[0] = 768;  // a multiple of all but 0
  };
  book.limit(rules::fill_pattern_size, 1, 0, set_period);
  book.limit(rules::fill_pattern_size, 2, 3, set_period);
  book.limit(rules::fill_pattern_size, 128, 256, set_period);
  for (const std::size_t period : {8U, 16U, 32U, 64U})
    book.passes(rules::fill_pattern_size, [=](draft& d) { set_period(d, period); });
  book.limit(rules::fill_misaligned, 4, 2,
             [](draft& d, std::size_t offset) { d.start_at(end::target, offset); });
  book.limit(rules::fill_partial_pattern, 12, 14,
             [](draft& d, std::size_t size) { d.call.region[0] = size; });
}

void add_migration(case_book& book) {
  book.limit(rules::argument_empty_list, 1, 0,
             [](draft& d, std::size_t count) { d.call.count = static_cast<cl_uint>(count); });
  const auto set_flags = [](draft& d, std::size_t flags) { d.call.flags = flags; };
  // Far from the bits that are defined, since vendors add theirs next to those.
  book.limit(rules::migrate_unknown_flags, CL_MIGRATE_MEM_OBJECT_HOST, 1 << 12, set_flags);
  book.passes(rules::migrate_unknown_flags,
              [=](draft& d) { set_flags(d, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED); });
  if (book.form.id != command::svm_migrate) return;
  book.passes(rules::argument_null, [](draft& d) { d.pass_null(role::size_list); });
  book.passes(rules::svm_out_of_bounds, [](draft& d) { d.call.region[0] = 0; });
}

void add_svm(case_book& book) {
  const auto use_host = [](draft& d, end which) { d.object_at(which).kind = storage::host; };
  if (!book.device.svm && book.form.does != effect::unmap && book.plain.call.via == route::enqueued)
    book.breaks(rules::svm_no_device_support, [=](draft& d) {
      for (const end which : d.ends_taking({operand::svm})) use_host(d, which);
    });
  else
    book.passes(rules::svm_no_device_support);

  if (book.form.id == command::svm_copy && book.plain.call.via == route::enqueued)
    for (const end which : {end::source, end::target})
      book.passes(rules::svm_host_memory, [=](draft& d) { use_host(d, which); });
  if (book.form.id == command::svm_migrate && book.device.svm && !book.device.system_svm) {
    book.passes(rules::svm_host_memory);
    book.breaks(rules::svm_host_memory, [=](draft& d) { use_host(d, end::target); });
  }
  if (book.form.id != command::svm_free) return;
  book.breaks(rules::svm_count_mismatch, [](draft& d) { d.call.count = 0; });
  book.breaks(rules::svm_count_mismatch, [](draft& d) { d.pass_null(role::pointer_list); });
  book.passes(rules::svm_count_mismatch, [](draft& d) {
    d.call.count = 0;
    d.pass_null(role::pointer_list);
  });
}

}  // namespace

void add_buffer_cases(case_book& book) {
  const signature& form = book.form;
  if (form.does != effect::unmap && form.does != effect::free)
    for (const end which : book.plain.ends_taking({operand::buffer, operand::svm})) add_bounds(book, which);
  if (form.has(role::size)) add_empty(book);
  if (form.is_rect()) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      book.limit(rules::region_empty, 1, 0, [=](draft& d, std::size_t size) { d.call.region[axis] = size; });
    for (const end which : {end::source, end::target}) add_pitches(book, which);
  }
  if (form.id == command::copy_rect) add_rect_in_one_buffer(book);
  if (form.source == form.target && !form.takes(operand::image)) add_overlap(book);
  if (form.has(role::pattern)) add_patterns(book);
  if (form.does == effect::migrate) add_migration(book);
  if (form.takes(operand::svm)) add_svm(book);
}

}  // namespace checker
