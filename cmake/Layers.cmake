# dayu_expose_headers(TARGET NAME FOLDER) lets TARGET, and what links to it, include "NAME/x.h".
# No folder is on the include path otherwise, so an include against the layers does not compile.
function(dayu_expose_headers target name folder)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL INTERFACE_LIBRARY)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${root}>)
  else()
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  endif()
endfunction()

# dayu_layer(NAME FOLDER USES...) makes the static library dayu_NAME from every source below FOLDER.
function(dayu_layer name folder)
  get_filename_component(folder ${folder} ABSOLUTE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(dayu_${name} STATIC ${sources})
  dayu_expose_headers(dayu_${name} ${name} ${folder})
  target_link_libraries(dayu_${name} PUBLIC ${ARGN})
endfunction()
