# Programs and libraries that test symbol lookup and the inspection of loaded objects.
add_custom_target(loader_programs)
add_dependencies(driver_programs loader_programs)

# Builds libNAME.so from SOURCE. Any further arguments are preprocessor definitions.
function(add_plugin name source)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  add_dependencies(loader_programs ${name})
endfunction()

function(add_blas_plugin name soname exported_name)
  add_plugin(${name} blas_threads.c EXPORTED_NAME=${exported_name})
  target_link_options(${name} PRIVATE LINKER:-soname,${soname} ${ARGN})
  target_link_libraries(${name} PRIVATE Threads::Threads)
endfunction()

add_blas_plugin(blas_standard libopenblas.so.0 openblas_get_config)
add_blas_plugin(blas_generic libblas.so.3 openblas_get_config LINKER:--hash-style=sysv)
add_blas_plugin(blas_wheel libscipy_openblas64_-56d6093b.so scipy_openblas_get_config64_)
add_blas_plugin(blas_other_vendor libblas.so.3 other_get_config)
add_blas_plugin(blas_linked_statically libopenblas_solver.so openblas_get_config)
add_blas_plugin(blas_same_name libucs.so.0 other_get_config)

foreach(name IN ITEMS autotuner patcher plugins ucx)
  add_scenario_program(${name})
  add_dependencies(loader_programs app_${name})
endforeach()

foreach(name IN ITEMS after_large_code conditional_write cycle_counter go_note harmless_system_calls
    inline_write large_code legacy_system_call no_unwind_information ordered_cycle_counter
    performance_counter similar_bytes similar_data write_in_loop)
  add_plugin(${name} code_samples.S SAMPLE=${name})
  target_link_options(${name} PRIVATE LINKER:--eh-frame-hdr)
endforeach()
target_link_options(similar_data PRIVATE LINKER:-z,noseparate-code)

add_plugin(other_library other_library.c)
add_plugin(imports_other_library importer.c IMPORTED_NAME=cuOfOtherLibrary)
add_plugin(imports_absent_function importer.c IMPORTED_NAME=cuOfNoLibrary IS_WEAK)
add_plugin(imports_without_dependency importer.c IMPORTED_NAME=cuFutureMapToHost)
add_plugin(imports_weakly importer.c IMPORTED_NAME=cuFutureMapToHost IS_WEAK)
target_link_libraries(imports_other_library PRIVATE sim)
target_link_libraries(imports_absent_function PRIVATE sim)
target_link_options(imports_other_library PRIVATE LINKER:--no-as-needed)

# Builds ../future.c as future_NAME, with the given lists of options.
function(add_future_variant name compile_options link_options)
  add_executable(future_${name} ../future.c)
  set_target_properties(future_${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(future_${name} PRIVATE ${compile_options})
  target_link_options(future_${name} PRIVATE ${link_options})
  target_link_libraries(future_${name} PRIVATE app_harness)
  add_dependencies(loader_programs future_${name})
endfunction()

add_future_variant(non_pie -fno-pie -no-pie)
add_future_variant(no_plt "-fno-pie;-fno-plt" "-no-pie;LINKER:-z,now")
add_future_variant(sysv_hash -fpie "-pie;LINKER:--hash-style=sysv")
