# The preload may need only libc, so the decompressors are linked in.
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
find_library(LZ4_ARCHIVE liblz4.a REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_path(LZ4_INCLUDE_DIR lz4.h REQUIRED)

add_library(kernel_image STATIC
  call_graph.c container.c cubin.c embedded.c host_object.c image.c name_table.c ptx.c
  ptx_cache.c ptx_module.c sass.c)
target_include_directories(kernel_image SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR} ${LZ4_INCLUDE_DIR})
target_link_libraries(kernel_image PUBLIC ${ZSTD_ARCHIVE} ${LZ4_ARCHIVE})
target_link_options(kernel_image INTERFACE "LINKER:--exclude-libs,libzstd.a:liblz4.a")

if(SLIPSTREAM_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/image ${PROJECT_BINARY_DIR}/tests/image)
endif()
