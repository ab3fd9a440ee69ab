add_custom_target(analysis_tests ALL)

add_executable(analysis_query query.c)
add_executable(analysis_differential differential.c generator.c machine.c)
foreach(name IN ITEMS query differential)
  target_link_libraries(analysis_${name} PRIVATE kernel_analysis)
  set_target_properties(analysis_${name} PROPERTIES OUTPUT_NAME ${name})
  add_dependencies(analysis_tests analysis_${name})
endforeach()

# add_ptx(OUTPUT SOURCE NVCC_OPTION...)
function(add_ptx output source)
  add_custom_command(OUTPUT ${output}
    COMMAND ${nvcc_command} -ptx ${ARGN} -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    DEPENDS ${source}
    VERBATIM)
  target_sources(analysis_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
endfunction()

# nvcc has another optimizer for compute_100 and later.
add_ptx(kernels_75.ptx kernels.cu -arch=compute_75 -lineinfo)
add_ptx(kernels_100.ptx kernels.cu -arch=compute_100)
add_ptx(kernels_debug.ptx kernels.cu -arch=compute_75 -G)
add_ptx(thrust.ptx thrust.cu -arch=compute_75)
