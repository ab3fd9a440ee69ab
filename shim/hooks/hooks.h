/* The hooks that entries.def names. Each takes the driver's arguments, up to the last that it
 * needs, and translates them for the submit layer, which passes all of them on. */
#ifndef SLIPSTREAM_HOOKS_H
#define SLIPSTREAM_HOOKS_H

#include <cuda.h>

/* attributes.c */
CUresult on_function_attribute(CUfunction function, CUfunction_attribute attribute, int value);
CUresult on_kernel_attribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                             CUdevice device);
CUresult on_cache_preference(CUfunction kernel, CUfunc_cache preference);
CUresult on_shared_memory_preference(CUfunction kernel, CUsharedconfig preference);
CUresult on_context_cache_preference(CUfunc_cache preference);
CUresult on_context_shared_memory_preference(CUsharedconfig preference);
CUresult on_context_limit(CUlimit limit, size_t value);

/* classes.c */
CUresult on_drains(void);
CUresult on_shares(void);
CUresult on_peer_access(void);
CUresult on_device_work(void);
CUresult on_host_work(void);
CUresult on_opaque_work(void);
CUresult on_graph_launch(void);

/* contexts.c */
CUresult on_init(void);
CUresult on_context_flags(unsigned flags);
CUresult on_primary_flags(CUdevice, unsigned flags);
CUresult on_context_destroy(CUcontext context);
CUresult on_primary_reset(CUdevice device);
CUresult on_primary_release(CUdevice device);

/* copies.c */
CUresult on_copy(CUdeviceptr to, CUdeviceptr from, size_t size);
CUresult on_upload(CUdeviceptr to, const void *from, size_t size);
CUresult on_download(void *to, CUdeviceptr from, size_t size);
CUresult on_array_upload(CUarray, size_t, const void *from, size_t size);
CUresult on_array_download(void *to, CUarray, size_t, size_t size);
CUresult on_peer_copy(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size);
CUresult on_copy_3d(const CUDA_MEMCPY3D *box);
CUresult on_peer_copy_3d(const CUDA_MEMCPY3D_PEER *peer_box);
CUresult on_copy_2d(const CUDA_MEMCPY2D *plane);
CUresult on_memset_8(CUdeviceptr to, unsigned char value, size_t count);
CUresult on_memset_16(CUdeviceptr to, unsigned short value, size_t count);
CUresult on_memset_32(CUdeviceptr to, unsigned value, size_t count);
CUresult on_memset_2d_8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                        size_t height);
CUresult on_memset_2d_16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
                         size_t height);
CUresult on_memset_2d_32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height);

/* launches.c */
CUresult on_launch(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   CUstream stream, void **parameters, void **extra);
CUresult on_cooperative_launch(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               unsigned shared_bytes, CUstream stream, void **parameters);
CUresult on_configured_launch(const CUlaunchConfig *config, CUfunction kernel, void **parameters,
                              void **extra);

/* managed.c */
CUresult on_alloc_managed(CUdeviceptr *address, size_t size, unsigned flags);
CUresult on_advise(CUdeviceptr address);
CUresult on_prefetch(CUdeviceptr address);
CUresult on_managed_batch(const CUdeviceptr *addresses, const size_t *, size_t count);
CUresult on_attach(CUstream, CUdeviceptr address);
CUresult on_range_attribute(void *value, size_t, CUmem_range_attribute attribute,
                            CUdeviceptr address);
CUresult on_range_attributes(void **values, size_t *, CUmem_range_attribute *attributes,
                             size_t count, CUdeviceptr address);

/* mappings.c */
CUresult on_pool_query(CUmemoryPool *pool, const CUmemLocation *location, CUmemAllocationType type);
CUresult on_pool_create(CUmemoryPool *pool, const CUmemPoolProps *properties);
CUresult on_alloc_async(CUdeviceptr *address, size_t size);
CUresult on_alloc_from_pool(CUdeviceptr *address, size_t size, CUmemoryPool pool);
CUresult on_handle_import(void);
CUresult on_map(CUdeviceptr address, size_t size, size_t, CUmemGenericAllocationHandle handle);
CUresult on_set_access(CUdeviceptr address, size_t size, const CUmemAccessDesc *descriptors,
                       size_t count);
CUresult on_unmap(CUdeviceptr address, size_t size);
CUresult on_export(void *, CUdeviceptr address);
CUresult on_range_export(void *, CUdeviceptr address, size_t size);
CUresult on_pointer_set_attribute(const void *, CUpointer_attribute, CUdeviceptr address);
CUresult on_import(CUdeviceptr *address);
CUresult on_import_close(CUdeviceptr address);

/* memory.c */
CUresult on_alloc(CUdeviceptr *address, size_t size);
CUresult on_alloc_pinned(void **address, size_t size);
CUresult on_alloc_pinned_with_flags(void **address, size_t size, unsigned flags);
CUresult on_alloc_pitched(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                          unsigned element_size);
CUresult on_register(void *address, size_t size);
CUresult on_free(CUdeviceptr address);
CUresult on_free_async(CUdeviceptr address);
CUresult on_free_pinned(void *address);
CUresult on_unregister(void *address);
CUresult on_pool_attribute(CUmemoryPool, CUmemPool_attribute attribute);
CUresult on_pool_attribute_query(void);
CUresult on_pool_selection(void);

/* modules.c */
CUresult on_module_load(CUmodule *module, const void *data);
CUresult on_module_load_file(CUmodule *module, const char *path);
CUresult on_library_load(CUlibrary *library, const void *data, CUjit_option *, void **, unsigned,
                         CUlibraryOption *options, void **values, unsigned count);
CUresult on_library_load_file(CUlibrary *library, const char *path);
CUresult on_code_unload(const void *handle);
CUresult on_library_kernel(CUkernel *kernel, CUlibrary library);
CUresult on_library_kernels(CUkernel *kernels, unsigned capacity, CUlibrary library);
CUresult on_library_module(CUmodule *module, CUlibrary library);
CUresult on_kernel_function(CUfunction *function, CUkernel kernel);

/* pointers.c */
CUresult on_memory_info(size_t *free_bytes);
CUresult on_pointer_attributes(unsigned count, const CUpointer_attribute *attributes, void **values,
                               CUdeviceptr address);
CUresult on_pointer_attribute(void *value, CUpointer_attribute attribute, CUdeviceptr address);
CUresult on_address_range(CUdeviceptr *, size_t *size, CUdeviceptr address);
CUresult on_pinned_query(void *, void *address);
CUresult on_variable(CUdeviceptr *address);
CUresult on_managed_variable(void);
CUresult on_texture_create(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view);
CUresult on_texture_destroy(CUtexObject texture);
CUresult on_texture_query(void *, CUtexObject texture);
CUresult on_tensor_map_address(CUtensorMap *, void *address);
CUresult on_tensor_map(CUtensorMap *map, CUtensorMapDataType, cuuint32_t, void *address);

/* streams.c */
CUresult on_stream_wait(void);
CUresult on_stream_query(void);
CUresult on_context_wait(void);
CUresult on_named_context_wait(CUcontext context);
CUresult on_event_wait(CUevent event);
CUresult on_stream_create(CUstream *stream, unsigned flags);
CUresult on_stream_destroy(CUstream stream);
CUresult on_stream_attributes(void);
CUresult on_event_create(CUevent *event, unsigned flags);
CUresult on_event_destroy(CUevent event);
CUresult on_event_record(CUevent event);
CUresult on_stream_wait_event(CUstream, CUevent event);
CUresult on_capture_begin(void);
CUresult on_capture_end(void);

#endif
