# What a program needs to use dayu/task.h: the header, and dlopen.
add_library(dayu_task INTERFACE)
target_include_directories(dayu_task INTERFACE $<INSTALL_INTERFACE:include>)
target_link_libraries(dayu_task INTERFACE ${CMAKE_DL_LIBS})
set_target_properties(dayu_task PROPERTIES EXPORT_NAME task)
install(TARGETS dayu_task EXPORT dayu)
install(EXPORT dayu NAMESPACE dayu:: FILE dayu-config.cmake DESTINATION lib/cmake/dayu)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(dayu-config-version.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dayu-config-version.cmake DESTINATION lib/cmake/dayu)

configure_file(dayu.pc.in dayu.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dayu.pc DESTINATION lib/pkgconfig)
