# cltx_check as a user runs it. The sanitizers see its model through opencl_tests.
if(CLTX_SANITIZE)
  return()
elseif(NOT TARGET cltx_check)
  cltx_skipped_test(check "cltx_check was not built")
  return()
endif()

add_library(faulty_layer MODULE check/faulty_layer.c check/throws.cpp)
target_link_libraries(faulty_layer PRIVATE cltx::core)

# A slow machine must not make a case hang, nor cut the run short.
set(patient_check cltx_check --timeout 100 --seconds 250)
cltx_test(check.clean COMMAND ${patient_check} --sequences 100 ENVIRONMENT ${on_runtime}
          EXPECT "Findings: 0. Known: 0. Open matters: 0.")
foreach(script faults usage)
  cltx_test(check.${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check/${script}.sh" $<TARGET_FILE:cltx_check>
            ENVIRONMENT ${on_runtime} "OPENCL_LAYERS=$<TARGET_FILE:faulty_layer>")
endforeach()
