file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(dayu_record OBJECT ${sources})
dayu_expose_headers(dayu_record record ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(dayu_record PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(dayu_record PUBLIC dayu_trace dayu_stack Threads::Threads ${CMAKE_DL_LIBS})

# Fork and exit handlers point into the library, so it is never unloaded. It is bound at once, as
# its functions run in signal handlers and in children of vfork.
add_library(dayu SHARED $<TARGET_OBJECTS:dayu_record>)
target_link_libraries(dayu PUBLIC dayu_record)
target_link_options(dayu PRIVATE LINKER:-z,nodelete,-z,now,-z,defs,-Bsymbolic-functions)

install(TARGETS dayu LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/dayu DESTINATION include)
