// cltx_check: tests the transfer commands of any OpenCL runtime. docs/check.md is its manual.
#include "check/cases/cases.hpp"
#include "common/command_line.hpp"
#include "report.hpp"
#include "reproducer.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace checker {

namespace {

enum exit_status { clean = 0, has_findings = 1, cannot_run = 2 };

struct output {
  std::string path;
  std::string (*report)(const survey&);
};

struct settings {
  device_choice device;
  survey_options survey;
  std::vector<output> outputs;
  std::vector<std::filesystem::path> known_files;
  std::filesystem::path reproducers;
  verbosity how_much = verbosity::full;
  bool lists_devices = false, lists_rules = false, shows_driver_output = false;
};

template <class Number>
Number parse_number(const std::string& text, Number least, Number most) {
  Number value{};
  const char* const last = text.data() + text.size();
  const auto [rest, problem] = std::from_chars(text.data(), last, value);
  if (problem != std::errc{} || rest != last || !(value >= least && value <= most))
    throw std::invalid_argument{fmt::format("'{}' is not a number from {} to {}", text, least, most)};
  return value;
}

seconds parse_seconds(const std::string& text) {
  constexpr double day = 24 * 60 * 60;
  return seconds{parse_number(text, 0.01, day)};
}

std::vector<std::string> read_known(const std::string& path) {
  std::ifstream file{path};
  std::vector<std::string> patterns;
  for (std::string word; file >> word;) {
    if (word.starts_with('#'))
      std::getline(file, word);
    else
      patterns.push_back(word);
  }
  if (!file.eof()) throw std::runtime_error{fmt::format("cannot read {}: {}", path, std::strerror(errno))};
  return patterns;
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file{path};
  file << text << std::flush;
  if (!file)
    throw std::runtime_error{fmt::format("cannot write {}: {}", path.string(), std::strerror(errno))};
}

settings parse(int argc, char** argv) {
  settings s;
  using text = const std::string&;
  const auto output_to = [&s](std::string (*report)(const survey&)) {
    return [&s, report](text path) { s.outputs.push_back({bench::output_file(path), report}); };
  };
  constexpr std::size_t most_sequences = 10'000'000;
  bench::parse_options(
      argc, argv,
      "Tests the transfer commands of an OpenCL runtime. Exits with 0 if clean, 1 with findings, 2 if it "
      "cannot run.",
      {{"list", nullptr, "list the devices", [&](text) { s.lists_devices = true; }},
       {"list-rules", nullptr, "list the rules and the kinds of sequence",
        [&](text) { s.lists_rules = true; }},
       {"platform", "NAME", "an index, or a part of its name", [&](text name) { s.device.platform = name; }},
       {"device", "NAME", "an index within the platform, or a part of its name",
        [&](text name) { s.device.device = name; }},
       {"command", "PATTERN", "only these, such as CopyBuffer or '*Image*'; may be repeated",
        [&](text pattern) { s.survey.commands.push_back(pattern); }},
       {"rule", "PATTERN", "only these, such as copy.overlap or 'sequence.*'; may be repeated",
        [&](text pattern) { s.survey.rules.push_back(pattern); }},
       {"known", "FILE", "failures that do not count",
        [&](text path) {
          s.survey.known.append_range(read_known(path));
          s.known_files.emplace_back(path);
        }},
       {"write-known", "FILE", "write this run's failures as a file for --known", output_to(known_failures)},
       {"json", "FILE", "write the results as JSON", output_to(json_report)},
       {"junit", "FILE", "write the results as JUnit XML", output_to(junit_report)},
       {"reproducers", "FOLDER", "write a C program for each finding",
        [&](text path) { s.reproducers = path; }},
       {"brief", nullptr, "print only the findings' causes and functions",
        [&](text) { s.how_much = verbosity::summary; }},
       {"sequences", "N", "how many seeded sequences (600)",
        [&](text n) { s.survey.sequences = parse_number<std::size_t>(n, 0, most_sequences); }},
       {"seed", "N", "of the sequences (1)",
        [&](text n) { s.survey.seed = parse_number<std::uint32_t>(n, 0, UINT32_MAX); }},
       {"seconds", "N", "start no case after this time (50)",
        [&](text n) { s.survey.budget = parse_seconds(n); }},
       {"timeout", "N", "seconds after which a case has hung (5)",
        [&](text n) { s.survey.patience = parse_seconds(n); }},
       {"driver-output", nullptr, "show what the driver prints",
        [&](text) { s.shows_driver_output = true; }}});
  return s;
}

void list_rules() {
  std::set<std::string> names;
  for (const test_case& each : rule_cases({.version = CL_MAKE_VERSION(3, 0, 0), .svm = true}))
    names.insert(each.rule);
  for (const untried_rule& each : untried_rules()) names.insert(each.rule);
  for (const theme kind : valid_themes) names.insert(theme_name(kind));
  for (const std::string& name : names) fmt::print("{}\n", name);
}

// A counter on a terminal, and a line for each quarter in a log.
void show_progress(std::size_t done, std::size_t total) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const std::size_t marks = on_terminal ? 100 : 4;
  if (done * marks / total == (done - 1) * marks / total) return;
  fmt::print(stderr, "{:3}%{}", done * 100 / total, on_terminal ? '\r' : '\n');
  if (on_terminal && done == total) fmt::print(stderr, "    \r");
}

// A run of some rules or commands would drop the others' known failures from their file.
void protect_known_files(const settings& s) {
  if (s.survey.rules.empty() && s.survey.commands.empty()) return;
  std::error_code is_new;
  for (const output& each : s.outputs)
    for (const std::filesystem::path& known : s.known_files)
      if (std::filesystem::equivalent(each.path, known, is_new))
        throw std::invalid_argument{each.path +
                                    " would lose the failures that --rule or --command leaves out"};
}

exit_status check(const settings& s) {
  protect_known_files(s);
  if (!s.reproducers.empty()) {
    std::filesystem::create_directories(s.reproducers);
    if (access(s.reproducers.c_str(), W_OK) != 0)
      throw std::runtime_error{"cannot write in " + s.reproducers.string()};
  }

  worker on{s.device, s.shows_driver_output};
  fmt::print("{}\n", on.device().name.data());
  std::fflush(stdout);
  const survey done = conduct(on, s.survey, show_progress);
  fmt::print("{}", text_report(done, s.how_much));
  for (const output& each : s.outputs) write_file(each.path, each.report(done));
  for (const group& cause : done.groups)
    if (!s.reproducers.empty() && cause.is == weight::finding)
      write_file(s.reproducers / (cause.cause + ".c"), reproducer(cause, done));
  if (done.tried() == 0) throw std::runtime_error{"no case could be tried"};
  return done.count(weight::finding) == 0 ? clean : has_findings;
}

}  // namespace

}  // namespace checker

int main(int argc, char** argv) try {
  const checker::settings s = checker::parse(argc, argv);
  if (s.lists_rules) checker::list_rules();
  if (s.lists_devices)
    for (const checker::listed_device& each : checker::list_devices())
      fmt::print("--platform {} --device {}   {}: {}\n", each.at.platform, each.at.device, each.platform_name,
                 each.name);
  return s.lists_rules || s.lists_devices ? checker::clean : checker::check(s);
} catch (const std::exception& problem) {
  std::fflush(stdout);
  fmt::print(stderr, "cltx_check: {}\n", problem.what());
  return checker::cannot_run;
}
