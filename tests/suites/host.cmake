# The host backend. "emulated" is AVX-512 in plain C++, which runs on any CPU.
cltx_test_program(host_tests backend/host.cpp backend/host/sweep.cpp backend/host/tactics.cpp)
target_compile_options(host_tests PRIVATE $<$<CONFIG:Release>:-O3>)
# Sanitizers make the sweep many times slower, so they see a sample of it.
set(sweep_one_in 1)
if(CLTX_SANITIZE)
  set(sweep_one_in 40)
endif()
target_compile_definitions(host_tests PRIVATE CLTX_SWEEP_ONE_IN=${sweep_one_in})
cltx_test(host COMMAND host_tests)
foreach(vectors portable sse2 avx2 avx512 emulated)
  cltx_test(host.${vectors} COMMAND host_tests "* on ${vectors}")
endforeach()

# A sanitizer needs the address space that these tests take away.
find_package(OpenMP QUIET COMPONENTS CXX)
if(TBB_FOUND AND OpenMP_CXX_FOUND AND NOT CLTX_SANITIZE)
  cltx_test_program(executor_tests backend/host/executors.cpp)
  target_link_libraries(executor_tests PRIVATE TBB::tbb OpenMP::OpenMP_CXX)
  cltx_test(host.executors COMMAND executor_tests)
elseif(NOT CLTX_SANITIZE)
  cltx_skipped_test(host.executors "oneTBB or OpenMP is not installed")
endif()

if(CLTX_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(fuzz_host backend/host/fuzz.cpp)
  target_compile_options(fuzz_host PRIVATE -fsanitize=fuzzer -fno-sanitize-coverage=trace-cmp)
  target_link_options(fuzz_host PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_host PRIVATE test_support)
  cltx_test(host.fuzz COMMAND fuzz_host -seed=1 -runs=3000 -max_len=96 -len_control=0 -verbosity=0)
endif()

if(TARGET cltx_compare AND TARGET cltx_micro AND NOT CLTX_SANITIZE)
  add_library(faulty_backend MODULE benchmarks/faulty_backend.cpp)
  target_link_libraries(faulty_backend PRIVATE cltx::core)
  cltx_test(benchmarks COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/check.sh" $<TARGET_FILE:cltx_micro>
            $<TARGET_FILE:cltx_compare> $<TARGET_FILE:cltx_icd> $<TARGET_FILE:faulty_backend>
            "${CLTX_TEST_DRIVER}")
endif()
