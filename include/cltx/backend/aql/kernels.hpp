// The blit kernels, loaded for one GPU from a code object.
#pragma once

#include <cltx/backend/blit/launch.hpp>
#include <cltx/backend/blit/table.hpp>

#include <hsa/hsa.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// blit::source and blit::table_source, built for one kind of GPU. The CMake function cltx_add_blit_kernels
// makes them.
using code_object = std::span<const std::byte>;

namespace detail {

// As the compiler lays them out: a ulong16 is aligned to its size.
struct kernel_arguments {
  static constexpr std::size_t ulong16_size = 128;

  alignas(ulong16_size) void* destination;
  alignas(ulong16_size) blit::geometry shape;
  alignas(ulong16_size) std::array<std::byte, ulong16_size> source_or_tile;

  static constexpr std::size_t size_for(blit::kernel which) {
    return offsetof(kernel_arguments, source_or_tile) +
           (which == blit::kernel::fill ? ulong16_size : sizeof(void*));
  }

  static kernel_arguments of(const blit::launch& what, const void* source, void* destination) {
    kernel_arguments made{destination, what.shape, what.tile};
    if (what.kernel != blit::kernel::fill) std::memcpy(made.source_or_tile.data(), &source, sizeof source);
    return made;
  }
};

// Those of the table kernel. A table that the device does not keep lies right behind them.
struct table_arguments {
  static constexpr std::size_t most_words = 253;  // which make the whole 2 KiB

  blit::table_head head;
  const void* table;
  std::array<std::uint64_t, most_words> words;
};

class loaded_kernels {
 public:
  struct entry {
    std::uint64_t object = 0;
    std::uint32_t private_size = 0, group_size = 0;
  };

  // From the first code object that the GPU accepts and that has the kernels; null if there is none.
  static std::unique_ptr<loaded_kernels> load(hsa_agent_t gpu, std::span<const code_object> candidates) {
    for (const code_object candidate : candidates) {
      auto made = std::make_unique<loaded_kernels>(candidate);
      if (made->load_for(gpu) && made->find_all(gpu)) return made;
    }
    return nullptr;
  }

  explicit loaded_kernels(code_object code) : code_{code.begin(), code.end()} {}
  loaded_kernels(const loaded_kernels&) = delete;

  ~loaded_kernels() {
    if (executable_.handle != 0) hsa_executable_destroy(executable_);
    if (reader_.handle != 0) hsa_code_object_reader_destroy(reader_);
  }

  const entry& operator[](blit::kernel which) const { return entries_[static_cast<std::size_t>(which)]; }

  // Its object is 0 if the code object lacks it.
  [[nodiscard]] const entry& table_kernel() const { return table_kernel_; }

 private:
  static bool succeeds(hsa_status_t status) { return status == HSA_STATUS_SUCCESS; }

  bool load_for(hsa_agent_t gpu) {
    hsa_profile_t profile{};
    return succeeds(hsa_agent_get_info(gpu, HSA_AGENT_INFO_PROFILE, &profile)) &&
           succeeds(hsa_code_object_reader_create_from_memory(code_.data(), code_.size(), &reader_)) &&
           succeeds(hsa_executable_create_alt(profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr,
                                              &executable_)) &&
           succeeds(hsa_executable_load_agent_code_object(executable_, gpu, reader_, nullptr, nullptr)) &&
           succeeds(hsa_executable_freeze(executable_, nullptr));
  }

  bool find_all(hsa_agent_t gpu) {
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      const std::size_t size = kernel_arguments::size_for(static_cast<blit::kernel>(index));
      if (!find(gpu, blit::kernel_names[index], size, entries_[index])) return false;
    }
    const char* const name =
        blit::table_kernel_names[static_cast<std::size_t>(blit::table_kernel::in_memory)];
    if (!find(gpu, name, offsetof(table_arguments, words), table_kernel_)) table_kernel_ = {};
    return true;
  }

  bool find(hsa_agent_t gpu, const char* name, std::size_t expected_size, entry& found) {
    const std::string descriptor = std::string{name} + ".kd";
    hsa_executable_symbol_t symbol{};
    if (!succeeds(hsa_executable_get_symbol_by_name(executable_, descriptor.c_str(), &gpu, &symbol)))
      return false;
    const auto get = [symbol](hsa_executable_symbol_info_t what, auto& value) {
      return succeeds(hsa_executable_symbol_get_info(symbol, what, &value));
    };
    std::uint32_t arguments_size = 0;
    // A kernel with more arguments has hidden ones, which nothing here would fill in.
    return get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, found.object) &&
           get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, found.private_size) &&
           get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, found.group_size) &&
           get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE, arguments_size) &&
           arguments_size == expected_size;
  }

  std::vector<std::byte> code_;  // the runtime wants it, and the reader, to outlive the executable
  hsa_code_object_reader_t reader_ = {};
  hsa_executable_t executable_ = {};
  std::array<entry, blit::kernel_names.size()> entries_ = {};
  entry table_kernel_;
};

}  // namespace detail
}  // namespace hsa
CLTX_END_NAMESPACE
