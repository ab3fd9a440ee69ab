enable_language(CXX)
find_package(Threads REQUIRED)

# One architecture, with its PTX for later GPUs, since these files are slow to compile.
list(GET real_architectures -1 newest_architecture)
set(SLIP_TEST_ARCHITECTURE sm_${newest_architecture}
  CACHE STRING "What nvcc builds Thrust's side of the tests for")
function(add_cuda_library name)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${nvcc_command} -arch=${SLIP_TEST_ARCHITECTURE} -O3 -MD -MF ${name}.d
      --compress-mode=size -Xcompiler=-Wall,-Wextra
      -I${PROJECT_SOURCE_DIR}/lib/include -c -o ${name}.o ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu
    DEPENDS ${name}.cu
    DEPFILE ${name}.d
    VERBATIM)
  add_library(${name} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} INTERFACE CUDA::cudart_static stdc++ m)
endfunction()

function(add_lib_program name)
  add_executable(lib_${name} ${name}.c)
  set_target_properties(lib_${name} PROPERTIES OUTPUT_NAME ${name} BUILD_RPATH_USE_ORIGIN ON)
  target_link_libraries(lib_${name} PRIVATE lib_cases ${ARGN})
endfunction()

add_library(lib_cases STATIC cases.c expect.c)
target_link_libraries(lib_cases PUBLIC slip Threads::Threads)

add_library(thrust_host STATIC thrust_host.cpp)
target_compile_features(thrust_host PRIVATE cxx_std_23)
set_target_properties(thrust_host PROPERTIES CXX_SCAN_FOR_MODULES OFF)
target_compile_options(thrust_host PRIVATE -O1 -fwrapv -Wall -Wextra)
target_compile_definitions(thrust_host PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE cccl)
target_include_directories(thrust_host SYSTEM PRIVATE ${cccl} ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(thrust_host PRIVATE slip)
add_cuda_library(thrust_device)

add_library(mock_driver SHARED mock_driver.c)
set_target_properties(mock_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock)
target_include_directories(mock_driver PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/include)
target_include_directories(mock_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

add_library(lib_inputs STATIC inputs.c large.c)
target_link_libraries(lib_inputs PUBLIC lib_cases thrust_device)

add_lib_program(agree lib_inputs thrust_host)
add_lib_program(bounds lib_inputs)
add_lib_program(huge lib_inputs)
add_lib_program(plumbing mock_driver)
add_lib_program(usage CUDA::cudart_static m)
add_lib_program(host_backend)
add_lib_program(streams CUDA::cudart_static)

if(SLIPSTREAM_BENCH)
  add_cuda_library(cub_device)
  add_lib_program(first_call CUDA::cudart_static)
  add_lib_program(bench lib_inputs cub_device)
  # Shows which of Thrust's algorithms allocate.
  target_link_options(lib_bench PRIVATE LINKER:--wrap=cudaMalloc)

  find_package(OpenMP REQUIRED COMPONENTS CXX)
  add_executable(lib_host_bench host_bench.cpp)
  set_target_properties(lib_host_bench PROPERTIES
    OUTPUT_NAME host_bench BUILD_RPATH_USE_ORIGIN ON CXX_SCAN_FOR_MODULES OFF)
  target_compile_features(lib_host_bench PRIVATE cxx_std_23)
  # The instruction set that the library's own kernels use.
  target_compile_options(lib_host_bench PRIVATE -O3 -Wall -Wextra
    $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mavx2>)
  target_compile_definitions(lib_host_bench PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
  target_include_directories(lib_host_bench SYSTEM PRIVATE ${cccl} ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(lib_host_bench PRIVATE slip OpenMP::OpenMP_CXX)
endif()
