add_subdirectory(runtime)
add_subdirectory(layer)

add_library(cltx_c OBJECT c_definitions.cpp)
target_link_libraries(cltx_c PUBLIC cltx::core)
target_compile_options(cltx_c PRIVATE -fno-exceptions -fno-rtti)

add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE cltx_c m)
set_target_properties(from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

add_executable(test_a_rule test_a_rule.cpp)
target_link_libraries(test_a_rule PRIVATE cltx::core)

add_executable(adopt_shims adopt_shims.cpp)
target_link_libraries(adopt_shims PRIVATE cltx::cltx)

add_executable(diagnostic diagnostic.cpp)
target_link_libraries(diagnostic PRIVATE cltx::core fmt::fmt OpenCL::OpenCL)
