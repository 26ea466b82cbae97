# The kernels and the layer, on a real driver.
set(on_driver "OCL_ICD_VENDORS=${CLTX_TEST_DRIVER}" ASAN_OPTIONS=detect_leaks=0) # drivers leak at exit
set(on_layer ${on_driver} "OPENCL_LAYERS=$<TARGET_FILE:cltx_layer>")

cltx_test_program(blit_tests backend/blit.cpp backend/blit_batches.cpp backend/blit_images.cpp)
target_link_libraries(blit_tests PRIVATE OpenCL::OpenCL)
cltx_test(blit COMMAND blit_tests ENVIRONMENT ${on_driver} LABELS driver)

target_sources(opencl_tests PRIVATE opencl/layer_holding.cpp opencl/layer_order.cpp opencl/layer_staging.cpp
               opencl/layer_tracking.cpp)
target_link_libraries(opencl_tests PRIVATE ${CMAKE_DL_LIBS})

foreach(backend auto blit host)
  cltx_test(layer.${backend} COMMAND opencl_tests "~[example]~[.]" ENVIRONMENT ${on_layer} CLTX_LAYER_BACKEND=${backend}
            CLTX_LAYER_STRICT=1
            LABELS driver)
endforeach()
foreach(tag lenient content_size busy_device)
  cltx_test(layer.${tag} COMMAND opencl_tests "[${tag}]" ENVIRONMENT ${on_layer} LABELS driver)
endforeach()
foreach(tag bypass refused_launch forced unordered)
  cltx_test(layer.${tag} COMMAND opencl_tests "[${tag}]" ENVIRONMENT ${on_layer} CLTX_LAYER_BACKEND=blit LABELS driver)
endforeach()
cltx_test(layer.diagnostic COMMAND diagnostic ENVIRONMENT ${on_layer} EXPECT "src_row_pitch is 16.*returned -30"
          LABELS driver)
cltx_test(layer.bad_setting COMMAND diagnostic ENVIRONMENT ${on_layer} CLTX_LAYER_LOG=maybe
          EXPECT "CLTX_LAYER_LOG is 'maybe'" LABELS driver)

# The example runtime has no compiler, so the layer stages what is contiguous and leaves the rest to it.
set(staging_on_runtime ${on_runtime} "OPENCL_LAYERS=$<TARGET_FILE:cltx_layer>" "CLTX_LAYER_BACKEND= Blit"
    CLTX_LAYER_STRICT=yes)
cltx_test(layer.without_compiler COMMAND opencl_tests "transfers of any shape*" ENVIRONMENT ${staging_on_runtime})
cltx_test(layer.threads COMMAND opencl_tests "[threads],[layer],[unordered],map flags of 0*" ENVIRONMENT ${staging_on_runtime})
# A forked child lacks the threads that hold the commands in flight, so it would report them as leaks.
cltx_test(layer.busy_exit COMMAND opencl_tests "[busy_exit]" ENVIRONMENT ${staging_on_runtime}
          ASAN_OPTIONS=detect_leaks=0)
cltx_test(layer.early_exit COMMAND scarcity early_exit ENVIRONMENT ${staging_on_runtime})
# Without staging: oneTBB hangs if the layer enters it after it has run out of memory under the runtime.
cltx_test(layer.no_memory COMMAND scarcity no_memory ENVIRONMENT ${staging_on_runtime} CLTX_LAYER_BACKEND=none)
if(NOT CLTX_SANITIZE)
  cltx_test(layer.above_4GiB COMMAND opencl_tests "*above 4 GiB" ENVIRONMENT ${on_layer} CLTX_LAYER_BACKEND=blit
            LABELS driver large)
endif()
