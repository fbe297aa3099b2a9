file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(dayu-posix MODULE ${sources})
target_link_libraries(dayu-posix PRIVATE dayu Threads::Threads ${CMAKE_DL_LIBS})

# The wrappers define the very functions that these macros would rename or inline, and pass on the
# null pointers that glibc's declarations rule out. Their calls to each other stay inside.
target_compile_options(dayu-posix PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS
                       -fno-delete-null-pointer-checks $<$<C_COMPILER_ID:GNU>:-Wno-attribute-alias>)
target_link_options(dayu-posix PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,now)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_link_options(dayu-posix PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/x86_64.map)
endif()
set_target_properties(dayu-posix PROPERTIES INSTALL_RPATH "$ORIGIN/..")
install(TARGETS dayu-posix LIBRARY DESTINATION lib/dayu)
