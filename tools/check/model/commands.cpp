#include "commands.hpp"

namespace checker {

const std::vector<signature>& signatures() {
  using enum role;
  constexpr end source = end::source;
  constexpr const char* buffers = "Reading, Writing and Copying Buffer Objects";
  constexpr const char* images = "Reading, Writing and Copying Image Objects";
  constexpr const char* mixed = "Copying Between Image and Buffer Objects";
  constexpr const char* svm = "Shared Virtual Memory";
  // In the order of the enum.
  // clang-format off
  static const std::vector<signature> table{
      {command::read_buffer, "ReadBuffer", buffers, CL_COMMAND_READ_BUFFER,
       effect::copy, operand::buffer, operand::host,
       {{"buffer", memory, source}, {"blocking_read", blocking}, {"offset", offset, source}, {"size", size},
        {"ptr", pointer}}},
      {command::write_buffer, "WriteBuffer", buffers, CL_COMMAND_WRITE_BUFFER,
       effect::copy, operand::host, operand::buffer,
       {{"buffer", memory}, {"blocking_write", blocking}, {"offset", offset}, {"size", size},
        {"ptr", pointer, source}}},
      {command::copy_buffer, "CopyBuffer", buffers, CL_COMMAND_COPY_BUFFER,
       effect::copy, operand::buffer, operand::buffer,
       {{"src_buffer", memory, source}, {"dst_buffer", memory}, {"src_offset", offset, source},
        {"dst_offset", offset}, {"size", size}}},
      {command::fill_buffer, "FillBuffer", "Filling Buffer Objects", CL_COMMAND_FILL_BUFFER,
       effect::fill, operand::none, operand::buffer,
       {{"buffer", memory}, {"pattern", pattern}, {"pattern_size", pattern_size}, {"offset", offset},
        {"size", size}}},
      {command::map_buffer, "MapBuffer", "Mapping Buffer Objects", CL_COMMAND_MAP_BUFFER,
       effect::map, operand::none, operand::buffer,
       {{"buffer", memory}, {"blocking_map", blocking}, {"map_flags", flags}, {"offset", offset},
        {"size", size}}},
      {command::read_rect, "ReadBufferRect", buffers, CL_COMMAND_READ_BUFFER_RECT,
       effect::copy, operand::buffer, operand::host,
       {{"buffer", memory, source}, {"blocking_read", blocking}, {"buffer_origin", origin, source},
        {"host_origin", origin}, {"region", region}, {"buffer_row_pitch", row_pitch, source},
        {"buffer_slice_pitch", slice_pitch, source}, {"host_row_pitch", row_pitch},
        {"host_slice_pitch", slice_pitch}, {"ptr", pointer}}},
      {command::write_rect, "WriteBufferRect", buffers, CL_COMMAND_WRITE_BUFFER_RECT,
       effect::copy, operand::host, operand::buffer,
       {{"buffer", memory}, {"blocking_write", blocking}, {"buffer_origin", origin},
        {"host_origin", origin, source}, {"region", region}, {"buffer_row_pitch", row_pitch},
        {"buffer_slice_pitch", slice_pitch}, {"host_row_pitch", row_pitch, source},
        {"host_slice_pitch", slice_pitch, source}, {"ptr", pointer, source}}},
      {command::copy_rect, "CopyBufferRect", buffers, CL_COMMAND_COPY_BUFFER_RECT,
       effect::copy, operand::buffer, operand::buffer,
       {{"src_buffer", memory, source}, {"dst_buffer", memory}, {"src_origin", origin, source},
        {"dst_origin", origin}, {"region", region}, {"src_row_pitch", row_pitch, source},
        {"src_slice_pitch", slice_pitch, source}, {"dst_row_pitch", row_pitch},
        {"dst_slice_pitch", slice_pitch}}},
      {command::read_image, "ReadImage", images, CL_COMMAND_READ_IMAGE,
       effect::copy, operand::image, operand::host,
       {{"image", memory, source}, {"blocking_read", blocking}, {"origin", origin, source},
        {"region", region}, {"row_pitch", row_pitch}, {"slice_pitch", slice_pitch}, {"ptr", pointer}}},
      {command::write_image, "WriteImage", images, CL_COMMAND_WRITE_IMAGE,
       effect::copy, operand::host, operand::image,
       {{"image", memory}, {"blocking_write", blocking}, {"origin", origin}, {"region", region},
        {"input_row_pitch", row_pitch, source}, {"input_slice_pitch", slice_pitch, source},
        {"ptr", pointer, source}}},
      {command::copy_image, "CopyImage", images, CL_COMMAND_COPY_IMAGE,
       effect::copy, operand::image, operand::image,
       {{"src_image", memory, source}, {"dst_image", memory}, {"src_origin", origin, source},
        {"dst_origin", origin}, {"region", region}}},
      {command::fill_image, "FillImage", "Filling Image Objects", CL_COMMAND_FILL_IMAGE,
       effect::fill, operand::none, operand::image,
       {{"image", memory}, {"fill_color", color}, {"origin", origin}, {"region", region}}},
      {command::map_image, "MapImage", "Mapping Image Objects", CL_COMMAND_MAP_IMAGE,
       effect::map, operand::none, operand::image,
       {{"image", memory}, {"blocking_map", blocking}, {"map_flags", flags}, {"origin", origin},
        {"region", region}, {"image_row_pitch", row_pitch_out}, {"image_slice_pitch", slice_pitch_out}}},
      {command::image_to_buffer, "CopyImageToBuffer", mixed, CL_COMMAND_COPY_IMAGE_TO_BUFFER,
       effect::copy, operand::image, operand::buffer,
       {{"src_image", memory, source}, {"dst_buffer", memory}, {"src_origin", origin, source},
        {"region", region}, {"dst_offset", offset}}},
      {command::buffer_to_image, "CopyBufferToImage", mixed, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
       effect::copy, operand::buffer, operand::image,
       {{"src_buffer", memory, source}, {"dst_image", memory}, {"src_offset", offset, source},
        {"dst_origin", origin}, {"region", region}}},
      {command::unmap, "UnmapMemObject", "Unmapping Mapped Memory Objects", CL_COMMAND_UNMAP_MEM_OBJECT,
       effect::unmap, operand::none, operand::any_memory,
       {{"memobj", memory}, {"mapped_ptr", mapped_pointer}}},
      {command::migrate, "MigrateMemObjects", "Migrating Memory Objects", CL_COMMAND_MIGRATE_MEM_OBJECTS,
       effect::migrate, operand::none, operand::any_memory,
       {{"num_mem_objects", count}, {"mem_objects", memory_list}, {"flags", flags}}},
      {command::svm_copy, "SVMMemcpy", svm, CL_COMMAND_SVM_MEMCPY,
       effect::copy, operand::svm, operand::svm,
       {{"blocking_copy", blocking}, {"dst_ptr", pointer}, {"src_ptr", pointer, source}, {"size", size}}},
      {command::svm_fill, "SVMMemFill", svm, CL_COMMAND_SVM_MEMFILL,
       effect::fill, operand::none, operand::svm,
       {{"svm_ptr", pointer}, {"pattern", pattern}, {"pattern_size", pattern_size}, {"size", size}}},
      {command::svm_map, "SVMMap", svm, CL_COMMAND_SVM_MAP,
       effect::map, operand::none, operand::svm,
       {{"blocking_map", blocking}, {"flags", flags}, {"svm_ptr", pointer}, {"size", size}}},
      {command::svm_unmap, "SVMUnmap", svm, CL_COMMAND_SVM_UNMAP,
       effect::unmap, operand::none, operand::svm,
       {{"svm_ptr", pointer}}},
      {command::svm_migrate, "SVMMigrateMem", svm, CL_COMMAND_SVM_MIGRATE_MEM,
       effect::migrate, operand::none, operand::svm,
       {{"num_svm_pointers", count}, {"svm_pointers", pointer_list}, {"sizes", size_list},
        {"flags", flags}}},
      {command::svm_free, "SVMFree", svm, CL_COMMAND_SVM_FREE,
       effect::free, operand::none, operand::svm,
       {{"num_svm_pointers", count}, {"svm_pointers", pointer_list}, {"pfn_free_func", unused_pointer},
        {"user_data", unused_pointer}}},
  };
  // clang-format on
  return table;
}

bool signature::has(role wanted) const {
  for (const parameter& each : parameters)
    if (each.is == wanted) return true;
  return false;
}

bool is_required_pointer(role is) {
  switch (is) {
    case role::origin:
    case role::region:
    case role::pointer:
    case role::pattern:
    case role::color:
    case role::row_pitch_out:
    case role::slice_pitch_out:
    case role::mapped_pointer:
    case role::memory_list:
    case role::pointer_list: return true;
    default: return false;
  }
}

}  // namespace checker
