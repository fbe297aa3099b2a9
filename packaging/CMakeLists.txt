add_subdirectory(sdk)
add_subdirectory(manual)
if(DAYU_BUILD_ANALYZER AND DAYU_CARRIED_PREFIX)
  add_subdirectory(runtime)
endif()

configure_file(modulefile.in modulefile @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/modulefile DESTINATION share/dayu/modulefiles/dayu
        RENAME ${PROJECT_VERSION})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/dayu)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/dayu OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/dayu)

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
string(TOLOWER "dayu-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
include(CPack)
