# The GPU programs find their driver through LD_LIBRARY_PATH alone.
set(CMAKE_SKIP_BUILD_RPATH ON)

add_library(oracle_core STATIC instrument.c prediction.c ptx_image.c)
target_include_directories(oracle_core PUBLIC ../apps)
target_link_libraries(oracle_core PUBLIC app_checks kernel_analysis ${CMAKE_DL_LIBS})

add_library(oracle_tracer STATIC tracer.c)
target_include_directories(oracle_tracer SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(oracle_tracer PUBLIC oracle_core sim)

add_library(oracle_generated OBJECT generated_module.c host_thread.c launch.c)
target_link_libraries(oracle_generated PUBLIC oracle_core)

add_executable(check_on_host check_on_host.c)
target_link_libraries(check_on_host PRIVATE oracle_generated)
add_executable(check_on_gpu check_on_gpu.c)
target_link_libraries(check_on_gpu PRIVATE oracle_generated oracle_tracer)
# The generated host code calls host_thread.c.
set_target_properties(check_on_host check_on_gpu PROPERTIES ENABLE_EXPORTS ON)

add_executable(print_instrumented print_instrumented.c)
target_link_libraries(print_instrumented PRIVATE oracle_core)
add_library(oracle_preload MODULE preload.c)
target_link_libraries(oracle_preload PRIVATE oracle_tracer)

add_custom_target(oracle)
add_dependencies(oracle check_on_gpu check_on_host oracle_preload print_instrumented
  slipstream-inspect)
