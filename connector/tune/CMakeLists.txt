dayu_layer(tune . dayu_driver)
