find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "cltx: the tests are left out; they need Catch2")
  return()
endif()

# The examples have the analyser walk the library already.
add_compile_options("${shallow_analysis}")

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support INTERFACE cltx_example_support)

if(Catch2_VERSION VERSION_LESS 3)
  # An archive is linked after the tests, so that their instrumented copies of inline functions are the ones kept.
  add_library(catch_main STATIC support/catch_main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  target_compile_options(catch_main PRIVATE -O0 -g0 -fno-sanitize=all)
else()
  add_library(catch_main ALIAS Catch2::Catch2WithMain)
endif()

# One translation unit each: parsing Catch2 again for every file would take most of the build.
function(cltx_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name} PRIVATE test_support catch_main)
  if(NOT CLTX_SANITIZE) # optimising instrumented tests takes longer than running them
    target_compile_options(${name} PRIVATE -O1)
  endif()
endfunction()

function(cltx_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "EXPECT" "COMMAND;LABELS;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 LABELS "${test_LABELS}"
                       ENVIRONMENT "${test_ENVIRONMENT}")
  if(test_EXPECT)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${test_EXPECT}")
  endif()
endfunction()

function(cltx_skipped_test name reason)
  cltx_test(${name} COMMAND sh -c "echo 'skipped: ${reason}' && exit 77" ${ARGN})
endfunction()

set(CLTX_TEST_DRIVER /etc/OpenCL/vendors/pocl.icd CACHE STRING "The driver for the blit and layer tests")

foreach(suite library host contract)
  include(suites/${suite}.cmake)
endforeach()

if(OpenCL_FOUND)
  include(suites/runtime.cmake)
  include(suites/layer.cmake)
  include(suites/check.cmake)
else()
  cltx_skipped_test(opencl "the ICD loader is not installed")
endif()

if(TARGET cltx_icd_hsa AND OpenCL_FOUND)
  add_subdirectory(hsa)
else()
  cltx_skipped_test(hsa "the HSA runtime or the ICD loader is not installed" LABELS hsa)
endif()

# These build with compilers of their own, so once is enough.
if(NOT CLTX_SANITIZE)
  cltx_test(docs.code COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/docs/code.sh")
  cltx_test(docs.layering COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/docs/layering.sh")
  foreach(check headers_alone opencl_versions current_headers no_exceptions i686 aarch64)
    cltx_test(portability.${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/portability/check.sh" ${check}
              LABELS portability)
  endforeach()
  cltx_test(packaging COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/check.sh" "${PROJECT_BINARY_DIR}" LABELS packaging)
  cltx_test(packaging.kernels COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/kernels.sh" LABELS packaging)
endif()
