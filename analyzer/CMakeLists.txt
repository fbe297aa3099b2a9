dayu_layer(model model dayu_trace PkgConfig::GLIB PkgConfig::JANSSON m)
