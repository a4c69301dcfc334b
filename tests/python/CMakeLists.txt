if(NOT TARGET regiondb_python)
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS *_test.py)
foreach(test ${tests})
  cmake_path(GET test STEM module)
  string(REGEX REPLACE _test$ "" name ${module})
  add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} -B -m unittest ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${name} PROPERTIES
    LABELS python ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python)
endforeach()
