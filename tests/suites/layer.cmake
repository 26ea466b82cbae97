# The kernels and the layer, on a real driver.
set(CLTX_TEST_DRIVER /etc/OpenCL/vendors/pocl.icd CACHE STRING "The driver for the blit and layer tests")
set(on_driver "OCL_ICD_VENDORS=${CLTX_TEST_DRIVER}" ASAN_OPTIONS=detect_leaks=0) # drivers leak at exit
set(on_layer ${on_driver} "OPENCL_LAYERS=$<TARGET_FILE:cltx_layer>")

cltx_test_program(blit_tests backend/blit.cpp backend/blit_images.cpp)
target_link_libraries(blit_tests PRIVATE OpenCL::OpenCL)
cltx_test(blit COMMAND blit_tests ENVIRONMENT ${on_driver} LABELS driver)

foreach(backend auto blit host)
  cltx_test(layer.${backend} COMMAND opencl_tests "~[example]~[.]" ENVIRONMENT ${on_layer} CLTX_LAYER_BACKEND=${backend}
            CLTX_LAYER_STRICT=1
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
