find_package(benchmark QUIET)
if(NOT benchmark_FOUND OR NOT CLI11_FOUND)
  message(STATUS "cltx: some benchmarks are left out; they need Google Benchmark and CLI11")
endif()

if(benchmark_FOUND)
  add_executable(cltx_micro_commands micro_commands.cpp)
  target_link_libraries(cltx_micro_commands PRIVATE cltx_example_support benchmark::benchmark)
endif()

if(NOT CLI11_FOUND)
  return()
endif()

if(benchmark_FOUND)
  add_executable(cltx_micro micro.cpp)
  target_link_libraries(cltx_micro PRIVATE cltx_example_support cltx_c cltx_command_line benchmark::benchmark)
endif()

if(OpenCL_FOUND)
  add_executable(cltx_compare compare.cpp)
  target_include_directories(cltx_compare PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  target_link_libraries(cltx_compare PRIVATE cltx::core cltx_command_line fmt::fmt OpenCL::OpenCL)
  target_compile_definitions(cltx_compare PRIVATE CLTX_ICD_PATH="$<TARGET_FILE:cltx_icd>"
                             CLTX_LAYER_PATH="$<TARGET_FILE:cltx_layer>")
  add_dependencies(cltx_compare cltx_icd cltx_layer)
endif()

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(cltx_cuda cuda.cpp)
  target_include_directories(cltx_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(cltx_cuda PRIVATE cltx::core cltx_command_line fmt::fmt CUDA::cudart_static)
endif()
