add_subdirectory(record)
add_subdirectory(hdf5)
add_subdirectory(driver)
add_subdirectory(vol)
