/* What HDF5 loads: builds the connector's class for the library that asks. */
#include "connector.h"

#include "driver/hook.h"
#include "hdf5/inert.h"
#include "hdf5/internals.h"
#include "tune/tune.h"

#include <H5PLextern.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONNECTOR_NAME "dayu"
#define CONNECTOR_VALUE 17497
#define AS_UNDERLYING "under_vol=17497"
#define BLANKS " \t\n\r"

struct connector connectors[HDF5_MAX_COPIES];

/* HDF5 comes by again while it searches the path for the underlying connector. */
static _Thread_local bool building;

static herr_t on_initialize(hid_t list)
{
    (void)list;
    struct connector *connector = CALLING_CONNECTOR();
    connector->registered = true;
    hook_drivers(connector->files);
    return 0;
}

/* The underlying connector is registered in its own right, and is terminated by itself. */
static herr_t on_terminate(void)
{
    CALLING_CONNECTOR()->registered = false;
    return 0;
}

static herr_t on_info_from_string(const char *text, void **info)
{
    struct connector *connector = CALLING_CONNECTOR();
    dayu_record_configure(text);
    *info = NULL;
    if (!connector->under.info_cls.from_str)
        return 0;
    const char *under_info = connector->options->under_info;
    if (!under_info || !*under_info)
        under_info = connector->over_pass_through ? "under_vol=0;under_info={}" : NULL;
    return under_info ? connector->under.info_cls.from_str(under_info, info) : 0;
}

static herr_t on_get_class(void *object, H5VL_get_conn_lvl_t level, const H5VL_class_t **class)
{
    struct connector *connector = CALLING_CONNECTOR();
    if (level != H5VL_GET_CONN_LVL_CURR)
        return connector->under.introspect_cls.get_conn_cls(object, level, class);
    *class = &connector->class;
    return 0;
}

static const H5VL_class_t *class_of(const struct hdf5 *hdf5, hid_t id)
{
    /* At this level no connector looks at the object, but HDF5 wants one. */
    void *object[8] = {0};
    const H5VL_class_t *class = NULL;
    if (id < 0 || hdf5->H5VLintrospect_get_conn_cls(object, id, H5VL_GET_CONN_LVL_CURR, &class) < 0)
        return NULL;
    return class;
}

static const H5VL_class_t *native_class(const struct hdf5 *hdf5)
{
    hid_t id = hdf5->H5VLget_connector_id_by_value(H5_VOL_NATIVE);
    const H5VL_class_t *class = class_of(hdf5, id);
    if (id >= 0)
        hdf5->H5VLclose(id);
    return class;
}

/* Its id stays open, and so its plugin loaded, until the library closes. */
static const H5VL_class_t *stacked_class(struct connector *connector, int value)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    H5E_auto2_t handler = NULL;
    void *handler_data = NULL;
    hdf5->H5Eget_auto2(H5E_DEFAULT, &handler, &handler_data);
    hdf5->H5Eset_auto2(H5E_DEFAULT, NULL, NULL);

    connector->over_pass_through = hdf5_wake_pass_through(hdf5, value);
    const H5VL_class_t *class =
        class_of(hdf5, hdf5->H5VLregister_connector_by_value(value, H5P_DEFAULT));

    hdf5->H5Eclear2(H5E_DEFAULT);
    hdf5->H5Eset_auto2(H5E_DEFAULT, handler, handler_data);
    if (!class)
        dayu_record_fault(
            DAYU_FAULT_HARMLESS,
            "under_vol=%d names no connector on HDF5_PLUGIN_PATH; using the native one", value);
    return class;
}

/* HDF5 takes the string's first word for the connector's name, and the program fails if none
 * answers to it. So this one also answers to "dayu;" and "dayu;task=a". Returns NULL for another's
 * name. */
static const char *name_as_typed(void)
{
    static char name[2 * PATH_MAX];
    const char *choice = getenv("HDF5_VOL_CONNECTOR");
    if (!choice)
        return NULL;
    choice += strspn(choice, BLANKS);
    if (strcspn(choice, ";," BLANKS) != strlen(CONNECTOR_NAME) ||
        strncmp(choice, CONNECTOR_NAME, strlen(CONNECTOR_NAME)) != 0)
        return NULL;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(choice, BLANKS), choice);
    return name;
}

