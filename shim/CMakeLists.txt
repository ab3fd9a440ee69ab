add_subdirectory(kernel/image)
add_subdirectory(kernel/analysis)
add_subdirectory(report)

file(GLOB sources CONFIGURE_DEPENDS */*.c */*.S loader/host_code/*.c)

# Machine code for the given generations, and the PTX for any later one.
function(add_helper_image name target arch code await)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  configure_file(transfer/helper_kernels.ptx.in ${stem}.ptx @ONLY)
  add_custom_command(OUTPUT ${stem}.fatbin
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -arch=${arch} -code=${code} -o ${stem}.fatbin
      ${stem}.ptx
    DEPENDS ${stem}.ptx
    VERBATIM)
  set_property(SOURCE transfer/helper_images.S APPEND PROPERTY OBJECT_DEPENDS ${stem}.fatbin)
endfunction()

add_helper_image(serial_helpers sm_60 compute_75 sm_75,sm_80,compute_75 "")
add_helper_image(programmatic_helpers sm_90 compute_90 sm_90,sm_100,sm_120,compute_90 "griddepcontrol.wait;")
set_property(SOURCE transfer/helper_images.S PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_library(slipstream SHARED ${sources})
set_target_properties(slipstream PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# A call passes through many small functions in many files.
target_compile_options(slipstream PRIVATE -flto=auto)
target_link_options(slipstream PRIVATE -flto=auto)
target_include_directories(slipstream PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(slipstream SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
# Thread-local data must be reachable without the loader, as in a signal handler.
target_compile_options(slipstream PRIVATE -ftls-model=initial-exec)
target_link_libraries(slipstream PRIVATE kernel_analysis policy report_format slip_objects ${CMAKE_DL_LIBS} pthread)

# Binding at load keeps the loader out of signal handlers. The progress thread outlives any dlclose.
target_link_options(slipstream PRIVATE "LINKER:-z,now,-z,defs,-z,nodelete")

# Some libc hooks have one symbol for each of libc's versions.
set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/interpose/libc_versions.map)
target_link_options(slipstream PRIVATE "LINKER:--version-script=${version_script}")
set_property(TARGET slipstream APPEND PROPERTY LINK_DEPENDS ${version_script})
