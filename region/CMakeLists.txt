regiondb_layer(region BELOW index)
target_compile_definitions(regiondb_region PRIVATE REGIONDB_VERSION="${PROJECT_VERSION}")
