# A component of its own, so that `make stage` can leave it out.
configure_file(settings.cmake.in settings.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/settings.cmake COMPONENT runtime)
install(SCRIPT carry.cmake COMPONENT runtime)

# Unlike DT_RUNPATH, DT_RPATH beats the LD_LIBRARY_PATH that a cluster's modules set.
target_link_options(dayu-analyze PRIVATE LINKER:--disable-new-dtags)
target_link_options(dayu-join PRIVATE LINKER:--disable-new-dtags)
