#include "diagnosis.hpp"

#include "describe.hpp"

namespace checker {

namespace {

bool is_own_call(const script& prepared, std::size_t index) {
  return index >= prepared.first && index < prepared.last && prepared.whole.steps[index].what == action::call;
}

// The call that failed, or made the event that did; or else the program's last call before the failure.
std::size_t blame(const script& prepared, const failure& found) {
  const std::vector<step>& steps = prepared.whole.steps;
  std::size_t at = std::min(found.step, steps.size() - 1);
  if (steps[at].what == action::wait || steps[at].what == action::expect_pending ||
      steps[at].what == action::use_mapping)
    at = prepared.index_of(steps[at].subject);
  // A crash or a hang may show some steps late, but a call's answer is its own.
  const bool may_be_late = found.what == symptom::crash || found.what == symptom::hang;
  if (!may_be_late && found.what != symptom::wrong_bytes && steps[at].what == action::call) return at;
  for (std::size_t i = at + 1; i-- > 0;)
    if (is_own_call(prepared, i) && (i == at || !may_be_late || !prepared.verdicts[i].is_refusal())) return i;
  return at;
}

// Whether it is one of the calls that close the program, whose own last call was invalid.
bool follows_a_refusal(const script& prepared, std::size_t index) {
  return index >= prepared.last && prepared.last > prepared.first &&
         prepared.verdicts[prepared.last - 1].is_refusal();
}

// What the program still needs, beyond one call, now that it has been shrunk; null if nothing.
const char* circumstance(const script& prepared, const failure& found) {
  bool threads = false, user_event = false, release = false, waits = false, flush = false;
  std::size_t calls = 0;
  for (std::size_t i = prepared.first; i < prepared.last; ++i) {
    const step& each = prepared.whole.steps[i];
    threads |= each.thread != 0;
    user_event |= each.what == action::create_user_event;
    waits |= each.waits[0] || each.waits[1];
    flush |= each.what == action::flush;
    release |= each.what == action::release || each.what == action::release_queue;
    if (each.what == action::call && each.form().does != effect::unmap) ++calls;
  }
  if (threads) return "threads";
  if (prepared.terminates_a_command()) return "failed_event";
  if (user_event && waits) return "user_event";
  if (release) return "release_in_flight";
  if (flush && !waits) return "flush";  // a wait for another queue needs one anyway
  return calls > 1 && found.what != symptom::refused ? "several_calls" : nullptr;
}

const char* symptom_text(symptom what) {
  switch (what) {
    case symptom::refused: return "a valid call is refused";
    case symptom::wrong_bytes: return "valid calls leave wrong bytes";
    case symptom::wrong_pointer: return "a map returns the wrong pointer";
    case symptom::crash: return "valid calls crash";
    case symptom::hang: return "valid calls never end";
    default: return "the event of a valid call is wrong";
  }
}

}  // namespace

const rule* open_matter(const script& prepared, const failure& found) {
  // No event may be created, but there is no safe way to tell one from a stale handle.
  if (found.what == symptom::stray_event) return &rules::event_written_on_failure;
  if (found.what == symptom::wrong_event_type) return nullptr;  // whatever else is open about the call
  return prepared.open_matter(found.step);
}

diagnosis diagnose(const script& prepared, const failure& found) {
  const std::size_t blamed = blame(prepared, found);
  if (const rule* const open = open_matter(prepared, found)) return {open->id, open->condition, true, blamed};
  const verdict& foreseen = prepared.verdicts[blamed];
  if (foreseen.is_refusal()) {
    const rule& broken = *foreseen.decisive()->applies;
    return {broken.id, broken.condition, false, blamed};
  }
  const step& call = prepared.whole.steps[blamed];
  if (follows_a_refusal(prepared, blamed))
    return {std::string{symptom_name(found.what)} + ".after_refusal", "a refused call has had an effect",
            false, blamed};
  const char* topic = circumstance(prepared, found);
  if (topic == nullptr) topic = *foreseen.trait != '\0' ? foreseen.trait : call.form().name;
  return {std::string{symptom_name(found.what)} + '.' + topic, symptom_text(found.what), false, blamed};
}

std::vector<std::string> outline(const script& prepared, std::optional<std::size_t> blamed) {
  program own{prepared.whole.objects, {}};
  for (std::size_t i = prepared.first; i < prepared.last; ++i) own.steps.push_back(prepared.whole.steps[i]);
  if (blamed >= prepared.last) own.steps.push_back(prepared.whole.steps[*blamed]);
  std::vector<std::string> lines;
  for (const object_id id : own.used_objects())
    if (own.objects[id].size != 0) lines.push_back(describe(id, own));
  for (const step& each : own.steps) lines.push_back(describe(each, own));
  return lines;
}

bool keeps_verdicts(const script& smaller, const script& original) {
  const auto rule_of = [](const verdict& found) {
    return found.decisive() != nullptr ? found.decisive()->applies : nullptr;
  };
  for (std::size_t i = smaller.first; i < smaller.last; ++i) {
    const rule* const now = rule_of(smaller.verdicts[i]);
    if (now != nullptr && now != rule_of(original.verdicts[original.index_of(smaller.whole.steps[i].label)]))
      return false;
  }
  return true;
}

}  // namespace checker
