if(NOT TARGET regiondb_program)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  cmake_path(GET file STEM name)
  string(REPLACE test_ cli. name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${file})
  set_tests_properties(${name} PROPERTIES
    LABELS cli ENVIRONMENT REGIONDB=$<TARGET_FILE:regiondb_program>)
endforeach()
