cmake_minimum_required(VERSION 4.4)
file(STRINGS scripts/lib/VERSION version)
set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/lib/VERSION)
project(slipstream VERSION ${version} LANGUAGES C ASM
  DESCRIPTION "make an unmodified CUDA program run faster, with the same results")

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "C23 requires GCC 13 or later, but ${CMAKE_C_COMPILER} is version "
    "${CMAKE_C_COMPILER_VERSION}. Set CC to a newer compiler, and use a new build directory.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(SLIPSTREAM_TESTS "Build the test programs and the stand-in driver" ON)
option(SLIPSTREAM_BENCH "Build the benchmark programs (slow to compile)" OFF)

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-D_GNU_SOURCE>")
# Some toolchains default to DT_RPATH, which takes precedence over LD_LIBRARY_PATH.
add_link_options(LINKER:--enable-new-dtags)

# FindCUDAToolkit searches the system's library directories before nvcc's own, and would link
# another toolkit's runtime from /usr/local/lib. librt is the only system library that it needs.
find_library(CUDAToolkit_rt_LIBRARY rt)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
find_package(CUDAToolkit 13.0 REQUIRED)
unset(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH)

# C++20 is the newest standard that nvcc 13.0 supports.
set(CMAKE_CUDA_STANDARD 20)
# nvcc with the project's standard and warning options, for custom commands.
set(nvcc_command ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++${CMAKE_CUDA_STANDARD})
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  list(APPEND nvcc_command -Werror=all-warnings)
endif()

# Device code is machine code for Hopper, and PTX that the driver compiles for every other GPU.
# A driver older than the toolkit rejects that PTX, so this machine's GPUs get machine code too.
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  OUTPUT_VARIABLE compute_capabilities ERROR_QUIET TIMEOUT 30)
execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE gpu_codes)
string(REGEX MATCHALL "[0-9]+" supported_architectures "${gpu_codes}")
string(REPLACE "." "" compute_capabilities "${compute_capabilities}")
set(real_architectures "")
foreach(architecture IN LISTS supported_architectures)
  if(architecture EQUAL 90 OR compute_capabilities MATCHES "(^|\n)${architecture}\n")
    list(APPEND real_architectures ${architecture})
  endif()
endforeach()
list(SORT real_architectures COMPARE NATURAL)
list(TRANSFORM real_architectures REPLACE "^.+$" "-gencode=arch=compute_\\0,code=sm_\\0"
  OUTPUT_VARIABLE nvcc_targets)
list(APPEND nvcc_targets -gencode=arch=compute_75,code=compute_75)

add_subdirectory(policy)
add_subdirectory(lib)
add_subdirectory(shim)
add_subdirectory(scripts/ab)
add_subdirectory(scripts/probe)
add_subdirectory(scripts/package)
if(SLIPSTREAM_TESTS)
  add_subdirectory(tests/sim)
  add_subdirectory(tests/apps)
  add_subdirectory(tests/lib)
  add_subdirectory(tests/neighbours)
  add_subdirectory(tests/oracle)
endif()
add_subdirectory(tests/bench)