static const char *own_name(void)
{
    const char *typed = name_as_typed();
    return typed ? typed : CONNECTOR_NAME;
}

static void build_class(struct connector *connector)
{
    H5VL_class_t *class = &connector->class;
    *class = connector->under;
    class->name = own_name();
    class->value = CONNECTOR_VALUE;
    class->initialize = on_initialize;
    class->terminate = on_terminate;
    class->info_cls.from_str = on_info_from_string;
    class->introspect_cls.get_conn_cls = on_get_class;
    observe_files(class);
    observe_datasets(class);
    observe_transfers(class);
    observe_attributes(class);
    observe_links(class);
    observe_copies(class);
    observe_upkeep(class);
}

static const H5VL_class_t *class_for(const struct hdf5 *hdf5)
{
    struct connector *connector = &connectors[hdf5->index];
    if (connector->registered)
        return &connector->class;

    const H5VL_class_t *native = hdf5->incomplete ? NULL : native_class(hdf5);
    if (!native || !hdf5_speaks_our_vol(hdf5, native))
        return NULL;

    connector->options = dayu_record_start(TRACE_LAYER_HDF5);
    connector->hdf5 = hdf5;
    connector->files = files_of(hdf5->index);
    connector->files->hdf5 = hdf5;
    const H5VL_class_t *under = NULL;
    if (connector->options->under_vol != H5_VOL_NATIVE)
        under = stacked_class(connector, connector->options->under_vol);
    connector->under = under ? *under : *native;
    connector->identifies_privately = hdf5->has_internals && !under;
    if (connector->options->tune)
        tune_class(connector->files, connector->options->tune_memory, &connector->under);
    build_class(connector);
    return &connector->class;
}

/* Under dayu-run nothing is lost: this library's I/O is traced as that of any plain file. */
static const H5VL_class_t *stand_aside(const struct hdf5 *hdf5, const void *caller)
{
    dayu_record_start(TRACE_LAYER_HDF5);
    /* Otherwise the trace must show that this process may have read anything. */
    dayu_record_task();
    const struct trace_process *process = dayu_record_process();
    if (process && process->plain_files)
        return hdf5_inert_class(caller, own_name(), CONNECTOR_VALUE);

    if (hdf5)
        dayu_record_fault(DAYU_FAULT_LOSSY,
                          "HDF5 %u.%u.%u lacks the interface of 1.14 to 2.2; its calls are not "
                          "traced, and only dayu-run sees its I/O",
                          hdf5->major, hdf5->minor, hdf5->release);
    else
        dayu_record_fault(DAYU_FAULT_LOSSY,
                          "this program's HDF5 is linked statically or hides its functions; its "
                          "calls are not traced, and only dayu-run sees its I/O");
    return hdf5_inert_class(caller, own_name(), CONNECTOR_VALUE);
}

static bool is_selected(void)
{
    const char *choice = getenv("HDF5_VOL_CONNECTOR");
    return name_as_typed() || (choice && strstr(choice, AS_UNDERLYING));
}

DAYU_EXPORT H5PL_type_t H5PLget_plugin_type(void)
{
    return H5PL_TYPE_VOL;
}

DAYU_EXPORT const void *H5PLget_plugin_info(void)
{
    /* After any failed open, HDF5 tries the file with every VOL plugin on the path, and a program
     * that did not ask for this one must not meet it. HDF5 passes over a class of a foreign version
     * in silence, where H5PL_TYPE_NONE would add to the program's error stack. */
    static const H5VL_class_t unselected = {.version = UINT_MAX, .value = -1, .name = "unselected"};
    if (building || !is_selected())
        return &unselected;

    int error = errno;
    building = true;
    const void *caller = __builtin_return_address(0);
    const struct hdf5 *hdf5 = hdf5_bind(caller);
    const H5VL_class_t *class = hdf5 ? class_for(hdf5) : NULL;
    if (!class)
        class = stand_aside(hdf5, caller);
    building = false;
    errno = error;
    return class;
}
