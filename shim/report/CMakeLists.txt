# The preload may need only libc, so json-c is linked in.
find_library(JSON_C_ARCHIVE libjson-c.a REQUIRED)
find_path(JSON_C_INCLUDE_DIR json-c/json.h REQUIRED)

add_library(report_format STATIC format/json.c format/summary.c format/text.c format/words.c)
target_include_directories(report_format PUBLIC ..)
target_include_directories(report_format SYSTEM PUBLIC ${JSON_C_INCLUDE_DIR})
target_link_libraries(report_format PUBLIC ${JSON_C_ARCHIVE})
target_link_options(report_format INTERFACE "LINKER:--exclude-libs,libjson-c.a")

add_library(report_reader STATIC merge/read.c merge/read_json.c merge/read_text.c)
target_include_directories(report_reader PRIVATE ${PROJECT_SOURCE_DIR}/policy/src)
target_link_libraries(report_reader PUBLIC report_format policy)

add_executable(slipstream-report merge/main.c merge/merge.c)
target_include_directories(slipstream-report PRIVATE . ${PROJECT_SOURCE_DIR}/policy/src)
target_link_libraries(slipstream-report PRIVATE report_reader)
set_target_properties(slipstream-report PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(slipstream-inspect
  inspect/input_file.c inspect/listing.c inspect/main.c inspect/summary_text.c)
target_include_directories(slipstream-inspect PRIVATE ${PROJECT_SOURCE_DIR}/policy/src)
target_link_libraries(slipstream-inspect PRIVATE kernel_analysis policy ${CMAKE_DL_LIBS})
set_target_properties(slipstream-inspect PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(SLIPSTREAM_TESTS)
  add_executable(app_reported tests/reported.c)
  target_include_directories(app_reported PRIVATE ${PROJECT_SOURCE_DIR}/tests/apps)
  target_include_directories(app_reported SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(app_reported PRIVATE app_harness counted_clock slip)
  set_target_properties(app_reported PROPERTIES
    OUTPUT_NAME reported RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/apps
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/../..")
endif()
