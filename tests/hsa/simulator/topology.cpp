// The first nodes are the CPUs, and the GPUs follow.
#include "topology.hpp"

#include "driver.hpp"

#include <map>
#include <optional>

namespace simulator {
namespace {

using property_map = std::map<std::string, std::uint64_t>;
using file_tree = std::map<std::string, std::string, std::less<>>;

constexpr std::size_t node_count = cpu_count + gpu_count;

bool is_gpu(std::size_t node) { return node >= cpu_count; }
std::size_t socket_of(std::size_t node) { return is_gpu(node) ? nearest_cpu.at(node - cpu_count) : node; }

std::string text_of(const property_map& properties) {
  std::string text;
  for (const auto& [name, value] : properties) text += name + ' ' + std::to_string(value) + '\n';
  return text;
}

std::uint64_t gpu_capabilities() {
  constexpr std::uint64_t narrow_doorbells = 1 << 12, wide_doorbells = 2 << 12, svm = 1 << 27;
  const machine& simulated = control().machine;
  const std::uint64_t doorbells = simulated.generation() >= 9 ? wide_doorbells : narrow_doorbells;
  return simulated.svm ? doorbells | svm : doorbells;
}

// A GPU of two compute units, which keeps the runtime's allocations for each queue small.
property_map gpu_properties(std::size_t gpu) {
  const machine& simulated = control().machine;
  const bool in_hive = simulated.peers == peer_link::xgmi;
  return {{"gfx_target_version", simulated.gfx_version},
          {"capability", gpu_capabilities()},
          {"vendor_id", 0x1002},
          {"device_id", 1},  // in no table, so the version above counts
          {"drm_render_minor", 128 + gpu},
          {"location_id", (gpu + 1) << 8},
          {"fw_version", 1000},
          {"simd_count", 8},
          {"simd_per_cu", 4},
          {"cu_per_simd_array", 2},
          {"simd_arrays_per_engine", 1},
          {"array_count", 1},
          {"max_waves_per_simd", 8},
          {"wave_front_size", simulated.generation() >= 10 ? 32 : 64},
          {"max_slots_scratch_cu", 32},
          {"lds_size_in_kb", 64},
          {"max_engine_clk_fcompute", 1000},
          {"num_cp_queues", 24},
          {"num_sdma_engines", 2},
          {"num_sdma_queues_per_engine", 8},
          {"num_sdma_xgmi_engines", in_hive ? 4 : 0},
          {"hive_id", in_hive ? 1 : 0}};
}

property_map memory_bank(std::size_t node) {
  constexpr std::uint64_t system = 0, visible_video = 1, hidden_video = 2;
  const std::uint64_t video = control().machine.large_bar ? visible_video : hidden_video;
  return {{"heap_type", is_gpu(node) ? video : system}, {"size_in_bytes", std::uint64_t{32} << 30}};
}

std::optional<property_map> link_between(std::size_t from, std::size_t to) {
  constexpr std::uint64_t pcie = 2, xgmi = 11, flags_are_valid = 1, no_atomics = 0b1100;
  const machine& simulated = control().machine;
  const bool peers = is_gpu(from) && is_gpu(to);
  if (from == to || (peers && simulated.peers == peer_link::none)) return std::nullopt;

  property_map link{{"node_from", from}, {"node_to", to}, {"type", pcie}, {"flags", flags_are_valid}};
  link["weight"] = socket_of(from) == socket_of(to) ? 20 : 52;
  if (peers && simulated.peers == peer_link::xgmi) {
    // Two links' worth of bandwidth, so that the runtime splits a long copy over two engines.
    link["type"] = xgmi;
    link["weight"] = 15;
    link["min_bandwidth"] = 50'000;
    link["max_bandwidth"] = 100'000;
  } else if (!simulated.atomics) {
    link["flags"] |= no_atomics;
  }
  return link;
}

void add_node(file_tree& files, std::size_t node) {
  const std::string directory = "nodes/" + std::to_string(node);
  std::size_t links = 0;
  for (std::size_t other = 0; other < node_count; ++other)
    if (const auto link = link_between(node, other))
      files[directory + "/io_links/" + std::to_string(links++) + "/properties"] = text_of(*link);

  property_map properties{{"cpu_cores_count", 1}};
  if (is_gpu(node)) properties = gpu_properties(node - cpu_count);
  // Given a count of peer links and of caches, the thunk neither invents links nor reads the host's caches.
  properties.insert(
      {{"io_links_count", links}, {"p2p_links_count", 0}, {"caches_count", 1}, {"mem_banks_count", 1}});
  files[directory + "/properties"] = text_of(properties);
  files[directory + "/caches/0/properties"] = text_of({{"level", 1}, {"size", 16}});
  files[directory + "/mem_banks/0/properties"] = text_of(memory_bank(node));
  files[directory + "/gpu_id"] = std::to_string(is_gpu(node) ? first_gpu_id + node - cpu_count : 0) + '\n';
}

file_tree whole_tree() {
  file_tree files{{"generation_id", "1\n"}, {"system_properties", text_of({{"platform_oem", 0}})}};
  for (std::size_t node = 0; node < node_count; ++node) add_node(files, node);
  return files;
}

}  // namespace

std::string* topology_file(std::string_view path) {
  static auto& files = *new file_tree{whole_tree()};
  const auto found = files.find(path);
  return found != files.end() ? &found->second : nullptr;
}

}  // namespace simulator
