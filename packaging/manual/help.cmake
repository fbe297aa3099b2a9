# Reads a program's --help. The characters that CMake's lists give a meaning to are masked with
# control characters until the text is written.
string(ASCII 1 SEMICOLON)
string(ASCII 2 OPEN)
string(ASCII 3 CLOSE)
string(ASCII 4 BACKSLASH)

function(mask variable)
  string(REPLACE ";" "${SEMICOLON}" masked "${${variable}}")
  string(REPLACE "[" "${OPEN}" masked "${masked}")
  string(REPLACE "]" "${CLOSE}" masked "${masked}")
  string(REPLACE "\\" "${BACKSLASH}" masked "${masked}")
  set(${variable} "${masked}" PARENT_SCOPE)
endfunction()

function(unmask variable)
  string(REPLACE "${SEMICOLON}" ";" plain "${${variable}}")
  string(REPLACE "${OPEN}" "[" plain "${plain}")
  string(REPLACE "${CLOSE}" "]" plain "${plain}")
  string(REPLACE "${BACKSLASH}" "\\" plain "${plain}")
  set(${variable} "${plain}" PARENT_SCOPE)
endfunction()

# Sets short, long, value and meaning from a line like "  -o, --output=FILE   Write to FILE".
function(split_option line)
  if(NOT line MATCHES "^  ((-.), )?(--[a-z0-9-]+)([= ]([^ ]+))?  +(.+)$")
    message(FATAL_ERROR "Cannot read this line of ${PROGRAM}'s help: ${line}")
  endif()
  set(short "${CMAKE_MATCH_2}" PARENT_SCOPE)
  set(long "${CMAKE_MATCH_3}" PARENT_SCOPE)
  set(value "${CMAKE_MATCH_5}" PARENT_SCOPE)
  set(meaning "${CMAKE_MATCH_6}" PARENT_SCOPE)
endfunction()

# Sets `text` to what PROGRAM ARGN prints.
function(run_program)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ASAN_OPTIONS=detect_leaks=0 COLUMNS=100
                          "${PROGRAM}" ${ARGN}
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(text "${text}" PARENT_SCOPE)
endfunction()

function(read_rule_names result)
  run_program(rules)
  string(REGEX MATCHALL "\n[a-z][a-z-]+ " names "\n${text}")
  list(TRANSFORM names STRIP)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Runs PROGRAM ARGN --help, and sets the lists NAME_usage, NAME_options, NAME_commands, and the
# lines of text before and after the options: NAME_before, NAME_after. Each command also gets
# COMMAND_summary.
function(read_help name)
  run_program(${ARGN} --help)
  string(REGEX REPLACE "\\[OPTION(…|\\?)\\]" "[OPTION]..." text "${text}")
  string(REPLACE "Usage:\n " "Usage:" text "${text}")
  mask(text)
  string(REPLACE "\n" ";" lines "${text}")

  set(part before)
  foreach(line IN LISTS lines)
    if(line MATCHES "^(Usage|   or): +(.+)")
      list(APPEND usage "${CMAKE_MATCH_2}")
    elseif(line STREQUAL "Commands:")
      set(part commands)
    elseif(part STREQUAL "commands" AND line MATCHES "^  ([a-z-]+) +(.+)")
      list(APPEND commands ${CMAKE_MATCH_1})
      set(${CMAKE_MATCH_1}_summary "${CMAKE_MATCH_2}" PARENT_SCOPE)
    elseif(line MATCHES "^(Help|Application) Options:$")
      set(part options)
    elseif(NOT part STREQUAL "after" AND line MATCHES "^  -")
      list(APPEND options "${line}")
      set(part options)
    elseif(part STREQUAL "before")
      list(APPEND before "${line}")
    elseif(part STREQUAL "after" OR NOT line STREQUAL "")
      list(APPEND after "${line}")
      set(part after)
    endif()
  endforeach()
  foreach(list usage options commands before after)
    set(${name}_${list} "${${list}}" PARENT_SCOPE)
  endforeach()
endfunction()
