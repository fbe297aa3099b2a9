set(programs dayu-run)
if(DAYU_BUILD_ANALYZER)
  list(APPEND programs dayu-analyze)
endif()
file(GLOB generators CONFIGURE_DEPENDS *.cmake *.in)

foreach(program ${programs})
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${program})
  add_custom_command(
    OUTPUT ${stem}.1 ${stem}.bash ${stem}.zsh
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION}
            -DSTEM=${stem} -P ${CMAKE_CURRENT_SOURCE_DIR}/generate.cmake
    DEPENDS ${program} ${generators}
    COMMENT "Writing the man page and the completions of ${program}"
    VERBATIM)
  add_custom_target(${program}-manual ALL DEPENDS ${stem}.1)
  install(FILES ${stem}.1 DESTINATION share/man/man1)
  install(FILES ${stem}.bash DESTINATION share/bash-completion/completions RENAME ${program})
  install(FILES ${stem}.zsh DESTINATION share/zsh/site-functions RENAME _${program})
endforeach()
