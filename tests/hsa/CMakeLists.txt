file(GLOB hsa_test_sources CONFIGURE_DEPENDS *.cpp)
cltx_test_program(hsa_tests ${hsa_test_sources})
target_link_libraries(hsa_tests PRIVATE cltx::hsa cltx_amd_kernels ${CMAKE_DL_LIBS})
add_dependencies(hsa_tests cltx_icd_hsa)
set(on_hsa_runtime "OCL_ICD_VENDORS=$<TARGET_FILE:cltx_icd_hsa>")

# With the system's own kernel-driver library: on real GPUs, or on none.
if(EXISTS /dev/kfd)
  cltx_test(hsa.hardware COMMAND hsa_tests "[any]" LABELS hsa hsa-hardware)
  cltx_test(hsa.hardware.runtime COMMAND opencl_tests "~[layer]~[.]" ENVIRONMENT ${on_hsa_runtime}
            LABELS hsa hsa-hardware)
else()
  cltx_test(hsa.hardware COMMAND hsa_tests "[any]" LABELS hsa hsa-hardware) # reports a skip
  cltx_test(hsa.no_gpu COMMAND hsa_tests "[no-gpu]" LABELS hsa)
  cltx_test(hsa.no_gpu.runtime COMMAND opencl_tests "rect*" ENVIRONMENT ${on_hsa_runtime} LABELS hsa)
endif()

find_path(CLTX_DRM_INCLUDE_DIR libdrm/amdgpu.h)
mark_as_advanced(CLTX_DRM_INCLUDE_DIR)
get_target_property(gpus_with_kernels cltx_amd_kernels CLTX_GPUS)
if(NOT CLTX_DRM_INCLUDE_DIR OR NOT gpus_with_kernels)
  cltx_skipped_test(hsa.simulated "the simulator needs the headers of libdrm, Clang and lld" LABELS hsa)
  return()
endif()
add_subdirectory(simulator)
add_dependencies(hsa_tests simulator)

set(CLTX_NEWER_HSA_PREFIX "${PROJECT_SOURCE_DIR}/build/newer"
    CACHE PATH "Where a second HSA runtime, 6.3 or later, is installed for the simulated tests")
set(newer_runtime "${CLTX_NEWER_HSA_PREFIX}/lib/libhsa-runtime64.so.1")

# cltx_simulated_test(NAME system|newer MACHINE COMMAND ... [ENVIRONMENT ...]). MACHINE starts with its GPU.
function(cltx_simulated_test name runtime machine)
  string(REGEX MATCH "^[^ ]+" gpu "${machine}")
  set(name hsa.${runtime}.${gpu}.${name})
  # The HSA runtime leaks at exit, and GCC's sanitizer would rather be loaded first.
  set(environment "LD_PRELOAD=$<TARGET_FILE:simulator>" "CLTX_SIMULATE=${machine}" ${on_hsa_runtime}
      ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0)
  if(runtime STREQUAL newer)
    list(APPEND environment "LD_LIBRARY_PATH=${CLTX_NEWER_HSA_PREFIX}/lib")
  endif()

  if(runtime STREQUAL newer AND NOT EXISTS "${newer_runtime}")
    cltx_skipped_test(${name} "there is no HSA runtime in ${CLTX_NEWER_HSA_PREFIX}" LABELS hsa)
  elseif(NOT gpu IN_LIST gpus_with_kernels)
    cltx_skipped_test(${name} "the blit kernels were not built for ${gpu}" LABELS hsa)
  else()
    cltx_test(${name} LABELS hsa ${ARGN} ENVIRONMENT ${environment})
  endif()
endfunction()

set(backend_tests hsa_tests "~[no-gpu]~[.]")
set(tests_without_sdma hsa_tests "~[no-gpu]~[sdma]~[.]")
set(runtime_tests opencl_tests "~[layer]~[.]")

# Debian 12's runtime, 5.2, knows no GPU after gfx1030 and gfx90a.
cltx_simulated_test(simulator system "gfx90a small-bar" COMMAND simulator_tests)
cltx_simulated_test(simulator system "gfx1030" COMMAND simulator_tests ENVIRONMENT HSA_ENABLE_SDMA=0)
cltx_simulated_test(simulator newer "gfx1201 svm" COMMAND simulator_tests)
cltx_simulated_test(backend system "gfx90a" COMMAND ${backend_tests})
cltx_simulated_test(backend system "gfx1030 small-bar no-atomics" COMMAND ${backend_tests})
cltx_simulated_test(backend system "gfx803" COMMAND ${tests_without_sdma})
cltx_simulated_test(sdma_off newer "gfx90a" COMMAND ${tests_without_sdma} ENVIRONMENT HSA_ENABLE_SDMA=0)
# The slowest test runs on one machine only.
cltx_simulated_test(runtime system "gfx90a" COMMAND opencl_tests "~[layer]~[.]~transfers of any shape*")
cltx_simulated_test(backend newer "gfx942 xgmi" COMMAND ${backend_tests})
cltx_simulated_test(backend newer "gfx1100 svm" COMMAND ${backend_tests})
cltx_simulated_test(backend newer "gfx1201 no-peers" COMMAND ${backend_tests})
cltx_simulated_test(large newer "gfx942" COMMAND hsa_tests "[large]")
cltx_simulated_test(runtime newer "gfx942 xgmi svm" COMMAND ${runtime_tests})
cltx_simulated_test(runtime.engines newer "gfx942 xgmi" COMMAND opencl_tests "[simulated]")
set(short_runtime_tests opencl_tests "rect*,mip*,*peer-to-peer*,an unmap*,a command that fails*,a chain of commands*")
cltx_simulated_test(runtime system "gfx803" COMMAND ${short_runtime_tests})
cltx_simulated_test(runtime.sdma_off newer "gfx1100" COMMAND ${short_runtime_tests} ENVIRONMENT HSA_ENABLE_SDMA=0)

# The other programs are built with the system's headers. Once is enough for this one.
if(NOT CLTX_SANITIZE)
  if(EXISTS "${newer_runtime}")
    add_executable(newer_hsa_tests newer/engine_choice.cpp)
    target_include_directories(newer_hsa_tests SYSTEM PRIVATE "${CLTX_NEWER_HSA_PREFIX}/include")
    target_link_libraries(newer_hsa_tests PRIVATE test_support catch_main "${newer_runtime}" ${CMAKE_DL_LIBS})
    target_link_options(newer_hsa_tests PRIVATE LINKER:--allow-shlib-undefined) # it brings a newer libstdc++
    target_compile_options(newer_hsa_tests PRIVATE -O0)
    add_dependencies(newer_hsa_tests simulator)
  endif()
  cltx_simulated_test(engine_choice newer "gfx942 xgmi" COMMAND newer_hsa_tests)
endif()
