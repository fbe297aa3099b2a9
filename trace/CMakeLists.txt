dayu_layer(trace .)
target_include_directories(dayu_trace SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
