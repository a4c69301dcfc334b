# Generates grammar.h, grammar.cc and scanner.cc in FOLDER.
function(regiondb_parser folder)
  find_package(BISON 3.8 REQUIRED)
  find_program(RE2C re2c REQUIRED)
  set(syntax ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(MAKE_DIRECTORY ${folder})

  set(parts statements queries writes definitions commands expressions)
  list(TRANSFORM parts PREPEND ${syntax}/grammar/)
  list(TRANSFORM parts APPEND .y)
  add_custom_command(OUTPUT ${folder}/grammar.y DEPENDS ${parts}
    COMMAND ${CMAKE_COMMAND} -E cat ${parts} > ${folder}/grammar.y)
  bison_target(grammar ${folder}/grammar.y ${folder}/grammar.cc
    DEFINES_FILE ${folder}/grammar.h COMPILE_FLAGS "-Wall --no-lines")
  add_custom_command(OUTPUT ${folder}/scanner.cc DEPENDS ${syntax}/scanner.re
    COMMAND ${RE2C} -W --no-debug-info --no-generation-date
      -o ${folder}/scanner.cc ${syntax}/scanner.re)
endfunction()
