#include "unsupported.hpp"

#include "api.hpp"
#include "context.hpp"

#include <tuple>
#include <type_traits>

// The specification lets a device without a compiler create a program, and fail only to build it.
struct _cl_program : icd::object<_cl_program, icd::kind::program, CL_INVALID_PROGRAM> {
  icd::ref<_cl_context> context;
};

namespace icd {

namespace {

template <cl_int Code, class Result, class... Arguments>
Result CL_API_CALL refusal([[maybe_unused]] Arguments... arguments) {
  if constexpr (std::is_same_v<Result, cl_int>) {
    return Code;
  } else {
    if (cl_int* errcode_ret = std::get<sizeof...(Arguments) - 1>(std::tie(arguments...))) *errcode_ret = Code;
    return nullptr;
  }
}

template <cl_int Code>
void refuse(auto&... slots) {
  ((slots = refusal<Code>), ...);
}

ref<_cl_program> create_program(cl_context context, cl_uint count, const char** sources,
                                const std::size_t* /*lengths*/) {
  require(count > 0 && sources != nullptr, CL_INVALID_VALUE);
  return new _cl_program{{}, &checked(context)};
}

cl_int program_info(cl_program handle, cl_program_info name, cltx::info_query query) {
  const _cl_program& program = checked(handle);
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return query.value<cl_uint>(program.references);
    case CL_PROGRAM_CONTEXT: return query.value<cl_context>(program.context.get());
    case CL_PROGRAM_NUM_DEVICES:
      return query.value<cl_uint>(static_cast<cl_uint>(program.context->devices.size()));
    case CL_PROGRAM_DEVICES: return query.array(program.context->devices);
    default: return CL_INVALID_OPERATION;
  }
}

cl_int build_info(cl_program handle, cl_device_id /*device*/, cl_program_build_info name,
                  std::size_t capacity, void* value, std::size_t* size_ret) {
  checked(handle);
  const cltx::info_query query{capacity, value, size_ret};
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return query.value<cl_build_status>(CL_BUILD_NONE);
    case CL_PROGRAM_BUILD_OPTIONS: return query.text("");
    case CL_PROGRAM_BUILD_LOG: return query.text("the cltx example runtime has no compiler");
    case CL_PROGRAM_BINARY_TYPE: return query.value<cl_program_binary_type>(CL_PROGRAM_BINARY_TYPE_NONE);
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

void install_unsupported(cl_icd_dispatch& table) {
  auto& t = table;
  t.clCreateProgramWithSource = api<create_program>;
  t.clRetainProgram = api<retain<_cl_program>>;
  t.clReleaseProgram = api<release<_cl_program>>;
  t.clGetProgramInfo = query_api<program_info>;
  t.clGetProgramBuildInfo = api<build_info>;
  refuse<CL_SUCCESS>(t.clUnloadCompiler, t.clUnloadPlatformCompiler);
  refuse<CL_COMPILER_NOT_AVAILABLE>(t.clBuildProgram, t.clCompileProgram);
  refuse<CL_LINKER_NOT_AVAILABLE>(t.clLinkProgram);
  refuse<CL_INVALID_BINARY>(t.clCreateProgramWithBinary);
  refuse<CL_INVALID_PROGRAM_EXECUTABLE>(t.clCreateKernel, t.clCreateKernelsInProgram);
  refuse<CL_INVALID_VALUE>(t.clCreateProgramWithBuiltInKernels, t.clCreateSubDevices,
                           t.clCreateSubDevicesEXT);
  refuse<CL_INVALID_KERNEL>(t.clRetainKernel, t.clReleaseKernel, t.clCloneKernel, t.clSetKernelArg,
                            t.clSetKernelArgSVMPointer, t.clSetKernelExecInfo, t.clGetKernelInfo,
                            t.clGetKernelArgInfo, t.clGetKernelWorkGroupInfo, t.clGetKernelSubGroupInfo,
                            t.clGetKernelSubGroupInfoKHR, t.clEnqueueNDRangeKernel, t.clEnqueueTask);
  refuse<CL_INVALID_SAMPLER>(t.clRetainSampler, t.clReleaseSampler, t.clGetSamplerInfo);
  refuse<CL_INVALID_OPERATION>(
      t.clCreateSampler, t.clCreateSamplerWithProperties, t.clCreatePipe, t.clGetPipeInfo,
      t.clCreateProgramWithIL, t.clSetProgramReleaseCallback, t.clSetProgramSpecializationConstant,
      t.clEnqueueNativeKernel, t.clSetCommandQueueProperty, t.clSetDefaultDeviceCommandQueue,
      t.clGetHostTimer, t.clGetDeviceAndHostTimer, t.clRetainDeviceEXT, t.clReleaseDeviceEXT);
  refuse<CL_INVALID_OPERATION>(t.clCreateFromGLBuffer, t.clCreateFromGLTexture, t.clCreateFromGLTexture2D,
                               t.clCreateFromGLTexture3D, t.clCreateFromGLRenderbuffer, t.clGetGLObjectInfo,
                               t.clGetGLTextureInfo, t.clGetGLContextInfoKHR, t.clEnqueueAcquireGLObjects,
                               t.clEnqueueReleaseGLObjects, t.clCreateEventFromGLsyncKHR,
                               t.clCreateFromEGLImageKHR, t.clEnqueueAcquireEGLObjectsKHR,
                               t.clEnqueueReleaseEGLObjectsKHR, t.clCreateEventFromEGLSyncKHR);
}

}  // namespace icd
