#include "c_objects.hpp"

#include "check/run/describe.hpp"
#include "check/run/objects.hpp"
#include "check/run/runner.hpp"

namespace checker {

void write_queues(c_program& out, const program& shown) {
  std::set<queue_id> used{queue_id::first};
  for (const step& each : shown.steps)
    used.insert(each.mistake == flaw::other_queue ? queue_id::second : each.queue);
  for (const object_id id : shown.used_objects())
    if (shown.objects[id].foreign) used.insert(queue_id::foreign);
  used.erase(queue_id::null);
  for (const queue_id queue : used) {
    const char* const context = context_of(queue == queue_id::foreign);
    if (queue == queue_id::first || queue == queue_id::foreign) {
      out.declare("cl_context", context);
      out.line("{} = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);", context);
    }
    out.declare("cl_command_queue", queue_name(queue));
    if (queue == queue_id::on_device)
      out.line(
          "device_queue = clCreateCommandQueueWithProperties(context, device, "
          "(cl_queue_properties[]){{CL_QUEUE_PROPERTIES, {:#x}, 0}}, &code);",
          device_queue_flags);
    else
      out.line("{} = clCreateCommandQueue({}, device, {}, &code);", queue_name(queue), context,
               queue == queue_id::out_of_order ? "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE" : "0");
    out.line("OK(code);");
  }
}

void write_object(c_program& out, object_id id, const program& whole) {
  const object& made = whole.objects[id];
  if (made.size == 0) return;
  const std::string name = name_of(id, whole);
  std::string contents = fmt::format("noise({}, {})", made.size, id);
  out.declare(made.is_memory() ? "cl_mem" : "unsigned char*", name);
  if (made.kind == storage::host) return out.line("{} = {};", name, contents);
  if (made.kind == storage::svm)
    return out.line("{} = clSVMAlloc(context, CL_MEM_READ_WRITE, {}, 0);", name, made.size);

  if (!is_created_full(made)) contents = "NULL";
  if ((made.flags & CL_MEM_USE_HOST_PTR) != 0) {
    out.declare("unsigned char*", name + "_host");
    contents = name + "_host = " + contents;
  }
  const std::string flags = memory_flag_names(creation_flags(made));
  const std::string parent = made.parent ? name_of(*made.parent, whole) : "NULL";
  if (made.kind == storage::image) {
    const cl_image_desc d = made.description();
    out.line("{} = clCreateImage({}, {}, &(cl_image_format){{{}}},", name, context_of(made.foreign), flags,
             layout_of(made.format).spelling);
    out.line("    &(cl_image_desc){{{}, {}, {}, {}, {}, {}, 0, {}, 0, {{{}}}}}, {}, &code);",
             image_type_name(made.type), d.image_width, d.image_height, d.image_depth, d.image_array_size,
             d.image_row_pitch, d.num_mip_levels, parent, contents);
  } else if (made.parent) {
    out.line(
        "{} = clCreateSubBuffer({}, {}, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){{{}, {}}}, "
        "&code);",
        name, parent, flags, made.offset, made.size);
  } else {
    out.line("{} = clCreateBuffer({}, {}, {}, {}, &code);", name, context_of(made.foreign), flags, made.size,
             contents);
  }
  out.line("OK(code);");
}

void write_releases(c_program& out, const program& shown) {
  std::set<object_id> released;
  for (const step& each : shown.steps)
    if (each.what == action::release) released.insert(each.target.object);
  out.line("clFinish(first_queue);");
  for (const object_id id : shown.used_objects())
    if (shown.objects[id].is_memory() && !released.contains(id))
      out.line("clReleaseMemObject({});", name_of(id, shown));
}

}  // namespace checker
