include("${CMAKE_CURRENT_LIST_DIR}/cltxBlitKernels.cmake")

# Defines the targets, the same way in a source tree and in an installed copy. Every dependency is looked for
# quietly: a missing one is an error only for a consumer that links the target which needs it.
function(cltx_define_targets include_directory)
  if(TARGET cltx::core)
    return()
  endif()

  # cltx::NAME, on top of the other arguments. IMPORTED, so that it can go into a consumer's own export set.
  macro(cltx_target name)
    add_library(cltx::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(cltx::${name} INTERFACE ${ARGN})
  endmacro()

  # A header-only dependency of cltx::NAME. If it is missing, linking reports the target cltx::needs::WHAT.
  macro(cltx_needs_header name what header)
    find_path(CLTX_${what}_INCLUDE_DIR ${header})
    mark_as_advanced(CLTX_${what}_INCLUDE_DIR)
    if(CLTX_${what}_INCLUDE_DIR)
      target_include_directories(cltx::${name} INTERFACE "${CLTX_${what}_INCLUDE_DIR}")
    else()
      target_link_libraries(cltx::${name} INTERFACE cltx::needs::${what})
    endif()
  endmacro()

  # The same for the imported target of a CMake package.
  macro(cltx_needs_package name package imported)
    find_package(${package} QUIET ${ARGN})
    if(TARGET ${imported})
      target_link_libraries(cltx::${name} INTERFACE ${imported})
    else()
      target_link_libraries(cltx::${name} INTERFACE cltx::needs::${package})
    endif()
  endmacro()

  cltx_target(core)
  target_include_directories(cltx::core INTERFACE "${include_directory}")
  set_target_properties(cltx::core PROPERTIES CLTX_INCLUDE_DIRECTORY "${include_directory}")
  target_compile_features(cltx::core INTERFACE cxx_std_20)
  cltx_needs_header(core OPENCL CL/cl.h)

  cltx_target(shims cltx::core)
  cltx_needs_header(shims MP11 boost/mp11.hpp)

  cltx_target(cltx cltx::shims)
  cltx_needs_package(cltx fmt fmt::fmt-header-only)

  cltx_target(tbb cltx::core)
  cltx_needs_package(tbb TBB TBB::tbb)

  cltx_target(openmp cltx::core)
  cltx_needs_package(openmp OpenMP OpenMP::OpenMP_CXX COMPONENTS CXX)

  cltx_target(hsa cltx::core)
  cltx_needs_header(hsa HSA hsa/hsa_ext_amd.h)
  find_library(CLTX_HSA_LIBRARY hsa-runtime64)
  mark_as_advanced(CLTX_HSA_LIBRARY)
  target_link_libraries(cltx::hsa INTERFACE $<IF:$<BOOL:${CLTX_HSA_LIBRARY}>,${CLTX_HSA_LIBRARY},cltx::needs::HSA>)
endfunction()

# An object library with the definitions behind <cltx/cltx.h>. A target that links it stays C, or older C++.
# BATCHES adds those behind <cltx/c/batch.h>, which need the C++ runtime.
function(cltx_add_c_library name)
  set(text "#include <cltx/c_definitions.hpp>\n")
  set(options -fno-exceptions -fno-rtti)
  if(ARGN STREQUAL "BATCHES")
    string(APPEND text "#include <cltx/c/batch.hpp>\n")
    set(options "")
  elseif(ARGN)
    message(FATAL_ERROR "use cltx_add_c_library(NAME [BATCHES])")
  endif()
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${text}")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden CXX_STANDARD 20)
  target_include_directories(${name} PUBLIC $<TARGET_PROPERTY:cltx::core,INTERFACE_INCLUDE_DIRECTORIES>)
  # So that the linker can drop what a module does not call.
  list(APPEND options -ffunction-sections -fdata-sections)
  target_compile_options(${name} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:${options}>")
  target_link_libraries(${name} INTERFACE $<$<BOOL:${UNIX}>:m>)
endfunction()
