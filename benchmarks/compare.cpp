// Times the same OpenCL commands on cltx and on other runtimes, taking turns, and prints the ratios.
#include "application_run.hpp"
#include "heat_map.hpp"
#include "libraries.hpp"
#include "opencl_run.hpp"
#include "scoreboard.hpp"
#include "selection.hpp"

#include <deque>
#include <filesystem>

namespace {

using namespace bench;

struct settings {
  selection selected;
  runtime_choice subject;
  results files;
  std::vector<std::string> peers;
  std::string picture;
  bool recorded = false, quick = false, applications = false, pageable = false;
};

std::string existing(const std::string& path) {
  if (!std::filesystem::exists(path)) throw std::invalid_argument{fmt::format("there is no file '{}'", path)};
  return std::filesystem::absolute(path);
}

std::string own_library(const std::string& name) {
  const std::vector<std::string> found = own_libraries(name);
  if (found.empty())
    throw std::invalid_argument{fmt::format("{} is not where this program's libraries go", name)};
  return found.front();
}

cl_device_type parse_device(const std::string& text) {
  if (boost::iequals(text, "cpu")) return CL_DEVICE_TYPE_CPU;
  if (boost::iequals(text, "gpu")) return CL_DEVICE_TYPE_GPU;
  throw std::invalid_argument{fmt::format("'{}' is neither cpu nor gpu", text)};
}

void read_settings(int argc, char** argv, settings& s) {
  std::vector<flag> flags{
      {"peer", "ICD", "a runtime to compare with, as an .icd file or a library (default: all installed)",
       [&](auto& text) { s.peers.push_back(existing(text)); }},
      {"subject", "ICD", "the runtime to judge (default: the example runtime)",
       [&](auto& text) { s.subject.icd = existing(text); }},
      {"layer", nullptr, "judge the first peer with the cltx layer against itself without",
       [&](auto&) { s.subject.layer = own_library("libcltx_layer.so"); }},
      {"device", "cpu|gpu", "the type of device to take from each runtime (default: its first)",
       [&](auto& text) { s.subject.device = parse_device(text); }},
      {"recorded", nullptr, "the subject replays buffer copies and fills from command buffers",
       [&](auto&) { s.recorded = true; }},
      {"quick", nullptr, "fewer samples", [&](auto&) { s.quick = true; }},
      {"heat-map", "FILE", "time a grid of widths and pitches, and draw it as SVG",
       [&](auto& text) { s.picture = output_file(text); }},
      {"applications", nullptr,
       "the 40 application workloads, and 2 more round trips; --seed then varies their sizes",
       [&](auto&) { s.applications = true; }},
      {"pageable", nullptr, "pageable transfers of 32 MiB and more; --seed then varies their sizes",
       [&](auto&) { s.pageable = true; }},
      {"access-flags", nullptr, "rects on read-only and write-only buffers",
       [&](auto&) { s.selected.add(access_flag_workloads()); }},
  };
  flags.append_range(s.selected.flags());
  flags.append_range(s.files.flags());
  parse_options(argc, argv, "Times OpenCL transfers on cltx and on other runtimes, after checking the bytes.",
                flags);
  if (!s.subject.icd.empty() && !s.subject.layer.empty())
    throw std::invalid_argument{"--layer takes no --subject; name the runtime under it with --peer"};
  if (!s.picture.empty() && (!s.selected.is_default() || s.applications || s.pageable))
    throw std::invalid_argument{"--heat-map times its own grid, and takes no choice of workloads"};
  if (s.subject.icd.empty() && s.subject.layer.empty()) s.subject.icd = own_library("libcltx_icd.so");
  std::error_code no_folder;
  if (s.peers.empty())
    for (const auto& entry : std::filesystem::directory_iterator{"/etc/OpenCL/vendors", no_folder})
      if (entry.path().extension() == ".icd" && entry.path().stem() != "cltx")
        s.peers.push_back(entry.path());
}

template <class Run>
run_maker maker_of(const auto& work) {
  return [work](const client::device& device, run_options options) {
    return std::make_unique<Run>(device, work, options);
  };
}

race_entry entry_of(const workload& work) {
  return {work.name, work.groups(), describe(work), maker_of<opencl_run>(work)};
}

race_entry entry_of(const application& work, const std::vector<std::string>& groups) {
  race_entry entry{
      work.name, groups, {work.name, groups.front(), {work.size}}, maker_of<application_run>(work)};
  if (const std::optional<application> limit = work.limit()) entry.limit = maker_of<application_run>(*limit);
  return entry;
}

std::vector<race_entry> choose_entries(const settings& s) {
  std::vector<race_entry> all;
  if (!s.picture.empty()) {
    for (const workload& work : heat_map::workloads()) all.push_back(entry_of(work));
    return all;
  }
  for (const workload& work :
       s.applications || s.pageable ? s.selected.named() : s.selected.named_or_default())
    all.push_back(entry_of(work));
  if (s.applications) {
    for (const application& work : application_workloads(s.selected.seed())) {
      all.push_back(entry_of(work, {"applications"}));
      if (!work.is_batch()) all.back().groups.emplace_back("applications, no batches");
    }
    for (const application& work : round_trip_workloads()) all.push_back(entry_of(work, {"round trips"}));
  }
  if (s.pageable)
    for (const application& work : pageable_workloads(s.selected.seed()))
      all.push_back(entry_of(work, {"pageable"}));
  return s.selected.narrowed(all, [](const race_entry& entry) { return entry.groups.front(); });
}

// The subject comes first.
void start_contestants(settings& s, const std::vector<race_entry>& entries, std::deque<contestant>& field) {
  s.subject.cpu = sched_getcpu();
  for (const std::string& icd : s.peers) {
    if (field.emplace_back(runtime_choice{icd, "", s.subject.device, s.subject.cpu}, entries).usable) {
      if (s.subject.layer.empty()) continue;
      s.subject.icd = icd;
      break;
    }
    fmt::print("left out: {} ({})\n", icd, field.back().name);
    field.pop_back();
  }
  if (field.empty())
    throw std::runtime_error{"no other runtime is usable; install pocl-opencl-icd, or name one with --peer"};
  if (!field.emplace_front(s.subject, entries).usable)
    throw std::runtime_error{fmt::format("{}: {}", s.subject.icd, field.front().name)};
}

bool has_limits(const std::vector<race_entry>& entries) {
  return std::ranges::any_of(entries, [](const race_entry& entry) { return entry.limit != nullptr; });
}

// A lane for each contestant.
std::vector<lane> lanes_for(const std::deque<contestant>& field, contestant::task work) {
  std::vector<lane> lanes;
  for (const contestant& each : field) {
    lanes.push_back({&each, work, letter(lanes.size())});
    work.options.recorded = false;  // only the subject replays
  }
  return lanes;
}

void record(results& files, const race_entry& entry, const lane& of) {
  const std::string contestant = fmt::format("{}: {}", of.label, of.who->name);
  files.add(entry.shape, contestant, of.finished() ? std::optional{of.time()} : std::nullopt, of.failure);
}

int compare(int argc, char** argv) {
  settings s;
  read_settings(argc, argv, s);
  const std::vector<race_entry> entries = choose_entries(s);
  std::deque<contestant> field;
  start_contestants(s, entries, field);
  const run_options options{s.recorded, std::ranges::all_of(field, &contestant::has_compiler)};
  if (s.applications && !options.kernels)
    fmt::print("A runtime has no compiler, so on all of them a buffer copy stands in for the kernel.\n");
  const bool against_itself = field[0].icd == field[1].icd;
  const pace speed = against_itself ? short_turns(s.quick) : long_turns(s.quick);
  // The first peer once more, so that the contestants' heaps all have the same history.
  std::optional<contestant> sets_limits;
  if (has_limits(entries))
    sets_limits.emplace(runtime_choice{field[1].icd, "", s.subject.device, s.subject.cpu}, entries);

  scoreboard board{field, sets_limits ? limits::shown : limits::none};
  for (std::size_t index = 0; index < entries.size(); ++index) {
    fmt::print("{:>9} {:<46}", fmt::format("{}/{}", index + 1, entries.size()), entries[index].name);
    std::fflush(stdout);
    std::vector<lane> lanes = lanes_for(field, {.entry = index, .options = options});
    if (entries[index].limit)
      lanes.push_back({&*sets_limits, {.entry = index, .limit = true, .options = options}, "pinned"});
    race(lanes, speed);
    board.add(entries[index], lanes);
    for (const lane& each : lanes) record(s.files, entries[index], each);
  }
  board.print_summaries();
  s.files.write();
  if (!s.picture.empty() && board.ratios.size() != entries.size())
    throw std::runtime_error{"a case has no ratio, so nothing was drawn"};
  if (!s.picture.empty()) heat_map::draw(s.picture, board.ratios);
  return board.subject_failed ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) try { return compare(argc, argv); } catch (const std::exception& problem) {
  fmt::print(stderr, "cltx_compare: {}\n", problem.what());
  return 2;
}
