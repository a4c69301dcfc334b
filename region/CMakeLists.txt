regiondb_layer(region/base BELOW index)
regiondb_layer(region/catalog BELOW region/base)
regiondb_layer(region/read BELOW region/catalog)
regiondb_layer(region/feed BELOW region/read)
regiondb_layer(region/write BELOW region/feed)
regiondb_layer(region/jobs BELOW region/write)
regiondb_layer(region/api BELOW region/jobs)
target_compile_definitions(regiondb_region_api PRIVATE REGIONDB_VERSION="${PROJECT_VERSION}"
  REGIONDB_CLUSTER_MODULE="libregiondb_mongodb-${PROJECT_VERSION}.so")
