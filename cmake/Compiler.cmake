set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE DAYU_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                    -Wno-format-nonliteral)
add_link_options(LINKER:--as-needed)

if(DAYU_WERROR)
  add_compile_options(-Werror)
endif()
if(DAYU_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # The sanitizers load libstdc++, which must be the one that SQLite's dependencies need. An
  # old-style run path also holds for libraries.
  add_link_options(-fsanitize=address,undefined LINKER:--disable-new-dtags)
endif()
