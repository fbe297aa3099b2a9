# cmake -DPROGRAM=FILE -DVERSION=X -DSTEM=PATH -P generate.cmake writes PATH.1, PATH.bash and
# PATH.zsh from the --help of the program and of each of its commands.
cmake_minimum_required(VERSION 3.20)
include(${CMAKE_CURRENT_LIST_DIR}/help.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/man.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/completion.cmake)

get_filename_component(program "${PROGRAM}" NAME)
read_help(main)
foreach(command IN LISTS main_commands)
  read_help(${command} ${command})
endforeach()

function(write_from template output)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${template} text)
  string(CONFIGURE "${text}" text @ONLY)
  unmask(text)
  file(WRITE "${output}" "${text}")
endfunction()

man_sections(sections)
write_from(${program}.1.in "${STEM}.1")
bash_tables(option_cases value_cases)
list(JOIN main_commands " " commands)
string(MAKE_C_IDENTIFIER _${program} function)
write_from(completion.bash.in "${STEM}.bash")
zsh_body(body)
write_from(completion.zsh.in "${STEM}.zsh")
