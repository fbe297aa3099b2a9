#include "report/blocks.h"

#include "formats/formats.h"
#include "model/wording.h"
#include "report/csv.h"

typedef struct {
    RowFormat format;
    FILE *output;
    const char *const *columns;
    bool begun;
    GPtrArray *remarks;
} Table;

static const char *const block_columns[] = {
    "dataset", "start",  "shape",     "file",         "offset",       "size", "type",
    "filters", "direct", "obstacles", "stored_shape", "stored_start", NULL};
static const char *const dataset_columns[] = {"dataset", "shape",  "type",      "layout", "blocks",
                                              "size",    "direct", "obstacles", NULL};

static json_t *numbers_json(const int64_t *numbers, int count)
{
    json_t *array = json_array();
    for (int index = 0; index < count; index++)
        json_array_append_new(array, json_integer(numbers[index]));
    return array;
}

static json_t *names_json(const char *names)
{
    json_t *array = json_array();
    g_auto(GStrv) split = g_strsplit(names, ",", -1);
    for (char **name = split; *name; name++)
        json_array_append_new(array, json_string(*name));
    return array;
}

static json_t *obstacles_json(unsigned obstacles)
{
    json_t *array = json_array();
    for (unsigned obstacle = 1; obstacle < OBSTACLE_END; obstacle <<= 1)
        if (obstacles & obstacle)
            json_array_append_new(array, json_string(obstacle_name(obstacle)));
    return array;
}

static void append_plain(GString *text, const json_t *value)
{
    if (json_is_string(value))
        g_string_append(text, json_string_value(value));
    else if (json_is_integer(value))
        g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_boolean(value))
        g_string_append(text, json_is_true(value) ? "true" : "false");
    for (size_t index = 0; index < json_array_size(value); index++) {
        g_string_append(text, index ? "," : "");
        append_plain(text, json_array_get(value, index));
    }
}

static void begin_table(Table *table)
{
    if (!table->begun && table->format == ROWS_CSV) {
        g_autofree char *header = g_strjoinv(",", (char **)table->columns);
        fprintf(table->output, "%s\n", header);
    }
    table->begun = true;
}

/* Takes the cells, one for each column. */
static void write_row(Table *table, json_t **cells)
{
    json_t *row = json_object();
    g_autoptr(GString) line = g_string_new("");
    g_autoptr(GString) cell = g_string_new("");
    for (int column = 0; table->columns[column]; column++) {
        json_object_set_new(row, table->columns[column], cells[column]);
        if (table->format != ROWS_CSV)
            continue;
        append_plain(g_string_truncate(cell, 0), cells[column]);
        g_string_append(line, column ? "," : "");
        if (json_is_string(cells[column]) || json_is_array(cells[column]))
            csv_append_text(line, cell->str);
        else
            g_string_append(line, cell->str);
    }
    begin_table(table);
    if (table->format != ROWS_CSV)
        json_dumpf(row, table->output, JSON_COMPACT);
    fprintf(table->output, "%s\n", line->str);
    json_decref(row);
}

static void write_block(const StoredDataset *dataset, const Block *block, void *context)
{
    write_row(context,
              (json_t *[]){text_json(dataset->name),
                           numbers_json(block->box.start, block->box.rank),
                           numbers_json(block->box.length, block->box.rank), text_json(block->file),
                           json_integer(block->offset), json_integer(block->size),
                           json_string(dataset->type), names_json(block->filters),
                           json_boolean(!dataset->obstacles), obstacles_json(dataset->obstacles),
                           numbers_json(block->stored.length, block->stored.rank),
                           numbers_json(block->stored.start, block->stored.rank)});
}

static bool remark_on_dataset(const StoredDataset *dataset, void *context)
{
    const Table *table = context;
    if (dataset->blocks || !dataset->obstacles)
        return true;
    json_t *obstacles = obstacles_json(dataset->obstacles);
    GString *remark = g_string_new(dataset->name);
    g_string_append(remark, " has no blocks to read directly: ");
    append_plain(remark, obstacles);
    g_ptr_array_add(table->remarks, g_string_free(remark, FALSE));
    json_decref(obstacles);
    return false;
}

static bool write_dataset(const StoredDataset *dataset, void *context)
{
    static const char *const layouts[] = {
        [TRACE_LAYOUT_UNKNOWN] = "unknown", [TRACE_LAYOUT_CONTIGUOUS] = "contiguous",
        [TRACE_LAYOUT_CHUNKED] = "chunked", [TRACE_LAYOUT_COMPACT] = "compact",
        [TRACE_LAYOUT_VIRTUAL] = "virtual", [TRACE_LAYOUT_EXTERNAL] = "external"};
    write_row(context,
              (json_t *[]){text_json(dataset->name),
                           numbers_json(dataset->extent.length, dataset->extent.rank),
                           json_string(dataset->type), json_string(layouts[dataset->layout]),
                           json_integer(dataset->blocks), json_integer(dataset->bytes),
                           json_boolean(!dataset->obstacles), obstacles_json(dataset->obstacles)});
    return false;
}

static bool write_table(const char *path, const BlockVisitor *visitor, GError **error)
{
    if (!blocks_visit(path, visitor, error))
        return false;
    begin_table(visitor->context);
    return true;
}

bool blocks_write(const char *path, RowFormat format, FILE *output, GPtrArray *remarks,
                  GError **error)
{
    Table table = {format, output, block_columns, false, remarks};
    BlockVisitor visitor = {.dataset = remark_on_dataset, .block = write_block, .context = &table};
    return write_table(path, &visitor, error);
}

bool blocks_write_datasets(const char *path, RowFormat format, FILE *output, GError **error)
{
    Table table = {format, output, dataset_columns, false, NULL};
    return write_table(path, &(BlockVisitor){.dataset = write_dataset, .context = &table}, error);
}
