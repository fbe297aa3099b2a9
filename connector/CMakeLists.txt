# A call between these libraries is often cold, and a stub would be one more cache miss.
add_compile_options(-fno-plt -fno-semantic-interposition)

add_subdirectory(stack)
add_subdirectory(record)
add_subdirectory(hdf5)
add_subdirectory(driver)
add_subdirectory(tune)
add_subdirectory(vol)
add_subdirectory(posix)
add_subdirectory(run)
add_subdirectory(join)
add_subdirectory(python)
