# The library, without any runtime.
cltx_test_program(library_tests geometry/overlap.cpp geometry/plan.cpp validate/constant.cpp validate/rules.cpp
                  validate/every_command.cpp validate/map_table.cpp validate/messages.cpp
                  validate/own_structs.cpp command/color.cpp command/opaque.cpp entry/commands.cpp entry/handed.cpp entry/hooks.cpp
                  backend/c_interface.cpp)
target_link_libraries(library_tests PRIVATE cltx_c)
cltx_test(library COMMAND library_tests)

if(NOT CLTX_SANITIZE)
  add_executable(no_heap entry/no_heap.cpp)
  target_link_libraries(no_heap PRIVATE test_support)
  cltx_test(no_heap COMMAND no_heap)
  cltx_test(compile_errors COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/entry/mistakes.sh" "${CMAKE_CXX_COMPILER}")
  cltx_test(optional_packages COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/optional.sh" LABELS packaging)
  cltx_test(two_versions COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/validate/two_versions.sh" "${CMAKE_CXX_COMPILER}")
endif()

cltx_test(example.from_c COMMAND from_c EXPECT "pitch 3: error -30: .*buffer.out_of_bounds.*pitch 2: copied abcd")
cltx_test(example.test_a_rule COMMAND test_a_rule EXPECT "copy.overlap")
cltx_test(example.adopt_shims COMMAND adopt_shims EXPECT "buffer.out_of_bounds.*pitch 2: read abcd")
cltx_test(example.own_command COMMAND own_command EXPECT "row_pitch is 5 .*my.ragged_rows.*filled ab[.][.][.]ab[.][.][.]ab")

if(NOT CLTX_SANITIZE)
  add_executable(rule_catalogue "${PROJECT_SOURCE_DIR}/tools/rule_catalogue.cpp")
  target_link_libraries(rule_catalogue PRIVATE cltx::core fmt::fmt)
  add_custom_target(rules_page COMMAND rule_catalogue > "${PROJECT_SOURCE_DIR}/docs/rules.md")
  cltx_test(docs.rules COMMAND sh -c "'$<TARGET_FILE:rule_catalogue>' | diff - '${PROJECT_SOURCE_DIR}/docs/rules.md'")
endif()
