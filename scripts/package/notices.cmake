# The notices of the outside code that is linked in, taken from the very copies that were used.
set(notices_dir ${CMAKE_INSTALL_DOCDIR}/notices)

# Installs the comment that opens a header of the toolkit, if the toolkit has that header.
function(install_notice name header)
  find_file(path ${header} PATHS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl
    NO_DEFAULT_PATH NO_CACHE)
  if(NOT path)
    return()
  endif()
  file(READ ${path} text LIMIT 8192)
  string(REGEX MATCH "^(//[^\n]*\n)+|^/\\*([^*]|\\*+[^*/])*\\*+/" notice "${text}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}.txt "${notice}\n")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.txt DESTINATION ${notices_dir})
endfunction()

# Installs a whole licence, from the first of the given patterns that names a file.
function(install_licence name)
  file(GLOB found ${ARGN})
  list(POP_FRONT found first)
  set(SLIPSTREAM_LICENCE_${name} ${first} CACHE FILEPATH "The text of this licence")
  if(SLIPSTREAM_LICENCE_${name})
    file(REAL_PATH ${SLIPSTREAM_LICENCE_${name}} path)
    install(FILES ${path} DESTINATION ${notices_dir} RENAME ${name}-licence.txt)
  else()
    install(CODE "message(WARNING \"The text of the ${name} licence was not found. \"
      \"Before you pass this on, name it with -DSLIPSTREAM_LICENCE_${name}=FILE.\")")
  endif()
endfunction()

install(FILES notices.md DESTINATION ${notices_dir} RENAME README.md)
install_notice(CUB cub/device/device_radix_sort.cuh)
install_notice(Thrust thrust/version.h)
install_notice(libcu++ cuda/std/version)
install_notice(NVTX nvtx3/nvToolsExt.h)
install_notice(CUDA-runtime cuda_runtime_api.h)
install_licence(Apache /usr/share/common-licenses/Apache-2.0)
install_licence(JSON-C /usr/share/doc/libjson-c-dev/copyright)
# Newer CCCL headers have only an SPDX identifier, and the terms are in this file.
install_licence(CCCL ${CUDAToolkit_BIN_DIR}/../cccl/LICENSE
  ${CUDAToolkit_BIN_DIR}/../dist-info/nvidia_cuda_cccl-*/licenses/L*
  /usr/share/doc/*cccl-13-*/copyright)
install_licence(LZ4 /usr/share/doc/liblz4-dev/copyright)
install_licence(Zstandard /usr/share/doc/libzstd-dev/copyright)
install_licence(CUDA ${CUDAToolkit_BIN_DIR}/../EULA.txt
  ${CUDAToolkit_BIN_DIR}/../dist-info/nvidia_cuda_runtime-*/licenses/L*
  /usr/share/doc/cuda-cudart-13-*/copyright)
