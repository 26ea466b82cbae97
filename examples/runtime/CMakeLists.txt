add_library(cltx_runtime OBJECT command_buffer.cpp context.cpp dispatch.cpp event.cpp host_memory.cpp image.cpp
            memory.cpp platform.cpp queue.cpp threads.cpp unsupported.cpp usm.cpp)
set_target_properties(cltx_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(cltx_runtime PRIVATE CLTX_VERSION_STRING="${PROJECT_VERSION}")
target_link_libraries(cltx_runtime PUBLIC cltx_example_support)

cltx_add_plugin(cltx_icd host_engine.cpp)
target_link_libraries(cltx_icd PRIVATE cltx_runtime)

if(CLTX_HSA_INCLUDE_DIR AND CLTX_HSA_LIBRARY)
  cltx_add_plugin(cltx_icd_hsa hsa_engine.cpp)
  target_link_libraries(cltx_icd_hsa PRIVATE cltx_runtime cltx::hsa cltx_amd_kernels)
  target_compile_options(cltx_icd_hsa PRIVATE "${shallow_analysis}") # a deep one takes a minute
endif()
