# Settings for cltx's own examples, benchmarks and tests. None reaches a consumer.

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# The library stays C++20, for the runtimes that include it. The programs around it need more.
set(least_version_GNU 16)
set(least_version_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${least_version_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "cltx's tools, examples and tests need GCC ${least_version_GNU} or Clang ${least_version_Clang}, "
                      "not ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
                      "For the library alone, pass -DCLTX_BUILD_EXAMPLES=OFF in a new build directory.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Warn about cltx's headers too, which an imported target would pass as system headers.
include_directories("${PROJECT_SOURCE_DIR}/include")
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
# The macros of Catch2 and Google Benchmark use __COUNTER__.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-c2y-extensions>)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS
                        CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)

set(CLTX_SANITIZE "" CACHE STRING "The value of -fsanitize=, such as address,undefined or thread")
if(CLTX_SANITIZE)
  add_compile_options(-fsanitize=${CLTX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CLTX_SANITIZE})
  # Clients spell an extension function's pointer types for themselves.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
endif()

# Has clang-tidy's analyser follow only short calls, and fewer paths.
set(analysis_budget "SHELL:-Xclang -analyzer-config -Xclang mode=shallow -Xclang -analyzer-config -Xclang max-nodes=10000")
set(shallow_analysis "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:${analysis_budget}>")

# A missing package only drops the targets that need it.
find_package(OpenCL QUIET)
find_package(Threads QUIET)
find_package(fmt QUIET)
find_package(TBB QUIET)
find_package(OpenMP QUIET COMPONENTS CXX)

if(NOT CLTX_OPENCL_INCLUDE_DIR OR NOT CLTX_MP11_INCLUDE_DIR OR NOT fmt_FOUND OR NOT Threads_FOUND)
  message(STATUS "cltx: the tools, examples, benchmarks and tests are left out; "
                 "they need the OpenCL headers, Boost.Mp11, fmt and threads")
  foreach(part LAYER CHECK EXAMPLES BENCHMARKS TESTS)
    set(CLTX_BUILD_${part} OFF)
  endforeach()
  return()
endif()
if(NOT OpenCL_FOUND)
  message(STATUS "cltx: the programs that call OpenCL are left out; they need the ICD loader")
endif()

# The default is not cached, so that a package that is installed later is used.
set(CLTX_EXECUTOR "" CACHE STRING "The threads of the examples: tbb, openmp or serial; empty for the first that is found")
if(CLTX_EXECUTOR STREQUAL "" AND TBB_FOUND)
  set(CLTX_EXECUTOR tbb)
elseif(CLTX_EXECUTOR STREQUAL "" AND OpenMP_CXX_FOUND)
  set(CLTX_EXECUTOR openmp)
elseif(CLTX_EXECUTOR STREQUAL "")
  set(CLTX_EXECUTOR serial)
endif()
string(TOLOWER "${CLTX_EXECUTOR}" executor)
string(TOUPPER "${CLTX_EXECUTOR}" executor_macro)
if(NOT executor MATCHES "^(tbb|openmp|serial)$")
  message(FATAL_ERROR "CLTX_EXECUTOR is '${CLTX_EXECUTOR}'; use tbb, openmp or serial")
endif()
message(STATUS "cltx: the examples use the ${executor} executor")

add_library(cltx_example_support INTERFACE)
target_include_directories(cltx_example_support INTERFACE "${PROJECT_SOURCE_DIR}/examples"
                           "${PROJECT_SOURCE_DIR}/tools")
target_compile_definitions(cltx_example_support INTERFACE CLTX_EXECUTOR_${executor_macro})
target_link_libraries(cltx_example_support INTERFACE cltx::cltx Threads::Threads)
if(NOT executor STREQUAL serial)
  target_link_libraries(cltx_example_support INTERFACE cltx::${executor})
endif()

if(CLTX_HSA_INCLUDE_DIR AND CLTX_HSA_LIBRARY)
  set(CLTX_AMD_GPUS gfx803 gfx90a gfx942 gfx1030 gfx1100 gfx1201
      CACHE STRING "The GPUs that the examples have kernels for")
  cltx_add_blit_kernels(cltx_amd_kernels GPUS ${CLTX_AMD_GPUS} OPTIONAL)
endif()

find_package(CLI11 QUIET)
if(CLI11_FOUND)
  add_library(cltx_command_line OBJECT EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/tools/common/command_line.cpp")
  target_include_directories(cltx_command_line PUBLIC "${PROJECT_SOURCE_DIR}/tools")
  target_link_libraries(cltx_command_line PRIVATE CLI11::CLI11)
  target_compile_options(cltx_command_line PRIVATE -O0 -fno-sanitize=all)
  # clang-tidy's analyser would otherwise spend half a minute inside CLI11, and report a leak there that is none.
  target_compile_options(cltx_command_line PRIVATE "${shallow_analysis}")
endif()

# A library that the ICD loader opens. It is never unloaded, since its threads may outlive the last call.
function(cltx_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE cltx_example_support)
  target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic)
  if(CLTX_INSTALL)
    install(TARGETS ${name} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  endif()
endfunction()
