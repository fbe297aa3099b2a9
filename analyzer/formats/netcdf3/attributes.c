#include "formats/netcdf3/attributes.h"

#include "formats/formats.h"
#include "formats/netcdf3/header.h"

typedef struct {
    GHashTable *set; /* GBytes: an attribute's owner, name, type and values */
    struct netcdf3_name owner;
} Listing;

static void add_attribute(const struct netcdf3_attribute *attribute, void *context)
{
    const Listing *listing = context;
    g_autofree char *name = g_strndup(attribute->name.text, (size_t)attribute->name.length);
    if (!attribute_has_meaning(name))
        return;
    GString *key = g_string_new_len(listing->owner.text, listing->owner.length);
    g_string_append_printf(key, "%c%s%c%s", '\0', name, '\0', attribute->type.name);
    g_string_append_len(key, (const char *)attribute->values,
                        attribute->count * attribute->type.size);
    g_hash_table_add(listing->set, g_string_free_to_bytes(key));
}

static GHashTable *list_attributes(const char *path)
{
    g_autoptr(Header) header = header_of_file(path, NULL);
    if (!header)
        return NULL;
    const struct netcdf3_header *parsed = &header->parsed;
    Listing listing = {
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        {"", 0}};
    struct netcdf3_variable variable;

    netcdf3_visit_attributes(parsed, parsed->attributes_at, add_attribute, &listing);
    for (size_t at = parsed->variables_at; netcdf3_next_variable(parsed, &at, &variable);) {
        listing.owner = variable.name;
        netcdf3_visit_attributes(parsed, variable.attributes_at, add_attribute, &listing);
    }
    return listing.set;
}

static gboolean is_missing(void *attribute, void *value, void *set)
{
    (void)value;
    return !g_hash_table_contains(set, attribute);
}

bool netcdf3_inherits_attributes(const char *copy, const char *source)
{
    g_autoptr(GHashTable) here = list_attributes(copy);
    g_autoptr(GHashTable) there = list_attributes(source);
    return here && there && !g_hash_table_find(here, is_missing, there);
}
