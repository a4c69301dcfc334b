# The system's Python has the system's packages, such as pandas. pip names its own.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
pybind11_add_module(regiondb_python MODULE NO_EXTRAS ${sources})
target_include_directories(regiondb_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(regiondb_python PRIVATE regiondb::regiondb Threads::Threads)

# With this folder of the build in PYTHONPATH, the package can be imported.
set(package ${CMAKE_CURRENT_BINARY_DIR}/regiondb)
set_target_properties(regiondb_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)
file(GLOB files CONFIGURE_DEPENDS regiondb/*.py regiondb/*.pyi regiondb/py.typed)
file(COPY ${files} DESTINATION ${package})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

# What the wheel holds. It has its own copy of the library.
set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS regiondb_python DESTINATION regiondb ${in_wheel})
install(FILES ${files} DESTINATION regiondb ${in_wheel})
install(FILES $<TARGET_FILE:regiondb> RENAME $<TARGET_SONAME_FILE_NAME:regiondb>
  DESTINATION regiondb ${in_wheel})
configure_file(METADATA.in METADATA @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/METADATA
  DESTINATION regiondb-${PROJECT_VERSION}.dist-info ${in_wheel})
