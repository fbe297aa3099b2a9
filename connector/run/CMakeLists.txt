file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(dayu-run ${sources})
target_link_libraries(dayu-run PRIVATE dayu)
target_compile_definitions(dayu-run PRIVATE DAYU_PLUGIN_FILE="$<TARGET_FILE_NAME:dayu_vol>"
                                            DAYU_TRACER_FILE="$<TARGET_FILE_NAME:dayu-posix>")
set_target_properties(dayu-run PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS dayu-run RUNTIME DESTINATION bin)
