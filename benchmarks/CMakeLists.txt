find_package(benchmark REQUIRED)

add_executable(cltx_micro micro.cpp)
target_link_libraries(cltx_micro PRIVATE cltx_example_support cltx_c benchmark::benchmark)

add_executable(cltx_micro_commands micro_commands.cpp)
target_link_libraries(cltx_micro_commands PRIVATE cltx_example_support benchmark::benchmark)

add_executable(cltx_compare compare.cpp)
target_include_directories(cltx_compare PRIVATE "${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(cltx_compare PRIVATE cltx::core fmt::fmt OpenCL::OpenCL)
target_compile_definitions(cltx_compare PRIVATE CLTX_ICD_PATH="$<TARGET_FILE:cltx_icd>"
                           CLTX_LAYER_PATH="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcltx_layer.so")
add_dependencies(cltx_compare cltx_icd)
