# The examples have the analyser walk the library already.
add_compile_options("${shallow_analysis}")

# No test runs the benchmarks under a sanitizer; that build is for the compiler's warnings.
if(CLTX_SANITIZE)
  add_compile_options(-g0 -fno-sanitize=all)
endif()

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

# A benchmark that is installed, and finds cltx's libraries from where it lies.
function(cltx_add_benchmark name)
  add_executable(${name} ${ARGN})
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  target_compile_definitions(${name} PRIVATE CLTX_BIN_TO_LIB="${bin_to_lib}")
  if(CLTX_INSTALL)
    install(TARGETS ${name})
  endif()
endfunction()

if(benchmark_FOUND)
  cltx_add_benchmark(cltx_micro micro.cpp)
  target_link_libraries(cltx_micro PRIVATE cltx_example_support cltx_c cltx_command_line benchmark::benchmark
                        ${CMAKE_DL_LIBS})
  if(NOT CLTX_SANITIZE)
    add_subdirectory(rivals)
  endif()
endif()

if(OpenCL_FOUND)
  cltx_add_benchmark(cltx_compare compare.cpp)
  target_include_directories(cltx_compare PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  target_link_libraries(cltx_compare PRIVATE cltx::core cltx_command_line fmt::fmt OpenCL::OpenCL)
  add_dependencies(cltx_compare cltx_icd cltx_layer)
  include(batches.cmake)
endif()

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(cltx_cuda cuda.cpp)
  target_include_directories(cltx_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(cltx_cuda PRIVATE cltx::core cltx_command_line fmt::fmt CUDA::cudart_static)
endif()
