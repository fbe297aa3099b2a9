dayu_layer(viz . dayu_report PkgConfig::GRAPHVIZ)

file(GLOB web CONFIGURE_DEPENDS web/*)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page_template.c)
add_custom_command(
  OUTPUT ${page}
  COMMAND ${CMAKE_COMMAND} -DWEB=${CMAKE_CURRENT_SOURCE_DIR}/web -DOUTPUT=${page}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${web} embed.cmake
  COMMENT "Embedding viz/web"
  VERBATIM)
target_sources(dayu_viz PRIVATE ${page})
