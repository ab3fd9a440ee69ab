find_package(Threads REQUIRED)

add_library(sim SHARED
  capture.c console.c context.c copy.c couriers.c device.c entry.c errors.c event.c function.c
  graph.c handle.c host.c launch.c managed.c memory.c memory_pool.c memset.c module.c peer.c pointer.c
  queue.c resolver.c settings.c sharing.c stream.c system.c texture.c virtual_memory.c work.c)
set_target_properties(sim PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_include_directories(sim SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(sim PRIVATE Threads::Threads)
# As in the real driver, the resolver must answer with its own addresses, whatever is preloaded.
# It cannot be unloaded, because its threads never end.
target_link_options(sim PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
