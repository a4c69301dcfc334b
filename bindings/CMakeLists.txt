add_subdirectory(c)

option(REGIONDB_PYTHON "Build the Python module" OFF)
# The builds that install nothing have sanitizers or libraries that the system's Python lacks.
if(REGIONDB_PYTHON OR (REGIONDB_TESTS AND REGIONDB_INSTALL))
  add_subdirectory(python)
endif()
