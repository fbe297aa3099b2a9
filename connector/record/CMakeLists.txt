add_library(dayu INTERFACE)
dayu_expose_headers(dayu record ${CMAKE_CURRENT_SOURCE_DIR})
