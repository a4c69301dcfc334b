# GCC warns wherever one of the driver's aligned types is a template's argument.
target_compile_options(PkgConfig::mongoc INTERFACE -Wno-ignored-attributes)

# The library loads this module, from beside itself, only to open a store on a cluster.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(regiondb_mongodb SHARED ${sources})
set_target_properties(regiondb_mongodb PROPERTIES OUTPUT_NAME regiondb_mongodb-${PROJECT_VERSION}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH $ORIGIN UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(regiondb_mongodb PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(regiondb_mongodb PRIVATE regiondb Boost::headers fmt::fmt PkgConfig::mongoc Threads::Threads)

if(REGIONDB_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS regiondb_mongodb)
endif()
if(TARGET regiondb_python)
  add_dependencies(regiondb_python regiondb_mongodb)
  install(TARGETS regiondb_mongodb DESTINATION regiondb COMPONENT wheel EXCLUDE_FROM_ALL)
endif()
if(TARGET regiondb_program)
  add_dependencies(regiondb_program regiondb_mongodb)
endif()
