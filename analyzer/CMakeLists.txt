dayu_layer(model model dayu_trace PkgConfig::GLIB PkgConfig::JANSSON m)
dayu_layer(inspect inspect dayu_model ${HDF5_LIBRARY})
target_include_directories(dayu_inspect SYSTEM PRIVATE ${HDF5_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
