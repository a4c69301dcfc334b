# The installed prefix names no absolute path, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS regiondb EXPORT regiondb INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/regiondb TYPE INCLUDE)
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/regiondb)
install(EXPORT regiondb NAMESPACE regiondb:: FILE regiondbConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(regiondbConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/regiondbConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_pkgconfig
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(regiondb.pc.in regiondb.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/regiondb.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(REGIONDB_PROGRAM)
  file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(regiondb_program PROPERTIES INSTALL_RPATH $ORIGIN/${lib_from_bin})
  install(TARGETS regiondb_program)
  install(FILES completion.bash RENAME regiondb
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

  set(man_page ${CMAKE_CURRENT_BINARY_DIR}/regiondb.1)
  install(CODE "execute_process(
    COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/write-man-page\" \"$<TARGET_FILE:regiondb_program>\"
    OUTPUT_FILE \"${man_page}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The regiondb maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
