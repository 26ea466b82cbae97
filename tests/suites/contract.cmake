# The contract of the backends, and the parts of them that need no device.
cltx_test_program(contract_tests backend/policy.cpp backend/check.cpp backend/graphs.cpp backend/batch.cpp backend/c_batch.cpp backend/hsa_split.cpp)
cltx_add_c_library(cltx_c_batches BATCHES)
target_compile_options(cltx_c_batches PRIVATE -O0)
target_link_libraries(contract_tests PRIVATE cltx_c_batches)
cltx_test(contract COMMAND contract_tests "~[threads]")
cltx_test(contract.threads COMMAND contract_tests "[threads]")

if(NOT CLTX_SANITIZE)
  add_executable(batch_heap backend/batch_heap.cpp)
  target_link_libraries(batch_heap PRIVATE test_support)
  target_compile_options(batch_heap PRIVATE -O0)
  cltx_test(batch_heap COMMAND batch_heap)
endif()
