file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(kernel_analysis STATIC ${sources})
target_include_directories(kernel_analysis PUBLIC ${PROJECT_SOURCE_DIR}/shim)
target_link_libraries(kernel_analysis PUBLIC kernel_image)

if(SLIPSTREAM_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/analysis ${PROJECT_BINARY_DIR}/tests/analysis)
endif()
