find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

# As for the program, the include path reaches only this folder and the library's public headers.
set(links ${PROJECT_BINARY_DIR}/layers/server)
file(MAKE_DIRECTORY ${links})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${links}/server SYMBOLIC)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(regiondb_server SHARED ${sources})
add_library(regiondb::server ALIAS regiondb_server)
set_target_properties(regiondb_server PROPERTIES EXPORT_NAME server INSTALL_RPATH $ORIGIN
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(regiondb_server PRIVATE ${links})
target_link_libraries(regiondb_server PUBLIC regiondb
  PRIVATE Boost::headers fmt::fmt ICU::uc OpenSSL::Crypto Threads::Threads)

if(REGIONDB_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS regiondb_server EXPORT regiondb)
endif()
