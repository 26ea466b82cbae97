# The blit kernels, compiled for this CPU from the text that the code objects are built from.
get_target_property(blit_source cltx_amd_kernels CLTX_SOURCE)
cmake_path(GET blit_source PARENT_PATH blit_directory)
add_custom_command(OUTPUT blit_on_cpu.o
                   COMMAND "${CLTX_AMDGPU_CLANG}" -x cl -cl-std=CL2.0 -O2 -fPIC -fvisibility=hidden -Wall -Werror -Wno-psabi
                           -I "${blit_directory}" -c "${CMAKE_CURRENT_SOURCE_DIR}/blit_on_cpu.cl" -o blit_on_cpu.o
                   DEPENDS blit_on_cpu.cl "${blit_source}" VERBATIM)

add_library(simulator MODULE blit_dispatch.cpp code_object.cpp compute.cpp device_file.cpp engines.cpp events.cpp
            ioctl.cpp libc.cpp libdrm.cpp machine.cpp memory.cpp runtime_shaders.cpp sdma.cpp sdma_copy.cpp svm.cpp
            topology.cpp blit_on_cpu.o)
set_target_properties(simulator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(simulator PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Either macro would rename or redefine the functions that libc.cpp replaces.
target_compile_options(simulator PRIVATE -O1 -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS)

# <linux/kfd_ioctl.h> includes <drm/drm.h>, which libdrm installs under another name.
file(CONFIGURE OUTPUT include/drm/drm.h CONTENT "#include <libdrm/drm.h>\n")
target_include_directories(simulator SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include" "${CLTX_HSA_INCLUDE_DIR}"
                           "${CLTX_DRM_INCLUDE_DIR}" "${CLTX_DRM_INCLUDE_DIR}/libdrm")

# One entry for each CPU and GPU in simulator.hpp.
foreach(node RANGE 4)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/nodes/${node}")
endforeach()
target_compile_definitions(simulator PRIVATE SIMULATOR_NODES_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}/nodes")

add_executable(simulator_tests test/main.cpp)
target_link_libraries(simulator_tests PRIVATE test_support cltx::hsa cltx_amd_kernels ${CMAKE_DL_LIBS})
target_compile_options(simulator_tests PRIVATE -O0)
add_dependencies(simulator_tests simulator)
