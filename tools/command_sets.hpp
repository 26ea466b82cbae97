// The commands, and the sets of them to which the conditions apply.
#pragma once

#include <cstdint>

namespace catalogue {

// One bit for each command; unions of them are values too.
enum commands : std::uint64_t {
  no_command = 0,
  ReadBuffer = 1ULL << 0,
  WriteBuffer = 1ULL << 1,
  CopyBuffer = 1ULL << 2,
  ReadBufferRect = 1ULL << 3,
  WriteBufferRect = 1ULL << 4,
  CopyBufferRect = 1ULL << 5,
  FillBuffer = 1ULL << 6,
  MapBuffer = 1ULL << 7,
  ReadImage = 1ULL << 8,
  WriteImage = 1ULL << 9,
  CopyImage = 1ULL << 10,
  CopyImageToBuffer = 1ULL << 11,
  CopyBufferToImage = 1ULL << 12,
  FillImage = 1ULL << 13,
  MapImage = 1ULL << 14,
  UnmapMemObject = 1ULL << 15,
  MigrateMemObjects = 1ULL << 16,
  SVMMemcpy = 1ULL << 17,
  SVMMemFill = 1ULL << 18,
  SVMMap = 1ULL << 19,
  SVMUnmap = 1ULL << 20,
  SVMMigrateMem = 1ULL << 21,
  SVMFree = 1ULL << 22,
  MemcpyINTEL = 1ULL << 23,
  MemFillINTEL = 1ULL << 24,
  MemsetINTEL = 1ULL << 25,
  MigrateMemINTEL = 1ULL << 26,
  MemAdviseINTEL = 1ULL << 27,
};

// In the order of the bits.
constexpr const char* command_names[] = {
    "ReadBuffer",     "WriteBuffer",       "CopyBuffer",        "ReadBufferRect", "WriteBufferRect",
    "CopyBufferRect", "FillBuffer",        "MapBuffer",         "ReadImage",      "WriteImage",
    "CopyImage",      "CopyImageToBuffer", "CopyBufferToImage", "FillImage",      "MapImage",
    "UnmapMemObject", "MigrateMemObjects", "SVMMemcpy",         "SVMMemFill",     "SVMMap",
    "SVMUnmap",       "SVMMigrateMem",     "SVMFree",           "MemcpyINTEL",    "MemFillINTEL",
    "MemsetINTEL",    "MigrateMemINTEL",   "MemAdviseINTEL"};

// NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): any set of the bits is a value
constexpr commands operator|(commands a, commands b) { return commands{std::uint64_t{a} | b}; }
constexpr commands operator-(commands a, commands b) {
  return commands{std::uint64_t{a} & ~std::uint64_t{b}};
}
// NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
constexpr bool includes(commands set, commands part) { return part - set == no_command; }

constexpr commands runs = ReadBuffer | WriteBuffer | CopyBuffer;
constexpr commands host_rects = ReadBufferRect | WriteBufferRect;
constexpr commands rects = host_rects | CopyBufferRect;
constexpr commands host_images = ReadImage | WriteImage;
constexpr commands image_buffer_copies = CopyImageToBuffer | CopyBufferToImage;
constexpr commands on_images = host_images | CopyImage | image_buffer_copies | FillImage | MapImage;
constexpr commands on_buffers_only = runs | rects | FillBuffer | MapBuffer;
constexpr commands on_buffers = on_buffers_only | image_buffer_copies;
constexpr commands on_objects = on_buffers | on_images | UnmapMemObject | MigrateMemObjects;
constexpr commands on_svm_ranges = SVMMemcpy | SVMMemFill | SVMMap;
constexpr commands on_svm = on_svm_ranges | SVMUnmap | SVMMigrateMem | SVMFree;
constexpr commands on_usm = MemcpyINTEL | MemFillINTEL | MemsetINTEL | MigrateMemINTEL | MemAdviseINTEL;
constexpr commands on_pointer_ranges = on_svm_ranges | SVMMigrateMem | on_usm;
constexpr commands all = on_objects | on_svm | on_usm;

constexpr commands reads = ReadBuffer | ReadBufferRect | ReadImage;
constexpr commands writes = WriteBuffer | WriteBufferRect | WriteImage;
constexpr commands object_copies = CopyBuffer | CopyBufferRect | CopyImage | image_buffer_copies;
constexpr commands object_fills = FillBuffer | FillImage;
constexpr commands pattern_fills = FillBuffer | SVMMemFill | MemFillINTEL;
constexpr commands pointer_copies = SVMMemcpy | MemcpyINTEL;
constexpr commands object_maps = MapBuffer | MapImage;
constexpr commands maps = object_maps | SVMMap;
constexpr commands migrations = MigrateMemObjects | SVMMigrateMem;
constexpr commands can_block = reads | writes | maps | pointer_copies;
constexpr commands recordable = object_copies | object_fills | SVMMemcpy | SVMMemFill;

}  // namespace catalogue
