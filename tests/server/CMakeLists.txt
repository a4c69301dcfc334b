if(NOT TARGET regiondb_program)
  return()
endif()

# Found as a file, so that the system's headers do not come before those of a newer Boost or fmt.
find_path(LIBPQ_HEADERS libpq-fe.h PATH_SUFFIXES postgresql REQUIRED)
find_library(LIBPQ_LIBRARY pq REQUIRED)
regiondb_tests(server regiondb::server ${LIBPQ_LIBRARY})
target_include_directories(server_tests SYSTEM PRIVATE ${LIBPQ_HEADERS})

# Debian's psycopg is for the system's Python.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  cmake_path(GET file STEM name)
  string(REPLACE test_ server. name ${name})
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${file})
  set_tests_properties(${name} PROPERTIES
    LABELS server ENVIRONMENT REGIONDB=$<TARGET_FILE:regiondb_program>)
endforeach()
