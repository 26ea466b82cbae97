find_package(Catch2 REQUIRED)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support INTERFACE cltx_example_support)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(catch_main OBJECT support/catch_main.cpp)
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
  target_compile_options(${name} PRIVATE -O1)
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

# The library, without any runtime.
cltx_test_program(library_tests geometry/overlap.cpp geometry/plan.cpp validate/constant.cpp validate/rules.cpp
                  command/color.cpp entry/commands.cpp backend/policy.cpp backend/c_interface.cpp
                  backend/hsa_split.cpp)
target_link_libraries(library_tests PRIVATE cltx_c)
cltx_test(library COMMAND library_tests)

cltx_test_program(host_tests backend/host.cpp)
target_compile_options(host_tests PRIVATE $<$<CONFIG:Release>:-O3>)
cltx_test(host COMMAND host_tests)
foreach(vectors portable sse2 avx2 avx512)
  cltx_test(host.${vectors} COMMAND host_tests "host backend on ${vectors}")
endforeach()

if(NOT CLTX_SANITIZE)
  add_executable(no_heap entry/no_heap.cpp)
  target_link_libraries(no_heap PRIVATE test_support)
  cltx_test(no_heap COMMAND no_heap)
endif()
cltx_test(missing_member COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/entry/missing_member.sh" "${CMAKE_CXX_COMPILER}"
          "-I${PROJECT_SOURCE_DIR}/include")

cltx_test(example.from_c COMMAND from_c EXPECT "pitch 3: error -30: .*buffer.out_of_bounds.*pitch 2: copied abcd")
cltx_test(example.test_a_rule COMMAND test_a_rule EXPECT "copy.overlap")
cltx_test(example.adopt_shims COMMAND adopt_shims EXPECT "buffer.out_of_bounds.*pitch 2: read abcd")

# Clients of the OpenCL API. Tests tagged [example] need the example runtime; all others run on the layer too.
cltx_test_program(opencl_tests opencl/known_faults.cpp opencl/transfers.cpp opencl/events.cpp
                  opencl/example_runtime.cpp opencl/layer.cpp)
target_link_libraries(opencl_tests PRIVATE OpenCL::OpenCL)
add_dependencies(opencl_tests cltx_icd cltx_layer)

set(on_runtime "OCL_ICD_VENDORS=$<TARGET_FILE:cltx_icd>")
cltx_test(runtime COMMAND opencl_tests "~[threads]~[layer]~[.]" ENVIRONMENT ${on_runtime})
cltx_test(runtime.threads COMMAND opencl_tests "[threads]" ENVIRONMENT ${on_runtime})
cltx_test(runtime.diagnostic COMMAND diagnostic ENVIRONMENT ${on_runtime} EXPECT "src_row_pitch is 16.*returned -30")
if(NOT CLTX_SANITIZE)
  cltx_test(runtime.above_4GiB COMMAND opencl_tests "*above 4 GiB" ENVIRONMENT ${on_runtime} LABELS large)
  cltx_test(runtime.clinfo COMMAND clinfo ENVIRONMENT ${on_runtime} EXPECT "cltx host 2.*ICD loader Profile")
endif()

if(CLTX_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(cltx_runtime PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(cltx_icd PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzz_transfers opencl/fuzz.cpp)
  target_compile_options(fuzz_transfers PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_transfers PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_transfers PRIVATE test_support OpenCL::OpenCL)
  cltx_test(runtime.fuzz COMMAND fuzz_transfers -seed=1 -runs=8000 -max_len=400 -len_control=0 -verbosity=0
            ENVIRONMENT ${on_runtime})
endif()

# The kernels and the layer, on a real driver.
set(CLTX_TEST_DRIVER /etc/OpenCL/vendors/pocl.icd CACHE STRING "The driver for the blit and layer tests")
set(on_driver "OCL_ICD_VENDORS=${CLTX_TEST_DRIVER}" ASAN_OPTIONS=detect_leaks=0) # drivers leak at exit
set(on_layer ${on_driver} "OPENCL_LAYERS=$<TARGET_FILE:cltx_layer>")

cltx_test_program(blit_tests backend/blit.cpp)
target_link_libraries(blit_tests PRIVATE OpenCL::OpenCL)
cltx_test(blit COMMAND blit_tests ENVIRONMENT ${on_driver} LABELS driver)

add_executable(print_blit_source backend/print_blit_source.cpp)
target_link_libraries(print_blit_source PRIVATE cltx::core)
cltx_test(blit.for_amd COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/backend/blit_for_amd.sh" $<TARGET_FILE:print_blit_source>)

foreach(backend auto blit host)
  cltx_test(layer.${backend} COMMAND opencl_tests "~[example]~[.]" ENVIRONMENT ${on_layer} CLTX_LAYER_BACKEND=${backend}
            LABELS driver)
endforeach()
cltx_test(layer.diagnostic COMMAND diagnostic ENVIRONMENT ${on_layer} EXPECT "src_row_pitch is 16.*returned -30"
          LABELS driver)
cltx_test(layer.bad_setting COMMAND diagnostic ENVIRONMENT ${on_layer} CLTX_LAYER_LOG=maybe
          EXPECT "CLTX_LAYER_LOG is 'maybe'" LABELS driver)
# The example runtime has no compiler, so every transfer must fall back to it.
cltx_test(layer.without_compiler COMMAND opencl_tests "transfers of any shape*" ENVIRONMENT ${on_runtime}
          "OPENCL_LAYERS=$<TARGET_FILE:cltx_layer>" "CLTX_LAYER_BACKEND= Blit")
cltx_test(layer.threads COMMAND opencl_tests "[threads]" ENVIRONMENT ${on_runtime}
          "OPENCL_LAYERS=$<TARGET_FILE:cltx_layer>")
if(NOT CLTX_SANITIZE)
  cltx_test(layer.above_4GiB COMMAND opencl_tests "*above 4 GiB" ENVIRONMENT ${on_layer} CLTX_LAYER_BACKEND=blit
            LABELS driver large)
endif()

if(TARGET cltx_icd_hsa)
  add_subdirectory(hsa)
else()
  cltx_skipped_test(hsa "the HSA runtime is not installed" LABELS hsa)
endif()

# These build with compilers of their own, so once is enough.
if(NOT CLTX_SANITIZE)
  add_executable(rule_catalogue "${PROJECT_SOURCE_DIR}/tools/rule_catalogue.cpp")
  target_link_libraries(rule_catalogue PRIVATE cltx::core fmt::fmt)
  add_custom_target(rules_page COMMAND rule_catalogue > "${PROJECT_SOURCE_DIR}/docs/rules.md")
  cltx_test(docs.rules COMMAND sh -c "'$<TARGET_FILE:rule_catalogue>' | diff - '${PROJECT_SOURCE_DIR}/docs/rules.md'")
  cltx_test(docs.code COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/docs/code.sh")
  cltx_test(docs.layering COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/docs/layering.sh")
  foreach(check headers_alone opencl_versions current_headers no_exceptions i686 aarch64 rocr_6)
    cltx_test(portability.${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/portability/check.sh" ${check}
              LABELS portability)
  endforeach()
  cltx_test(packaging COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/check.sh" "${PROJECT_BINARY_DIR}" LABELS packaging)
endif()
