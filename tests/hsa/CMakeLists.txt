cltx_test_program(hsa_tests backend.cpp)
target_link_libraries(hsa_tests PRIVATE cltx::hsa ${CMAKE_DL_LIBS})
add_dependencies(hsa_tests cltx_icd_hsa)
set(on_hsa_runtime "OCL_ICD_VENDORS=$<TARGET_FILE:cltx_icd_hsa>")

# With the system's own kernel-driver library: on real GPUs, or on none.
if(EXISTS /dev/kfd)
  cltx_test(hsa.hardware COMMAND hsa_tests "[any]" LABELS hsa hsa-hardware)
  cltx_test(hsa.hardware.runtime COMMAND opencl_tests "~[layer]~[.]" ENVIRONMENT ${on_hsa_runtime}
            LABELS hsa hsa-hardware)
else()
  cltx_test(hsa.hardware COMMAND hsa_tests "[any]" LABELS hsa hsa-hardware) # reports a skip
  cltx_test(hsa.no_gpu COMMAND hsa_tests "[no-engine]" LABELS hsa)
  cltx_test(hsa.no_gpu.runtime COMMAND opencl_tests "rect*" ENVIRONMENT ${on_hsa_runtime} LABELS hsa)
endif()

# The simulator has the driver functions that runtime 5.2 imports. From 6 on the runtime links them statically.
file(STRINGS "${CLTX_HSA_INCLUDE_DIR}/hsa/hsa_ext_amd.h" is_simulable REGEX "define HSA_AMD_INTERFACE_VERSION_MINOR 0$")
if(NOT is_simulable)
  cltx_skipped_test(hsa.simulated "the simulator needs HSA runtime 5.2, as in Debian 12" LABELS hsa)
  return()
endif()

add_library(simulator SHARED simulator/engines.cpp simulator/events.cpp simulator/inert.cpp simulator/memory.cpp
            simulator/topology.cpp)
set_source_files_properties(simulator/inert.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(simulator PROPERTIES OUTPUT_NAME hsakmt SOVERSION 1 CXX_VISIBILITY_PRESET default UNITY_BUILD ON
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/simulator")
target_compile_features(simulator PRIVATE cxx_std_20)
target_link_libraries(simulator PRIVATE Threads::Threads)
target_link_options(simulator PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/simulator/exports.map")
add_dependencies(hsa_tests simulator)

function(cltx_simulated_test name machine)
  cltx_test(hsa.${name} LABELS hsa ${ARGN} ENVIRONMENT "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:simulator>"
            "CLTX_SIMULATE=${machine}" ${on_hsa_runtime} ASAN_OPTIONS=detect_leaks=0) # the HSA runtime leaks at exit
endfunction()

cltx_simulated_test(gfx90a gfx90a COMMAND hsa_tests "[any],[simulator]")
cltx_simulated_test(gfx1030.no_peers.no_atomics "gfx1030 no-peers no-atomics" COMMAND hsa_tests "[any],[simulator]")
cltx_simulated_test(gfx803 gfx803 COMMAND hsa_tests "[no-engine]")
cltx_simulated_test(sdma_off gfx90a ENVIRONMENT HSA_ENABLE_SDMA=0 COMMAND hsa_tests "[no-engine]")
cltx_simulated_test(runtime gfx90a COMMAND opencl_tests "~[layer]~[.]")
cltx_simulated_test(runtime.no_peers no-peers COMMAND opencl_tests "*peer-to-peer*,*model")
