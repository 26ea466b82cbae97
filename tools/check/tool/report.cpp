#include "report.hpp"

#include "check/run/describe.hpp"

#include <fmt/format.h>
#include <jansson.h>

#include <algorithm>
#include <memory>
#include <span>

namespace checker {

namespace {

template <class Texts>
std::string joined(const Texts& texts, const char* separator) {
  std::string all;
  for (const std::string& each : texts) all += (all.empty() ? "" : separator) + each;
  return all;
}

std::string section_of(const occurrence& one) {
  const script& prepared = one.prepared;
  const auto own = std::span{prepared.whole.steps}.subspan(prepared.first, prepared.last - prepared.first);
  // The blame then falls on a closing read, which has nothing to do with it.
  if (!own.empty() && !std::ranges::contains(own, action::call, &step::what))
    return "Command-Queues, and Event Objects";
  const step& call = prepared.whole.steps[one.blamed];
  if (call.via == route::recorded) return std::string{"Command-Buffers, and "} + call.form().section;
  return call.form().section;
}

std::string wrapped(const std::string& text, const std::string& indent) {
  constexpr std::size_t width = 110;
  std::string lines;
  std::size_t start = 0, cut = 0, room = width;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '{') ++depth;
    if (text[i] == '}') --depth;
    if (text[i] == ' ' && depth == 0) cut = i;  // an origin stays in one piece
    if (i - start < room || cut <= start) continue;
    lines += text.substr(start, cut - start) + '\n' + indent;
    start = cut + 1;
    room = width - indent.size();
  }
  return lines + text.substr(start) + '\n';
}

// The functions of a group, by what they did.
std::vector<std::string> results_of(const group& cause, std::size_t first) {
  std::map<std::string, std::vector<std::string>> functions;
  for (std::size_t i = first; i < cause.occurrences.size(); ++i) {
    const occurrence& each = cause.occurrences[i];
    functions[each.found.what == symptom::wrong_bytes ? "other bytes" : got_text(each.found)].push_back(
        each.function);
  }
  std::vector<std::string> lines;
  lines.reserve(functions.size());
  for (const auto& [got, names] : functions) lines.push_back(got + " from " + joined(names, ", "));
  return lines;
}

std::string call_of(const occurrence& one) {
  return describe(one.prepared.whole.steps[one.blamed], one.prepared.whole);
}

std::string groups_of(const survey& done, weight is, const char* heading, verbosity how_much) {
  if (done.count(is) == 0) return {};
  std::string text = fmt::format("\n{}\n", heading);
  for (const group& cause : done.groups) {
    if (cause.is != is) continue;
    if (how_much == verbosity::full) {
      text += '\n';
      for (const std::string& line : account_of(cause)) text += wrapped(line, std::string(16, ' '));
      continue;
    }
    text += fmt::format("  {}: {}\n", cause.cause, cause.condition);
    for (const std::string& line : results_of(cause, 0)) text += wrapped("      " + line, "        ");
    if (is == weight::open) text += wrapped("      as in " + call_of(cause.occurrences.front()), "        ");
  }
  return text;
}

const char* weight_name(weight is) {
  if (is == weight::open) return "open";
  return is == weight::known ? "known" : "finding";
}

template <class Texts>
json_t* json_list(const Texts& texts) {
  json_t* const list = json_array();
  for (const std::string& each : texts) json_array_append_new(list, json_string(each.c_str()));
  return list;
}

json_t* json_of(const occurrence& one) {
  json_t* const arguments = json_object();
  const step& call = one.prepared.whole.steps[one.blamed];
  if (call.what == action::call)
    for (const auto& [name, value] : arguments_of(call, one.prepared.whole))
      json_object_set_new(arguments, name, json_string(value.c_str()));
  return json_pack("{ss so ss ss ss ss sb so}", "function", one.function.c_str(), "arguments", arguments,
                   "section", section_of(one).c_str(), "symptom", symptom_name(one.found.what), "expected",
                   expected_text(one.prepared, one.found).c_str(), "got", got_text(one.found).c_str(),
                   "repeats", int{one.repeats}, "program", json_list(outline(one.prepared, one.blamed)));
}

std::string xml(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    const bool is_markup = c == '<' || c == '>' || c == '&' || c == '"';
    escaped += is_markup ? fmt::format("&#{};", int{c}) : std::string{c};
  }
  return escaped;
}

}  // namespace

