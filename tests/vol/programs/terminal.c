/* A terminal connector, number 300, that stores through the native one but tells as little as a
 * foreign one might: no file numbers, no tokens and no native calls on datasets. */
#include <H5PLextern.h>

static H5VL_class_t class, native;

static herr_t get_object(void *object, const H5VL_loc_params_t *location,
                         H5VL_object_get_args_t *arguments, hid_t list, void **request)
{
    if (arguments->op_type == H5VL_OBJECT_GET_INFO)
        return -1;
    return native.object_cls.get(object, location, arguments, list, request);
}

static herr_t get_class(void *object, H5VL_get_conn_lvl_t level, const H5VL_class_t **answer)
{
    (void)object, (void)level;
    *answer = &class;
    return 0;
}

H5PL_type_t H5PLget_plugin_type(void)
{
    return H5PL_TYPE_VOL;
}

const void *H5PLget_plugin_info(void)
{
    const H5VL_class_t *found;
    hid_t id = H5VLget_connector_id_by_value(H5_VOL_NATIVE);
    if (H5VLintrospect_get_conn_cls(&class, id, H5VL_GET_CONN_LVL_CURR, &found) < 0)
        return NULL;
    H5VLclose(id);
    class = native = *found;
    class.name = "terminal";
    class.value = 300;
    class.terminate = NULL;
    class.object_cls.get = get_object;
    class.dataset_cls.optional = NULL;
    class.introspect_cls.get_conn_cls = get_class;
    return &class;
}
