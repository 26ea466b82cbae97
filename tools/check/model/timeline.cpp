#include "timeline.hpp"

namespace checker {

bool timeline::is_usable(object_id id) const {
  return !usage_of(id).released && !usage_of(whole_.root_of(id)).discarded;
}

bool timeline::is_busy(queue_id queue) const {
  const view known = view_of(0);
  return (known.enqueued[index(queue)] & ~known.ended).any();
}

bool timeline::is_mapped(step_id map) const {
  const auto found = mappings_.find(map);
  return found != mappings_.end() && found->second.live;
}

// A thread starts with what the main one knew, and the main one goes on with what all of them knew.
timeline::view timeline::view_of(std::size_t thread) const {
  if (thread != 0) return views_.at(views_.contains(thread) ? thread : 0);
  view joined;
  for (const auto& [other, known] : views_) {
    joined.ended |= known.ended;
    for (std::size_t queue = 0; queue < queue_count; ++queue) joined.enqueued[queue] |= known.enqueued[queue];
  }
  return joined;
}

timeline::usage timeline::usage_of(object_id id) const {
  const auto found = usages_.find(id);
  return found != usages_.end() ? found->second : usage{};
}

const timeline::past_step* timeline::event_of(step_id label) const {
  const auto found = past_.find(label);
  if (found == past_.end()) return nullptr;
  const step& maker = found->second.taken;
  return maker.wants_event || maker.what == action::create_user_event ? &found->second : nullptr;
}

timeline::step_set timeline::prerequisites(const step& next, const view& known) const {
  step_set after = known.ended;
  const bool waits_for_all = next.what == action::marker && !next.waits[0] && !next.waits[1];
  if (next.queue != queue_id::out_of_order || waits_for_all) after |= known.enqueued[index(next.queue)];
  for (const std::optional<step_id>& label : next.waits)
    if (label && event_of(*label) != nullptr) after |= event_of(*label)->after;
  return after;
}

bool timeline::writes(const step& call, end which) const {
  if (call.form().does == effect::map) return maps_for_writing(call, whole_);
  if (call.form().does == effect::unmap) return mappings_.at(call.subject).writes;
  return which == end::target;
}

verdict timeline::foresee(const step& next) const {
  const view known = view_of(next.thread);
  verdict found;
  if (next.what == action::call) found = judge(next, whole_, device_);
  found.undefined |= next.label >= most_steps || !is_usable(next.queue);
  for (const object_id id : next.objects()) found.undefined |= !is_usable(id);
  if (found.undefined) return found;

  if (next.what == action::call || next.what == action::marker)
    judge_command(next, known, found);
  else
    found.undefined = !is_defined(next, known);
  if (found.undefined) return found;

  if (next.what == action::wait) found.terminated = terminated_[next.subject];
  const bool ends_failure =
      found.terminated || next.what == action::set_user_event || next.what == action::flush;
  if (has_terminated() && !ends_failure) {
    found.undefined = !whole_.outlives_failure;
    found.note(true, rules::event_after_failure);
  }
  return found;
}

void timeline::judge_command(const step& next, const view& known, verdict& found) const {
  judge_waits(next, found);
  if (next.what == action::marker) {
    found.undefined |= found.terminated || found.is_refusal();
    return;
  }
  const bool has_queue = next.queue != queue_id::null && next.queue != queue_id::on_device;
  found.undefined |= next.via == route::recorded && (!has_queue || next.queue == queue_id::out_of_order);
  found.undefined |= next.blocks() && (prerequisites(next, known) & unset_).any();
  if (next.form().does == effect::map && found.target) judge_map(next, found);
  if (next.form().does == effect::unmap) judge_unmap(next, known, found);
  if (found.is_refusal() || found.undefined) return;
  const bool moves_bytes = next.form().does == effect::copy || next.form().does == effect::fill;
  found.undefined |= found.terminated && !moves_bytes;
  // Where the program ends with the failure, it must leave nothing in flight that it cannot wait for.
  if (found.terminated && !whole_.outlives_failure) {
    found.undefined |= !next.wants_event;
    for (const step_set& enqueued : known.enqueued) found.undefined |= (enqueued & ~known.ended).any();
  }
  judge_races(next, known, found);
}

void timeline::judge_waits(const step& next, verdict& found) const {
  for (const std::optional<step_id>& label : next.waits) {
    if (!label) continue;
    const past_step* const awaited = event_of(*label);
    if (awaited == nullptr || terminated_[*label] || next.mistake != flaw::none) {
      found.undefined = true;
      return;
    }
    const step& maker = awaited->taken;
    // Another queue's command need not start until that queue is flushed.
    found.undefined |= maker.queue != next.queue && !flushed_[*label];
    found.undefined |= maker.thread != 0 && next.thread != 0 && maker.thread != next.thread;
    if ((maker.queue == queue_id::foreign) != (next.queue == queue_id::foreign)) {
      found.undefined |= next.via != route::enqueued;
      const bool is_listed = next.function != command::svm_free;
      found.require(false, rules::wait_list_foreign_event, is_listed ? standing::required : standing::open);
    }
    if (maker.status == CL_COMPLETE) continue;
    found.terminated = true;
    found.undefined |= next.thread != 0;
    if (found.require(!next.blocks(), rules::wait_list_failed_event))
      found.note(!unset_[*label], rules::event_already_failed);
  }
}

void timeline::judge_races(const step& call, const view& known, verdict& found) const {
  const step_set after = prerequisites(call, known);
  const bool is_map_or_unmap = call.form().does == effect::map || call.form().does == effect::unmap;
  for (const end which : {end::source, end::target}) {
    if (call.form().takes(which) == operand::none) continue;
    const object_id root = whole_.root_of(call.at(which).object);
    const usage used = usage_of(root);
    const bool writing = writes(call, which);
    const step_set rivals = writing ? used.writers | used.readers : used.writers;
    found.undefined |= (rivals & ~after).any();
    if (whole_.objects[root].kind == storage::host)
      found.note(((writing ? used.readers : used.writers) & ~known.ended).any(), rules::host_pending_memory);
    for (const auto& [label, other] : mappings_)
      found.undefined |=
          other.live && other.bytes.root == root && !is_map_or_unmap && (writing || other.writes);
  }
}

void timeline::judge_map(const step& call, verdict& found) const {
  const auto is_2d_view = [this](const step& map) {
    const object& mapped = whole_.objects[map.target.object];
    return mapped.parent && mapped.axes() > 1;
  };
  for (const auto& [label, other] : mappings_) {
    if (!other.live || !share_a_byte(other.bytes, *found.target)) continue;
    const bool writing = maps_for_writing(call, whole_);
    const bool is_listed =
        call.target.object == other.map.target.object || (!is_2d_view(call) && !is_2d_view(other.map));
    if (call.flags == 0 || other.map.flags == 0 || call.function == command::svm_map)
      found.undefined = true;
    else if (found.require(!writing || !other.writes, rules::map_overlapping_write,
                           is_listed ? standing::required : standing::open))
      found.note(writing != other.writes, rules::map_read_and_write);
  }
}

void timeline::judge_unmap(const step& call, const view& known, verdict& found) const {
  const auto named = mappings_.find(call.subject);
  if (named == mappings_.end()) {
    found.undefined |= !found.is_refusal() || call.function == command::unmap;
    return;
  }
  const mapping& own = named->second;
  const bool same_object = own.map.target.object == call.target.object;
  if (own.live && same_object && call.mistake != flaw::stray_mapped_pointer) {
    found.undefined |= !prerequisites(call, known)[call.subject] || own.map.target.shift != call.target.shift;
    found.undefined |= own.map.flags == CL_MAP_WRITE_INVALIDATE_REGION && !own.used;
    return;
  }
  if (found.is_refusal()) return;
  found.undefined |= call.function == command::svm_unmap;
  // The pointer might happen to be that of another mapping.
  for (const auto& [label, other] : mappings_) found.undefined |= other.live && label != call.subject;
  found.require(false, rules::map_not_mapped);
}

bool timeline::may_use_mapping(step_id map, const view& known) const {
  if (!is_mapped(map) || !known.ended[map]) return false;
  const mapping& own = mappings_.at(map);
  for (const auto& [label, other] : mappings_)
    if (label != map && (other.live || label > map) && (own.writes || other.writes) &&
        share_a_byte(own.bytes, other.bytes))
      return false;
  return true;
}

bool timeline::is_defined(const step& next, const view& known) const {
  const past_step* const subject = event_of(next.subject);
  const bool has_event = subject != nullptr && (next.thread == 0 || subject->taken.thread == next.thread);
  const usage used = usage_of(next.target.object);
  // Only events may be released while a user event has yet to be set.
  const bool may_release = next.thread == 0 && (unset_ | (delayed_ & ~known.ended)).none();
  switch (next.what) {
    case action::finish: return (known.enqueued[index(next.queue)] & unset_).none();
    case action::set_user_event: return has_event && unset_[next.subject];
    case action::wait:
      return has_event && subject->taken.what != action::create_user_event &&
             (subject->after & unset_).none();
    case action::expect_pending: return has_event && (subject->after & unset_).any();
    case action::use_mapping: return may_use_mapping(next.subject, known);
    case action::verify: return (used.writers & ~known.ended).none();
    case action::overwrite: return ((used.writers | used.readers) & ~known.ended).none();
    case action::release:
      for (const auto& [label, other] : mappings_)
        if (other.live && other.bytes.root == whole_.root_of(next.target.object)) return false;
      return may_release && whole_.objects[next.target.object].is_memory();
    case action::release_queue: return may_release && next.queue == queue_id::second;
    default: return true;
  }
}

void timeline::take(const step& next, const verdict& foreseen) {
  view known = view_of(next.thread);
  step_set& enqueued = known.enqueued[index(next.queue)];
  switch (next.what) {
    case action::call:
    case action::marker: {
      terminated_[next.label] = foreseen.terminated;
      if (foreseen.is_refusal()) break;
      const step_set after = prerequisites(next, known).set(next.label);
      past_[next.label] = {next, after};
      enqueued |= after;
      // Older specifications let a blocking write return as soon as it had copied the host's bytes.
      const bool may_return_early = device_.is_before(3, 0) && next.form().source == operand::host;
      if (next.blocks() && !may_return_early) {
        known.ended |= after;
        flushed_ |= enqueued;
      }
      if (next.what == action::call && !foreseen.terminated) take_call(next, foreseen);
      break;
    }
    case action::finish: known.ended |= enqueued; [[fallthrough]];
    case action::flush: flushed_ |= enqueued; break;
    case action::release_queue:
      flushed_ |= enqueued;
      released_queues_.set(index(next.queue));
      break;
    case action::create_user_event:
      past_[next.label] = {next, step_set{}.set(next.label)};
      unset_.set(next.label);
      flushed_.set(next.label);
      break;
    case action::set_user_event:
      unset_.reset(next.subject);
      delayed_[next.subject] = next.delayed;
      break;
    case action::wait:
      // A terminated command may end before those that it follows.
      known.ended |= foreseen.terminated ? step_set{}.set(next.subject) : past_.at(next.subject).after;
      flushed_ |= known.ended;
      break;
    case action::use_mapping: mappings_.at(next.subject).used = true; break;
    case action::release: usages_[next.target.object].released = true; break;
    default: break;
  }
  if (next.thread == 0) views_.clear();
  views_[next.thread] = known;
}

void timeline::take_call(const step& call, const verdict& foreseen) {
  for (const end which : {end::source, end::target}) {
    if (call.form().takes(which) == operand::none) continue;
    usage& used = usages_[whole_.root_of(call.at(which).object)];
    (writes(call, which) ? used.writers : used.readers).set(call.label);
  }
  usage& target = usages_[whole_.root_of(call.target.object)];
  switch (call.form().does) {
    case effect::map: mappings_[call.label] = {call, *foreseen.target, maps_for_writing(call, whole_)}; break;
    case effect::unmap: mappings_.at(call.subject).live = false; break;
    case effect::migrate:
      target.discarded = (call.flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0;
      break;
    case effect::free: target.released = call.count != 0; break;
    default: break;
  }
}

}  // namespace checker
