# An outside project that embeds the blit kernels. ARGUMENTS go to the function.
cmake_minimum_required(VERSION 4.4)
project(kernels LANGUAGES CXX)

find_package(cltx REQUIRED)
cltx_add_blit_kernels(my_kernels ${ARGUMENTS})

add_executable(list_kernels list_kernels.cpp)
target_link_libraries(list_kernels PRIVATE my_kernels)
