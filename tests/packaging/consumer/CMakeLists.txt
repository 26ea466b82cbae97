# An outside project. FROM says how it gets cltx, and TARGETS what it links.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C CXX)

if(FROM STREQUAL package)
  find_package(cltx 0.1 REQUIRED)
elseif(FROM STREQUAL subdirectory)
  add_subdirectory("${SOURCE}" cltx)
else()
  include(FetchContent)
  FetchContent_Declare(cltx GIT_REPOSITORY "${SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(cltx)
endif()

add_executable(rect_copy rect_copy.cpp)
target_compile_definitions(rect_copy PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(rect_copy PRIVATE ${TARGETS})
