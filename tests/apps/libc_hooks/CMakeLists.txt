# Programs that test the hooks on libc.
foreach(name IN ITEMS file_changes libc_threads mapped_files sandbox stop_sources)
  add_scenario_program(${name})
endforeach()

# A sanitizer calls libc functions before instrumented code can run.
if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
  foreach(name IN ITEMS interpose/effects interpose/mapped_files loader/program_code
      interpose/seccomp interpose/stop_signals)
    set_property(SOURCE ${PROJECT_SOURCE_DIR}/shim/${name}.c
      TARGET_DIRECTORY slipstream APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all -fno-lto)
  endforeach()
endif()