std::vector<std::string> account_of(const group& cause) {
  const occurrence& example = cause.occurrences.front();
  std::vector<std::string> lines{cause.cause + ": " + cause.condition, "  section   " + section_of(example)};
  const char* heading = "  case      ";
  std::vector<std::string> steps = outline(example.prepared, example.blamed);
  if (constexpr std::size_t most_lines = 20; steps.size() > most_lines)
    steps = {
        fmt::format("{} objects and steps that could not be shrunk; the reproducer has them", steps.size())};
  for (const std::string& each : steps) {
    lines.push_back(heading + each);
    heading = "            ";
  }
  lines.push_back((cause.is == weight::open ? "  cltx has  " : "  expected  ") +
                  expected_text(example.prepared, example.found));
  lines.push_back("  got       " + got_text(example.found) +
                  (example.repeats ? "" : ", though not on every run"));
  for (const std::string& each : results_of(cause, 1)) lines.push_back("  also      " + each);
  return lines;
}

std::string text_report(const survey& done, verbosity how_much) {
  std::string text = groups_of(done, weight::finding, "Findings", how_much);
  if (how_much == verbosity::full) {
    text += groups_of(done, weight::known, "Known failures", verbosity::summary);
    text += groups_of(done, weight::open, "Left open by the specification; the runtime differs from cltx",
                      verbosity::summary);
    if (!done.skipped.empty()) text += "\nSkipped, wholly or in part\n";
    for (const auto& [reason, rules] : done.skipped)
      text += wrapped("  " + reason + ": " + joined(rules, ", "), "      ");
  }
  if (!done.unused_known.empty())
    text += wrapped(
        "\nKnown failures that are fixed, or that this run did not try: " + joined(done.unused_known, ", "),
        "  ");
  return text + fmt::format("\n{} cases in {:.1f} s. Findings: {}. Known: {}. Open matters: {}.\n",
                            done.tried(), done.duration.count(), done.count(weight::finding),
                            done.count(weight::known), done.count(weight::open));
}

std::string json_report(const survey& done) {
  json_t* const groups = json_array();
  for (const group& cause : done.groups) {
    json_t* const occurrences = json_array();
    for (const occurrence& each : cause.occurrences) json_array_append_new(occurrences, json_of(each));
    json_array_append_new(
        groups, json_pack("{ss ss ss so}", "cause", cause.cause.c_str(), "kind", weight_name(cause.is),
                          "condition", cause.condition.c_str(), "occurrences", occurrences));
  }
  json_t* const rules = json_object();
  for (const auto& [rule, tally] : done.tallies)
    json_object_set_new(rules, rule.c_str(),
                        json_pack("{sI sI}", "tried", static_cast<json_int_t>(tally.tried), "failed",
                                  static_cast<json_int_t>(tally.failed)));
  json_t* const skipped = json_object();
  for (const auto& [reason, names] : done.skipped)
    json_object_set_new(skipped, reason.c_str(), json_list(names));

  json_t* const all = json_pack("{ss sf so so so}", "device", done.device.name.data(), "seconds",
                                done.duration.count(), "groups", groups, "rules", rules, "skipped", skipped);
  const std::unique_ptr<char, decltype(&std::free)> text{json_dumps(all, JSON_INDENT(1)), std::free};
  json_decref(all);
  if (!text) throw std::bad_alloc{};
  return std::string{text.get()} + '\n';
}

std::string junit_report(const survey& done) {
  std::string cases;
  std::size_t count = 0, skips = 0;
  const auto add = [&](const char* kind, const std::string& name, const std::string& content) {
    cases +=
        fmt::format("  <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", kind, xml(name), content);
    ++count;
  };
  const auto skip = [&](const char* kind, const std::string& name, const std::string& reason) {
    add(kind, name, fmt::format("<skipped message=\"{}\"/>", xml(reason)));
    ++skips;
  };
  for (const group& cause : done.groups) {
    if (cause.is != weight::finding)
      skip(weight_name(cause.is), cause.cause, cause.condition);
    else
      add("finding", cause.cause,
          fmt::format("<failure message=\"{}\">{}</failure>", xml(cause.condition),
                      xml(joined(account_of(cause), "\n"))));
  }
  for (const auto& [rule, tally] : done.tallies)
    if (tally.failed == 0) add("rule", rule, "");
  for (const auto& [reason, rules] : done.skipped) skip("skipped", reason, joined(rules, ", "));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" skipped=\"{}\" time=\"{:.3f}\">\n{}</testsuite>\n",
      xml(done.device.name.data()), count, done.count(weight::finding), skips, done.duration.count(), cases);
}

std::string known_failures(const survey& done) {
  std::set<std::string> lines;
  for (const group& cause : done.groups)
    for (const occurrence& each : cause.occurrences)
      if (cause.is != weight::open) lines.insert(cause.cause + '/' + each.function + '\n');
  return fmt::format("# {}\n{}", done.device.name.data(), joined(lines, ""));
}

}  // namespace checker
