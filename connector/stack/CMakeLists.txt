dayu_layer(stack .)
