dayu_layer(trace .)
target_include_directories(dayu_trace SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR}
                                                     ${HDF5_INCLUDE_DIR})
# Only trace_read needs it: a library that does not call that comes out free of SQLite.
target_link_libraries(dayu_trace PRIVATE ${SQLite3_LIBRARIES} Threads::Threads)
# A hint to vectorise a loop, which needs no OpenMP library.
set_source_files_properties(fingerprint_kernels.c PROPERTIES COMPILE_OPTIONS -fopenmp-simd)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.sql)
file(READ schema.sql schema HEX)
string(REGEX REPLACE "(..)" "0x\\1," schema "${schema}")
file(CONFIGURE OUTPUT schema.h CONTENT "static const char trace_schema[] = {${schema} 0};\n")
target_include_directories(dayu_trace PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
