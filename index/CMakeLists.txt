regiondb_layer(index BELOW engine)
