# cmake -DWEB=FOLDER -DOUTPUT=FILE.c -P embed.cmake puts the style sheet and the scripts that
# page.html links to inside it, and writes the result as the C array page_template.
file(READ ${WEB}/page.html page)

string(REGEX MATCHALL "<link rel=\"stylesheet\" href=\"[a-z]+\\.css\">|<script src=\"[a-z]+\\.js\"></script>"
       links "${page}")
foreach(link ${links})
  string(REGEX MATCH "[a-z]+\\.(css|js)" name "${link}")
  file(READ ${WEB}/${name} text)
  if(name MATCHES "css$")
    string(REPLACE "${link}" "<style>\n${text}</style>" page "${page}")
  else()
    string(REPLACE "${link}" "<script>\n${text}</script>" page "${page}")
  endif()
endforeach()

string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${OUTPUT} "extern const char page_template[];\nconst char page_template[] = {${bytes}0};\n")
