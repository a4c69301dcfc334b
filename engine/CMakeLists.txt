regiondb_layer(engine)
target_link_libraries(regiondb_engine PRIVATE PkgConfig::RocksDB PkgConfig::xxHash ICU::i18n ICU::uc)
