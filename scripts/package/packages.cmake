# A .deb and a tarball: `cpack` in the build directory.
set(CPACK_GENERATOR DEB TGZ CACHE STRING "The kinds of package to make")
set(CPACK_PACKAGE_FILE_NAME slipstream-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_PACKAGE_CONTACT unspecified CACHE STRING "Who maintains the .deb: Name <address>")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bash (>= 5.0)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, gcc | c-compiler")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"A preload that skips waits which nobody can observe, pools allocations, and
replays repeating launches as CUDA graphs. It needs NVIDIA's driver.
Also has libslip, which gives Thrust's algorithms to C programs.")

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/forget_toolkit.cmake)
set(CPACK_SLIPSTREAM_LIBDIR ${CMAKE_INSTALL_LIBDIR})
set(CPACK_SLIPSTREAM_BUILT_PATH ${search_path})
set(CPACK_SLIPSTREAM_PORTABLE_PATH ${portable_path})
include(CPack)
