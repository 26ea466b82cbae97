add_subdirectory(runtime)

# These stand for an adopter's code, so they keep to the oldest standards that the library serves.
set(CMAKE_CXX_STANDARD 20)

cltx_add_c_library(cltx_c)

add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE cltx_c)
set_target_properties(from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

add_executable(test_a_rule test_a_rule.cpp)
target_link_libraries(test_a_rule PRIVATE cltx::core)

add_executable(adopt_shims adopt_shims.cpp)
target_link_libraries(adopt_shims PRIVATE cltx::cltx)

add_executable(own_command own_command.cpp)
target_link_libraries(own_command PRIVATE cltx::cltx)

if(OpenCL_FOUND)
  add_executable(diagnostic diagnostic.cpp)
  target_link_libraries(diagnostic PRIVATE cltx::core fmt::fmt OpenCL::OpenCL)
endif()
