cmake_minimum_required(VERSION 3.20)
project(dayu VERSION 0.1.0 LANGUAGES C DESCRIPTION "Finds wasted I/O in HDF5 and netCDF-4 workflows")

option(DAYU_BUILD_ANALYZER "Build dayu-analyze" ON)
option(DAYU_BUILD_TESTS "Build the unit tests" ON)
option(DAYU_WERROR "Treat compiler warnings as errors" OFF)
option(DAYU_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME dayu)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(trace)
add_subdirectory(connector)
if(DAYU_BUILD_ANALYZER)
  add_subdirectory(analyzer)
endif()
add_subdirectory(packaging)
if(DAYU_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
