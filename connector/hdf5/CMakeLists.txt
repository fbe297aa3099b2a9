# HDF5's headers only: linking its library would load a second copy into Python.
dayu_layer(hdf5 . dayu dayu_trace Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(dayu_hdf5 SYSTEM PUBLIC ${HDF5_INCLUDE_DIR})
