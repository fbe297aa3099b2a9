find_program(HELP2MAN help2man)

# dayu_man_page(PROGRAM [COMMAND]) installs the --help of a program, or of one of its commands.
function(dayu_man_page program)
  string(JOIN - name ${program} ${ARGN})
  add_custom_command(
    OUTPUT ${name}.1
    COMMAND ${HELP2MAN} --no-info --name "find wasted I/O in a workflow" --output ${name}.1
            --source "DaYu ${PROJECT_VERSION}" --version-string "${name} ${PROJECT_VERSION}"
            --include ${CMAKE_CURRENT_SOURCE_DIR}/see-also.h2m
            # help2man knows only ASCII, and GLib's usage line has an ellipsis.
            --help-option "${ARGN} --help | sed s/…/.../" $<TARGET_FILE:${program}>
    DEPENDS ${program} see-also.h2m
    VERBATIM)
  add_custom_target(${name}-manual ALL DEPENDS ${name}.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.1 DESTINATION share/man/man1)
endfunction()

set(programs dayu-run)
if(DAYU_BUILD_ANALYZER)
  list(APPEND programs dayu-analyze)
  file(STRINGS ${PROJECT_SOURCE_DIR}/analyzer/cli/table.h commands REGEX "^COMMAND")
  list(TRANSFORM commands REPLACE "COMMAND\\((.*)\\)" "\\1")
endif()
foreach(program ${programs})
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
  install(FILES completion.zsh DESTINATION share/zsh/site-functions RENAME _${program})
endforeach()
if(HELP2MAN AND NOT CMAKE_CROSSCOMPILING)
  dayu_man_page(dayu-run)
  if(DAYU_BUILD_ANALYZER)
    dayu_man_page(dayu-analyze)
  endif()
  foreach(command ${commands})
    dayu_man_page(dayu-analyze ${command})
  endforeach()
endif()
