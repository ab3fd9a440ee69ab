add_custom_target(image_tests ALL)

foreach(name IN ITEMS query fuzz)
  add_executable(image_${name} ${name}.c guarded_file.c)
  target_include_directories(image_${name} PRIVATE ${PROJECT_SOURCE_DIR}/shim/kernel)
  target_link_libraries(image_${name} PRIVATE kernel_image ${CMAKE_DL_LIBS})
  set_target_properties(image_${name} PROPERTIES OUTPUT_NAME ${name})
  add_dependencies(image_tests image_${name})
endforeach()

target_link_libraries(image_fuzz PRIVATE kernel_analysis)

# One kernel is recursive.
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE}
  -Xptxas=--suppress-stack-size-warning -Xnvlink=--suppress-stack-size-warning)

# add_image(OUTPUT INPUTS NVCC_OPTION...). An input is a source file or an earlier output.
function(add_image output inputs)
  set(paths)
  foreach(input IN LISTS inputs)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${input})
      list(APPEND paths ${CMAKE_CURRENT_SOURCE_DIR}/${input})
    else()
      list(APPEND paths ${CMAKE_CURRENT_BINARY_DIR}/${input})
    endif()
  endforeach()
  add_custom_command(OUTPUT ${output}
    COMMAND ${nvcc} ${ARGN} -o ${output} ${paths}
    DEPENDS ${paths}
    VERBATIM)
  target_sources(image_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
endfunction()

# Most images start from PTX, which skips the slow C++ front end.
add_image(kernels.ptx kernels.cu -ptx -arch=compute_75)
foreach(version IN ITEMS 75 80 86 87 88 89 90 100 103 110 120 121)
  add_image(kernels_${version}.cubin kernels.ptx -cubin -arch=sm_${version})
endforeach()
add_image(debug.ptx kernels.cu -ptx -G -arch=compute_75)
foreach(version IN ITEMS 75 90 120)
  add_image(debug_${version}.cubin debug.ptx -cubin -G -arch=sm_${version})
endforeach()
foreach(version IN ITEMS 90 100 120)
  add_image(tensor_${version}.cubin tensor.ptx -cubin -arch=sm_${version})
endforeach()
add_image(syntax.cubin syntax.ptx -cubin -arch=sm_90a)

set(cubin_and_ptx -fatbin -gencode=arch=compute_75,code=[sm_90,compute_75])
add_image(uncompressed.fatbin kernels.ptx ${cubin_and_ptx} --compress-mode=none)
add_image(lz4.fatbin kernels.ptx ${cubin_and_ptx} -Xfatbin=-compress-all --compress-mode=speed)
add_image(zstd.fatbin kernels.ptx ${cubin_and_ptx} -Xfatbin=-compress-all --compress-mode=size)

add_image(variants.fatbin variants.cu -fatbin -gencode=arch=compute_75,code=compute_75
  -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_86,code=sm_86
  -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_90a,code=sm_90a
  -gencode=arch=compute_100f,code=sm_100f -gencode=arch=compute_100a,code=sm_100a)
add_image(ptx_variants.fatbin variants.cu -fatbin -gencode=arch=compute_90,code=compute_90
  -gencode=arch=compute_90a,code=[sm_90a,compute_90a] -gencode=arch=compute_100,code=compute_100
  -gencode=arch=compute_100a,code=sm_100a)
add_image(lto.fatbin variants.cu -fatbin -gencode=arch=compute_90,code=[compute_90,lto_90])
add_image(caller.ptx caller.cu -ptx -rdc=true -arch=compute_75)
add_image(caller.cubin caller.ptx -cubin -rdc=true -arch=sm_90)

set(library -shared -Xcompiler=-fPIC -cudart=static -L${CUDAToolkit_LIBRARY_DIR})
add_image(libkernels.so kernels.cu ${library} -arch=sm_75)
add_image(liblinked.so "kernels.cu;caller.cu" ${library} -rdc=true -arch=sm_80)
add_image(libconflict.so conflict.cu ${library} -arch=compute_75)
