regiondb_layer(region BELOW index)
set_source_files_properties(api/store.cc PROPERTIES
  COMPILE_DEFINITIONS REGIONDB_VERSION="${PROJECT_VERSION}")
