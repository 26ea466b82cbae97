// Times the same OpenCL commands on cltx and on other runtimes, taking turns, and prints the ratios.
#include "contestant.hpp"
#include "heat_map.hpp"
#include "options.hpp"

#include <deque>
#include <filesystem>

namespace {

using namespace bench;

struct settings {
  selection selected;
  runtime_choice subject{.icd = CLTX_ICD_PATH, .layer = ""};
  std::vector<std::string> peers;
  std::string picture;
  int rounds = 7;
};

std::string existing(const std::string& path) {
  if (!std::filesystem::exists(path)) throw std::invalid_argument{fmt::format("there is no file '{}'", path)};
  return std::filesystem::absolute(path);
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
       [&](auto&) { s.subject.layer = existing(CLTX_LAYER_PATH); }},
      {"device", "cpu|gpu", "the type of device to take from each runtime (default: its first)",
       [&](auto& text) { s.subject.device = parse_device(text); }},
      {"recorded", nullptr, "the subject replays buffer copies and fills from command buffers",
       [&](auto&) { s.subject.recorded = true; }},
      {"quick", nullptr, "fewer samples", [&](auto&) { s.rounds = 3; }},
      {"heat-map", "FILE", "time a grid of widths and pitches, and draw it as SVG",
       [&](auto& text) { s.picture = text; }},
  };
  std::ranges::copy(s.selected.flags(), std::back_inserter(flags));
  parse_options(argc, argv, "Times OpenCL transfers on cltx and on other runtimes, after checking the bytes.",
                flags);
  std::error_code no_folder;
  if (s.peers.empty())
    for (const auto& entry : std::filesystem::directory_iterator{"/etc/OpenCL/vendors", no_folder})
      if (entry.path().extension() == ".icd" && entry.path().stem() != "cltx")
        s.peers.push_back(entry.path());
}

// The subject comes first.
void start_contestants(settings& s, const std::vector<workload>& workloads, std::deque<contestant>& field) {
  for (const std::string& icd : s.peers) {
    if (field.emplace_back(runtime_choice{icd, "", s.subject.device}, workloads).usable) {
      if (s.subject.layer.empty()) continue;
      s.subject.icd = icd;
      break;
    }
    fmt::print("left out: {} ({})\n", icd, field.back().name);
    field.pop_back();
  }
  if (field.empty())
    throw std::runtime_error{"no other runtime is usable; install pocl-opencl-icd, or name one with --peer"};
  if (!field.emplace_front(s.subject, workloads).usable)
    throw std::runtime_error{fmt::format("{}: {}", s.subject.icd, field.front().name)};
}

// The median over the rounds for each contestant; 0 for one that failed.
std::vector<double> race(const std::deque<contestant>& field, std::size_t index, int rounds,
                         double& first_call, std::string& notes) {
  std::vector<std::vector<double>> samples(field.size());
  std::vector<double> medians(field.size(), 1);
  for (int round = 0; round <= rounds; ++round) {
    for (std::size_t i = 0; i < field.size(); ++i) {
      if (medians[i] == 0) continue;
      const contestant::reply got = field[i].time(index);
      if (got.microseconds == 0) notes += fmt::format("  [{}: {}]", static_cast<char>('A' + i), got.text);
      if (round == 0 && i == 0) first_call = got.microseconds;
      if (round > 0) samples[i].push_back(got.microseconds);
      medians[i] = round > 0 && got.microseconds != 0 ? median(samples[i]) : got.microseconds;
    }
  }
  return medians;
}

int run(int argc, char** argv) {
  settings s;
  read_settings(argc, argv, s);
  const std::vector<workload> workloads = s.picture.empty() ? s.selected.workloads() : heat_map::workloads();
  std::deque<contestant> field;
  start_contestants(s, workloads, field);

  std::string header = fmt::format("\n{:<52}{:>12}", "median microseconds a command", "A, first");
  for (std::size_t i = 0; i < field.size(); ++i) {
    fmt::print("{}: {}\n", static_cast<char>('A' + i), field[i].name);
    header += fmt::format("{:>12}", static_cast<char>('A' + i));
  }
  fmt::print("{}{:>10}\n", header, "speed-up");

  summary totals;
  std::vector<double> ratios;
  bool subject_failed = false;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    fmt::print("{:>9} {:<42}", fmt::format("{}/{}", index + 1, workloads.size()), workloads[index].name);
    std::fflush(stdout);
    double first_call = 0, fastest = 0;
    std::string notes;
    const std::vector<double> times = race(field, index, s.rounds, first_call, notes);
    fmt::print("{:>12.1f}", first_call);
    for (const double& time : times) {
      fmt::print("{:>12}", time != 0 ? fmt::format("{:.2f}", time) : "-");
      if (&time != &times.front() && time != 0 && (fastest == 0 || time < fastest)) fastest = time;
    }
    subject_failed |= times.front() == 0;
    if (times.front() != 0 && fastest != 0) {
      totals.add(workloads[index], ratios.emplace_back(fastest / times.front()));
      fmt::print("{:>9.2f}x", ratios.back());
    }
    fmt::print("{}\n", notes);
  }
  totals.print("A against the fastest other runtime, case by case:");
  if (!s.picture.empty() && ratios.size() != workloads.size())
    throw std::runtime_error{"a case has no ratio, so nothing was drawn"};
  if (!s.picture.empty()) heat_map::draw(s.picture, ratios);
  return subject_failed ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (const std::exception& problem) {
  fmt::print(stderr, "cltx_compare: {}\n", problem.what());
  return 2;
}
