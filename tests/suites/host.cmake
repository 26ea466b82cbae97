# The host backend.
cltx_test_program(host_tests backend/host.cpp)
target_compile_options(host_tests PRIVATE $<$<CONFIG:Release>:-O3>)
cltx_test(host COMMAND host_tests)
foreach(vectors portable sse2 avx2 avx512)
  cltx_test(host.${vectors} COMMAND host_tests "host backend on ${vectors}")
endforeach()
