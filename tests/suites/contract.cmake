# The contract of the backends, and the parts of them that need no device.
cltx_test_program(contract_tests backend/policy.cpp backend/graphs.cpp backend/batch.cpp backend/hsa_split.cpp)
cltx_test(contract COMMAND contract_tests)
