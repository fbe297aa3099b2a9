dayu_layer(driver . dayu_hdf5)
