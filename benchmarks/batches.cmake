# The benchmarks of batches are built only by name, since each compiles the backends again.
add_executable(cltx_batches EXCLUDE_FROM_ALL batches.cpp)
add_executable(cltx_batches_gpu EXCLUDE_FROM_ALL batches_gpu.cpp)
foreach(name cltx_batches cltx_batches_gpu)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  target_link_libraries(${name} PRIVATE cltx::core cltx_command_line fmt::fmt OpenCL::OpenCL)
  # The tests have clang-tidy's analyser walk the backends already.
  target_compile_options(${name} PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -analyzer-config -Xclang mode=shallow>")
endforeach()
target_compile_definitions(cltx_batches PRIVATE CLTX_ICD_PATH="$<TARGET_FILE:cltx_icd>")
add_dependencies(cltx_batches cltx_icd)

option(CLTX_BATCHES_AGAINST_CUDA "Have cltx_batches_gpu time CUDA too; this needs nvcc 13" OFF)
if(CLTX_BATCHES_AGAINST_CUDA)
  enable_language(CUDA)
  find_package(CUDAToolkit 13 REQUIRED)
  add_library(cltx_batches_cub OBJECT EXCLUDE_FROM_ALL batches_cub.cu)
  set_target_properties(cltx_batches_cub PROPERTIES COMPILE_OPTIONS "") # the project's warnings are not nvcc's
  target_include_directories(cltx_batches_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(cltx_batches_gpu PRIVATE CLTX_WITH_CUDA)
  target_link_libraries(cltx_batches_gpu PRIVATE cltx_batches_cub CUDA::cudart_static)
endif()
