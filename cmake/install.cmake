include(CMakePackageConfigHelpers)

set(package_directory "${CMAKE_INSTALL_DATADIR}/cmake/cltx")
configure_package_config_file(cmake/cltxConfig.cmake.in cltxConfig.cmake INSTALL_DESTINATION "${package_directory}"
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(cltxConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
# Relative, so that an unpacked archive works wherever it lies.
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/cltx.pc.in cltx.pc @ONLY)

install(DIRECTORY include/cltx TYPE INCLUDE)
install(FILES cmake/cltxTargets.cmake cmake/cltxBlitKernels.cmake cmake/cltxEmbed.cmake
        "${PROJECT_BINARY_DIR}/cltxConfig.cmake" "${PROJECT_BINARY_DIR}/cltxConfigVersion.cmake"
        DESTINATION "${package_directory}")
install(FILES "${PROJECT_BINARY_DIR}/cltx.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The cltx authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_PACKAGE_NAME libcltx-dev)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS opencl-c-headers)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libboost-dev, libfmt-dev")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${CLTX_BUILD_EXAMPLES})
  include(CPack)
endif()
