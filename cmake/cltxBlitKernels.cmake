# cltx_add_blit_kernels(NAME GPUS gfx90a gfx942... [OPTIONAL])
#
# Builds the blit kernels for AMD GPUs with Clang and lld, and defines the interface library NAME. Its header
# <NAME.hpp> holds the code objects, one for each GPU:
#
#   std::span<const std::span<const std::byte>> NAME();
#
# A GPU that cannot be built for is an error. With OPTIONAL it is left out, so the span may be empty. The
# property CLTX_GPUS of NAME lists those that are in. CLTX_AMDGPU_CLANG names the compiler.
function(cltx_add_blit_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIONAL" "" "GPUS")
  if(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR NOT arg_GPUS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "use cltx_add_blit_kernels(NAME GPUS gfx90a... [OPTIONAL]), with a C++ identifier for NAME")
  endif()
  list(REMOVE_DUPLICATES arg_GPUS)

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${name}_files")
  _cltx_write_blit_source("${directory}/blit.cl")
  _cltx_find_clang()
  # Every runtime from 5.2 on loads version 4.
  set(compile "${CLTX_AMDGPU_CLANG}" -x cl -cl-std=CL1.2 -O2 -target amdgcn-amd-amdhsa -mcode-object-version=4
      -nogpulib -DCLTX_AMDGCN_BUILTINS)

  set(built_gpus "")
  set(objects "")
  foreach(gpu IN LISTS arg_GPUS)
    _cltx_why_not_built(reason "${directory}" ${gpu} ${compile})
    if(reason AND arg_OPTIONAL)
      message(STATUS "cltx: ${name} has no kernels for ${gpu}: ${reason}")
      continue()
    elseif(reason)
      message(FATAL_ERROR "cltx: cannot build the blit kernels for ${gpu}: ${reason}\n"
                          "Install Clang and lld, or set CLTX_AMDGPU_CLANG, or pass OPTIONAL.")
    endif()
    string(MAKE_C_IDENTIFIER ${gpu} stem) # a name may carry features, as in gfx90a:xnack-
    set(object "${directory}/${stem}.hsaco")
    add_custom_command(OUTPUT "${object}" COMMAND ${compile} -mcpu=${gpu} "${directory}/blit.cl" -o "${object}"
                       DEPENDS "${directory}/blit.cl" COMMENT "Building the blit kernels for ${gpu}" VERBATIM)
    list(APPEND built_gpus ${gpu})
    list(APPEND objects "${object}")
  endforeach()

  set(header "${directory}/include/${name}.hpp")
  set(embed "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cltxEmbed.cmake")
  add_custom_command(OUTPUT "${header}"
                     COMMAND "${CMAKE_COMMAND}" -DNAME=${name} "-DFILES=${objects}" "-DHEADER=${header}" -P "${embed}"
                     DEPENDS ${objects} "${embed}" COMMENT "Embedding the blit kernels in ${name}.hpp" VERBATIM)
  add_custom_target(${name}_header DEPENDS "${header}")
  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_header)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${directory}/include>")
  target_compile_features(${name} INTERFACE cxx_std_20)
  set_target_properties(${name} PROPERTIES CLTX_GPUS "${built_gpus}" CLTX_SOURCE "${directory}/blit.cl")
endfunction()

# The newest first, since each release knows more GPUs.
function(_cltx_find_clang)
  find_program(CLTX_AMDGPU_CLANG NAMES amdclang clang-22 clang-21 clang-20 clang-19 clang-18 clang-17 clang
               PATHS /opt/rocm/bin DOC "The Clang that builds the blit kernels")
  mark_as_advanced(CLTX_AMDGPU_CLANG)
endfunction()

# Takes the OpenCL C out of its C++ strings. The file is touched only if its text changes.
function(_cltx_write_blit_source file)
  get_target_property(include_directory cltx::core CLTX_INCLUDE_DIRECTORY)
  file(WRITE "${file}.new" "")
  foreach(name source table_source)
    set(header "${include_directory}/cltx/backend/blit/${name}.hpp")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    file(READ "${header}" text)
    string(REGEX REPLACE ".*R\"CL\\((.*)\\)CL\".*" "\\1" text "${text}")
    file(APPEND "${file}.new" "${text}")
  endforeach()
  file(COPY_FILE "${file}.new" "${file}" ONLY_IF_DIFFERENT)
endfunction()

# Links an empty program with the command in the remaining arguments. The result is empty if that works.
function(_cltx_why_not_built result directory gpu)
  if(NOT CLTX_AMDGPU_CLANG)
    set(${result} "Clang was not found" PARENT_SCOPE)
    return()
  endif()
  file(TOUCH "${directory}/empty.cl")
  execute_process(COMMAND ${ARGN} -mcpu=${gpu} empty.cl -o empty.hsaco WORKING_DIRECTORY "${directory}"
                  RESULT_VARIABLE status ERROR_VARIABLE errors OUTPUT_QUIET)
  if(status EQUAL 0)
    set(${result} "" PARENT_SCOPE)
  else()
    string(REGEX MATCH "[^\n]+" first_error "${errors}\n${status}")
    set(${result} "${CLTX_AMDGPU_CLANG} failed (${first_error})" PARENT_SCOPE)
  endif()
endfunction()
