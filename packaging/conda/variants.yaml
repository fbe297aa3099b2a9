# glibc 2.28 is that of RHEL 8. Only dayu-analyze is tied to the HDF5 release.
c_compiler: [gcc]
c_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
hdf5: ["1.14.6"]
