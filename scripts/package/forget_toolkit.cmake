# Run by CPack. On another machine the builder's toolkit directory is absent, or someone else's.
set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
foreach(library IN ITEMS libslip.so libslipstream.so)
  file(RPATH_CHANGE FILE ${prefix}/${CPACK_SLIPSTREAM_LIBDIR}/${library}
    OLD_RPATH ${CPACK_SLIPSTREAM_BUILT_PATH} NEW_RPATH ${CPACK_SLIPSTREAM_PORTABLE_PATH})
endforeach()
