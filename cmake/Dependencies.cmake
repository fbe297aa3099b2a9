find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(SQLite3 REQUIRED)

# The connector needs HDF5's headers only, so no compiler wrapper or MPI set-up is involved.
find_path(HDF5_INCLUDE_DIR H5VLconnector.h PATH_SUFFIXES hdf5 hdf5/serial REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(DAYU_BUILD_ANALYZER)
  find_library(HDF5_LIBRARY NAMES hdf5 hdf5_serial REQUIRED)
  pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
  pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc libcgraph)
endif()
if(DAYU_BUILD_TESTS)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
endif()

# CMake leaves folders inside the source tree, such as .env/lib, out of installed run paths.
set(DAYU_LIBRARY_FOLDERS "")
foreach(library ${HDF5_LIBRARY} ${SQLite3_LIBRARIES} ${GLIB_LINK_LIBRARIES} ${JANSSON_LINK_LIBRARIES}
                ${GRAPHVIZ_LINK_LIBRARIES})
  get_filename_component(folder ${library} DIRECTORY)
  list(APPEND DAYU_LIBRARY_FOLDERS ${folder})
endforeach()
list(REMOVE_DUPLICATES DAYU_LIBRARY_FOLDERS)
list(REMOVE_ITEM DAYU_LIBRARY_FOLDERS "" ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
