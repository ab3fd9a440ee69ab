# What is installed, and where. Every path from one installed file to another is relative.
include(GNUInstallDirs)

set(programs slipstream-ab slipstream-check slipstream-inspect slipstream-probe slipstream-report)

# Everything that scripts/slipstream needs, and everything that an install does.
add_custom_target(command)
add_dependencies(command slipstream ${programs})
add_custom_target(installable)
add_dependencies(installable command manual slip slip_radix)

# dlopen looks for NVRTC along this path too. It is the same in the build as when installed, or
# CMake would pad it with empty entries, which the loader reads as the working directory.
set(portable_path "$ORIGIN:/usr/local/cuda-13/lib64:/usr/local/cuda/lib64")
set(search_path "${SLIP_NVRTC_DIR}:${portable_path}")
set_target_properties(slip slipstream PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${search_path}")

# Sets `result` to the way from one install directory to another.
function(way_between result from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH way ${from} ${to})
  set(${result} ${way} PARENT_SCOPE)
endfunction()

# The libraries, which look for the radix sort beside themselves.
install(TARGETS slipstream)
install(TARGETS slip EXPORT slip INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_BINARY_DIR}/libslip_radix.so TYPE LIB)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/lib/include/ TYPE INCLUDE)

# The command, laid out as scripts/lib/common.sh expects.
set(home ${CMAKE_INSTALL_LIBDIR}/slipstream)
install(TARGETS ${programs} DESTINATION ${home})
install(PROGRAMS ../slipstream DESTINATION ${home})
install(DIRECTORY ../lib DESTINATION ${home}
  PATTERN check_layers EXCLUDE PATTERN toolkit.sh EXCLUDE PATTERN totals.awk EXCLUDE)
way_between(way_to_command ${CMAKE_INSTALL_BINDIR} ${home}/slipstream)
file(CREATE_LINK ${way_to_command} ${CMAKE_CURRENT_BINARY_DIR}/slipstream SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/slipstream TYPE BIN)
install(FILES completion.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME slipstream)

# How other builds find the library.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(slipConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT slip NAMESPACE slip:: FILE slipConfig.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/slip)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/slipConfigVersion.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/slip)
way_between(way_to_headers ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(slip.pc.in slip.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/slip.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The manual, laid out as in the checkout so that its links to the examples hold.
file(GLOB_RECURSE help_sources CONFIGURE_DEPENDS ../lib/*.sh)
add_custom_command(OUTPUT slipstream.1
  COMMAND ${CMAKE_COMMAND} -E env BUILD_DIR=${PROJECT_BINARY_DIR}
    ${CMAKE_CURRENT_SOURCE_DIR}/man-page.sh ${PROJECT_DESCRIPTION} > slipstream.1
  DEPENDS ${programs} ${help_sources} ${PROJECT_SOURCE_DIR}/scripts/slipstream
    man-page.sh man-page.awk
  VERBATIM)
add_custom_target(manual ALL DEPENDS slipstream.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/slipstream.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
foreach(part IN ITEMS lib policy)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${part}/examples
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/${part})
endforeach()

include(notices.cmake)
include(packages.cmake)
