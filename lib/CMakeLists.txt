file(GLOB sources CONFIGURE_DEPENDS algorithms/*.c core/*.c cuda/*.c host/*.c)

# The compiler's dependency file omits .incbin operands, so read them from the EMBED lines.
foreach(source IN ITEMS core/source.c cuda/embedded.c host/embedded.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} embedded REGEX "^EMBED\\(")
  list(TRANSFORM embedded REPLACE "^.*\"(.+)\".*$" "${CMAKE_CURRENT_SOURCE_DIR}/\\1")
  set_source_files_properties(${source} PROPERTIES
    COMPILE_OPTIONS "-Wa,-I${CMAKE_CURRENT_SOURCE_DIR}"
    OBJECT_DEPENDS "${embedded}")
endforeach()

add_library(slip_objects OBJECT ${sources})
target_include_directories(slip_objects PUBLIC include PRIVATE .)
target_include_directories(slip_objects SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(slip_objects PRIVATE HOST_SYSTEM="${CMAKE_SYSTEM_PROCESSOR}")
target_compile_options(slip_objects PRIVATE -fno-semantic-interposition)
target_link_libraries(slip_objects PUBLIC ${CMAKE_DL_LIBS} pthread)

# For the search path, which scripts/package gives to both libraries.
find_path(SLIP_NVRTC_DIR libnvrtc.so.13 REQUIRED
  HINTS ${CUDAToolkit_BIN_DIR}/../lib64 ${CUDAToolkit_LIBRARY_DIR})

add_library(slip SHARED)
set_target_properties(slip PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(slip INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(slip PRIVATE slip_objects)
target_link_options(slip PRIVATE "LINKER:-z,defs,-z,nodelete")

set(SLIP_RADIX_TARGETS ${nvcc_targets} CACHE STRING "What nvcc builds the radix sort for")
set(radix ${PROJECT_BINARY_DIR}/libslip_radix.so)
add_custom_command(OUTPUT ${radix}
  COMMAND ${nvcc_command} ${SLIP_RADIX_TARGETS} -O2 -MD -MF radix.d
    -shared -cudart=static -L${CUDAToolkit_LIBRARY_DIR} --compress-mode=size
    -Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra -Xlinker=-s,--enable-new-dtags,--exclude-libs,ALL
    -I${CMAKE_CURRENT_SOURCE_DIR}/include -o ${radix}
    ${CMAKE_CURRENT_SOURCE_DIR}/cuda/radix/radix_sort.cu
  DEPENDS cuda/radix/radix_sort.cu
  DEPFILE radix.d
  VERBATIM)
add_custom_target(slip_radix ALL DEPENDS ${radix})

foreach(name IN ITEMS saxpy histogram nearest)
  add_executable(example_${name} examples/${name}.c)
  target_link_libraries(example_${name} PRIVATE slip CUDA::cudart_static)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} BUILD_RPATH_USE_ORIGIN ON)
endforeach()
