# Clients of the OpenCL API. Tests tagged [example] need the example runtime; all others run on the layer too.
cltx_test_program(opencl_tests opencl/known_faults.cpp opencl/recorded_batches.cpp opencl/transfers.cpp opencl/model.cpp opencl/events.cpp
                  opencl/callbacks.cpp opencl/example_runtime.cpp opencl/simulated_gpus.cpp opencl/layer.cpp
                  opencl/usm.cpp)
target_link_libraries(opencl_tests PRIVATE cltx_model OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_dependencies(opencl_tests cltx_icd cltx_layer)

set(on_runtime "OCL_ICD_VENDORS=$<TARGET_FILE:cltx_icd>")
cltx_test(runtime COMMAND opencl_tests "~[threads]~[layer]~[.]" ENVIRONMENT ${on_runtime})
cltx_test(runtime.threads COMMAND opencl_tests "[threads]" ENVIRONMENT ${on_runtime})
cltx_test(runtime.diagnostic COMMAND diagnostic ENVIRONMENT ${on_runtime} EXPECT "src_row_pitch is 16.*returned -30")

add_executable(scarcity opencl/scarcity.cpp)
target_link_libraries(scarcity PRIVATE test_support OpenCL::OpenCL)
target_compile_options(scarcity PRIVATE -O0)
add_dependencies(scarcity cltx_icd)
foreach(trial no_memory no_thread many_barriers no_heap early_exit)
  cltx_test(runtime.${trial} COMMAND scarcity ${trial} ENVIRONMENT ${on_runtime})
endforeach()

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
  target_link_libraries(fuzz_transfers PRIVATE test_support cltx_model)
  cltx_test(runtime.fuzz COMMAND fuzz_transfers -seed=1 -runs=1500 -max_len=400 -len_control=0 -verbosity=0
            ENVIRONMENT ${on_runtime})
endif()
