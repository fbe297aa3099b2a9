add_executable(dayu-join main.c)
target_link_libraries(dayu-join PRIVATE dayu_trace)
set_target_properties(dayu-join PROPERTIES INSTALL_RPATH "${DAYU_LIBRARY_FOLDERS}")
install(TARGETS dayu-join RUNTIME DESTINATION libexec)
