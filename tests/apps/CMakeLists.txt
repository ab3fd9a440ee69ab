# The programs find their driver through LD_LIBRARY_PATH alone: the stand-in, or the real one.
set(CMAKE_SKIP_BUILD_RPATH ON)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

set(nvcc ${nvcc_command} ${nvcc_targets})
set(device_headers kernels/kernels.h kernels/portable.h kernels/portable_device.h)

# Builds a fatbin that also has the PTX of each machine code, but with the witnesses left out of it.
function(add_fatbin_with_ptx fatbin source)
  set(commands "")
  set(images "")
  foreach(architecture IN LISTS real_architectures)
    set(stem ${fatbin}.${architecture})
    set(compile COMMAND ${nvcc_command} -x cu -arch=sm_${architecture} ${source})
    list(APPEND commands ${compile} -cubin -o ${stem}.cubin
      ${compile} -ptx -DWITHOUT_WITNESS -o ${stem}.ptx)
    list(APPEND images --image3=kind=elf,sm=${architecture},file=${stem}.cubin
      --image3=kind=ptx,sm=${architecture},file=${stem}.ptx)
  endforeach()
  add_custom_command(OUTPUT ${fatbin}
    ${commands}
    COMMAND ${CUDAToolkit_BIN_DIR}/fatbinary -64 --create=${fatbin} ${images}
    DEPENDS ${source} ${device_headers}
    VERBATIM)
endfunction()

# Each file of kernels is compiled to two fatbins, and as host C that embeds them.
add_library(app_kernels STATIC)
foreach(name IN ITEMS accesses basic heat managed nesting printing same_symbol stirring)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/kernels/${name}.c)
  set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/${name}.fatbin)
  set(ptx_fatbin ${CMAKE_CURRENT_BINARY_DIR}/${name}_with_ptx.fatbin)
  add_custom_command(OUTPUT ${fatbin}
    COMMAND ${nvcc} -x cu -fatbin -o ${fatbin} ${source}
    DEPENDS ${source} ${device_headers}
    VERBATIM)
  add_fatbin_with_ptx(${ptx_fatbin} ${source})
  target_sources(app_kernels PRIVATE ${source} ${fatbin} ${ptx_fatbin})
  set_source_files_properties(${source} PROPERTIES
    OBJECT_DEPENDS "${fatbin};${ptx_fatbin}"
    COMPILE_DEFINITIONS "IMAGE=${name}_image;FATBIN=\"${fatbin}\";PTX_FATBIN=\"${ptx_fatbin}\"")
endforeach()

add_library(app_checks STATIC harness/check.c)
add_library(app_gpu STATIC harness/gpu.c)
target_link_libraries(app_gpu PUBLIC app_checks app_kernels sim)
add_library(app_harness STATIC
  harness/kit.c harness/model.c harness/resident.c harness/scenario.c harness/witness.c)
find_package(Threads REQUIRED)
target_link_libraries(app_harness PUBLIC app_gpu Threads::Threads ${CMAKE_DL_LIBS})

# Everything that the suites run on the stand-in.
add_custom_target(driver_programs)
add_dependencies(driver_programs app_bystander app_random app_reported app_roads demo
  demo_per_thread interposer)

# Builds NAME.c, a program of scenarios, as the target app_NAME.
function(add_scenario_program name)
  add_executable(app_${name} ${name}.c)
  target_link_libraries(app_${name} PRIVATE app_harness)
  add_dependencies(driver_programs app_${name})
  set_target_properties(app_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/apps)
endfunction()

add_subdirectory(libc_hooks)
add_subdirectory(loader)
foreach(name IN ITEMS allocators batch branches capture company contexts copy_forms driver ends
    faults future indirect interleaving kernel_code large_copies launch_attributes load mappings order outside
    overlap pool prefetch printing progress queries read_ahead redirect sharing short_waits small_copies
    startup summaries suspension threads visible vouched workout)
  add_scenario_program(${name})
endforeach()
find_package(OpenMP REQUIRED COMPONENTS C)
target_link_libraries(app_company PRIVATE OpenMP::OpenMP_C)
# Keeps the compiler from turning one stdio call into another.
target_compile_options(app_outside PRIVATE -fno-builtin)
target_link_libraries(app_redirect PRIVATE slip)
set_target_properties(app_redirect PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../..)
add_library(counted_clock SHARED counted_clock.c)
target_link_libraries(app_threads PRIVATE counted_clock)
set_target_properties(app_threads PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

foreach(name IN ITEMS demo demo_per_thread)
  add_executable(${name} demo.c)
  target_link_libraries(${name} PRIVATE app_gpu)
endforeach()
target_compile_definitions(demo_per_thread PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)

add_subdirectory(../random ../random)

# A sanitizer calls dlsym and other libc functions before instrumented code can run.
if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
  set_property(SOURCE ../../shim/interpose/lookup.c ../../shim/interpose/libc_hooks.c
    ../../shim/interpose/loads.c ../../shim/loader/objects.c ../../shim/base/symbols.c
    ../../shim/interpose/entries.c ../../shim/loader/pending_loads.c ../../shim/base/hazards.c
    TARGET_DIRECTORY slipstream APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all -fno-lto)
  set_property(SOURCE counted_clock.c APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()

# These do not link to the driver.
foreach(name IN ITEMS bystander roads)
  add_executable(app_${name} ${name}.c)
  target_link_libraries(app_${name} PRIVATE app_checks app_kernels ${CMAKE_DL_LIBS})
  set_target_properties(app_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
add_library(interposer SHARED interposer.c)
target_link_libraries(interposer PRIVATE ${CMAKE_DL_LIBS})

# Any further arguments are options for nvcc.
function(add_runtime_program name source)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/runtime/${source})
  add_custom_command(OUTPUT ${name}
    COMMAND ${nvcc} -cudart=static -L${CUDAToolkit_LIBRARY_DIR} ${ARGN} -o ${name} ${source}
      ${CMAKE_CURRENT_SOURCE_DIR}/harness/check.c
    DEPENDS ${source} runtime/runtime.cuh harness/check.c harness/check.h ${device_headers}
    VERBATIM)
  add_custom_target(app_${name} ALL DEPENDS ${name})
endfunction()

add_runtime_program(runtime_everyday everyday.cu)
add_runtime_program(runtime_per_thread everyday.cu --default-stream=per-thread)
add_runtime_program(runtime_managed managed.cu)
add_runtime_program(runtime_overlapping overlapping.cu)
add_runtime_program(runtime_nested overlapping.cu -rdc=true)
add_runtime_program(runtime_printing printing.cu)
add_runtime_program(runtime_asserting asserting.cu)
add_runtime_program(runtime_tensor_map tensor_map.cu)
