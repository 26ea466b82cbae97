// One CPU and two GPUs. CLTX_SIMULATE may hold gfx803 or gfx1030 (the default is gfx90a), no-peers and
// no-atomics.
#include "state.hpp"

#include <chrono>
#include <cstring>

using namespace simulator;

namespace {

bool simulates(const char* word) {
  const char* const words = std::getenv("CLTX_SIMULATE");
  return words != nullptr && std::strstr(words, word) != nullptr;
}

std::uint32_t hdp_registers[2];

}  // namespace

bool simulator::peers_are_linked() { return !simulates("no-peers"); }

controls* cltx_simulator_controls() { return &control; }

HSAKMT_STATUS hsaKmtOpenKFD() { return ok; }

HSAKMT_STATUS hsaKmtGetVersion(HsaVersionInfo* version) { return *version = {1, 11}, ok; }

HSAKMT_STATUS hsaKmtAcquireSystemProperties(HsaSystemProperties* system) {
  return *system = {node_count, 0, 0, 0}, ok;
}

HSAKMT_STATUS hsaKmtGetNodeProperties(HSAuint32 node, HsaNodeProperties* properties) {
  *properties = {};
  properties->NumMemoryBanks = node == cpu_node ? 1 : 3;
  properties->NumIOLinks = node == cpu_node || peers_are_linked() ? 2 : 1;
  if (node == cpu_node) return properties->NumCPUCores = 2, ok;
  properties->NumFComputeCores = properties->NumSIMDPerCU = 4;
  properties->NumShaderBanks = properties->NumArrays = properties->NumCUPerArray = 1;
  properties->MaxWavesPerSIMD = 8;
  properties->WaveFrontSize = 64;
  properties->NumSdmaEngines = 2;
  properties->Capability.ui32.DoorbellType = 2;
  auto& version = properties->EngineId.ui32;
  if (simulates("gfx803"))
    version.Major = 8, version.Stepping = 3;
  else if (simulates("gfx1030"))
    version.Major = 10, version.Minor = 3;
  else
    version.Major = 9, version.Stepping = 10;
  return ok;
}

HSAKMT_STATUS hsaKmtGetNodeMemoryProperties(HSAuint32 node, HSAuint32 count, HsaMemoryProperties* banks) {
  std::memset(banks, 0, count * sizeof *banks);
  banks[0].HeapType = node == cpu_node ? HSA_HEAPTYPE_SYSTEM : HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE;
  banks[0].SizeInBytes = std::uint64_t{64} << 30;
  if (count == 1) return ok;
  banks[1].HeapType = HSA_HEAPTYPE_MMIO_REMAP;
  banks[1].SizeInBytes = sizeof hdp_registers;
  banks[1].VirtualBaseAddress = reinterpret_cast<std::uintptr_t>(hdp_registers);
  banks[2].HeapType = HSA_HEAPTYPE_GPU_LDS;
  banks[2].SizeInBytes = 65536;
  banks[2].VirtualBaseAddress = std::uint64_t{1} << 48;
  return ok;
}

// A node's first link is to the CPU, unless it is the CPU.
HSAKMT_STATUS hsaKmtGetNodeIoLinkProperties(HSAuint32 node, HSAuint32 count, HsaIoLinkProperties* links) {
  for (HSAuint32 i = 0; i < count; ++i) {
    links[i] = {};
    links[i].IoLinkType = HSA_IOLINKTYPE_PCIEXPRESS;
    links[i].NodeFrom = node;
    links[i].NodeTo = i < node ? i : i + 1;
    links[i].Weight = 20;
    if (simulates("no-atomics")) links[i].Flags.ui32.Override = links[i].Flags.ui32.NoAtomics64bit = 1;
  }
  return ok;
}

HSAKMT_STATUS hsaKmtGetClockCounters(HSAuint32, HsaClockCounters* counters) {
  const auto now = static_cast<HSAuint64>(
      std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count());
  return *counters = {now, now, now, 1'000'000'000}, ok;
}

HSAKMT_STATUS hsaKmtGetXNACKMode(HSAint32* enabled) { return *enabled = 0, ok; }
