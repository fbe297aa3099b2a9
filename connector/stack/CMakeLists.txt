dayu_layer(stack . dayu_trace)
