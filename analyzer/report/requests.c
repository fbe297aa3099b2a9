/* There may be a hundred million rows, so names are escaped once, what a run's rows share is
 * formatted once, and numbers do not go through printf. */
#include "report/requests.h"

#include "ingest/requests.h"
#include "model/wording.h"
#include "report/csv.h"

#include <stdlib.h>

enum { FLUSH_BYTES = 1 << 16, NANOSECOND_DIGITS = 9 };

typedef enum {
    COLUMN_TASK,
    COLUMN_FILE,
    COLUMN_DATASET,
    COLUMN_OP,
    COLUMN_KIND,
    COLUMN_OFFSET,
    COLUMN_SIZE,
    COLUMN_TIME,
    COLUMN_DURATION,
    COLUMN_PROCESS,
    COLUMN_RANK,
    COLUMN_BASIS,
    COLUMN_LEVEL,
    COLUMN_COUNT
} Column;

static const char *const column_names[COLUMN_COUNT] = {
    "task", "file",     "dataset", "op",   "kind",  "offset", "size",
    "time", "duration", "process", "rank", "basis", "level"};

static const char *const basis_names[] = {[TRACE_BASIS_NONE] = NULL,
                                          [TRACE_BASIS_TAG] = "tag",
                                          [TRACE_BASIS_OPERATION] = "operation",
                                          [TRACE_BASIS_MAPPED] = "mapped",
                                          [TRACE_BASIS_COPIED] = "copied"};

typedef struct {
    RowFormat format;
    bool logical;
    FILE *output;
    char *openers[COLUMN_COUNT]; /* what comes before each column's value */
    GHashTable *cells;           /* a text's address -> the text, escaped */
    GString *rows, *head, *tail;
} Table;

static char *escape(RowFormat format, const char *text)
{
    GString *cell = g_string_new(NULL);
    if (format == ROWS_CSV) {
        csv_append_text(cell, text);
    } else {
        json_t *value = text_json(text);
        char *dumped = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append(cell, dumped);
        free(dumped);
        json_decref(value);
    }
    return g_string_free(cell, FALSE);
}

/* `text` may be NULL, and must outlive the table. */
static void put_text(Table *table, GString *row, Column column, const char *text)
{
    char *cell = g_hash_table_lookup(table->cells, text);
    if (!cell) {
        cell = escape(table->format, text);
        g_hash_table_insert(table->cells, (void *)text, cell);
    }
    g_string_append(row, table->openers[column]);
    g_string_append(row, cell);
}

/* Appends number / 10^decimals. A negative number is unknown. */
static void put_number(Table *table, GString *row, Column column, int64_t number, int decimals)
{
    if (number < 0) {
        put_text(table, row, column, NULL);
        return;
    }
    char digits[32];
    char *end = digits + sizeof digits, *first = end;
    for (int place = 0; number > 0 || place <= decimals; place++) {
        if (decimals > 0 && place == decimals)
            *--first = '.';
        *--first = (char)('0' + number % 10);
        number /= 10;
    }
    g_string_append(row, table->openers[column]);
    g_string_append_len(row, first, end - first);
}

static void flush(Table *table)
{
    fwrite(table->rows->str, 1, table->rows->len, table->output);
    g_string_truncate(table->rows, 0);
}

static void format_shared_cells(Table *table, const Request *run)
{
    GString *head = g_string_truncate(table->head, 0);
    put_text(table, head, COLUMN_TASK, run->step ? run->step->task->id : NULL);
    put_text(table, head, COLUMN_FILE, run->opening->file->path);
    put_text(table, head, COLUMN_DATASET, run->dataset ? run->dataset->name : NULL);
    put_text(table, head, COLUMN_OP, run->action == TRACE_WRITE ? "write" : "read");
    put_text(table, head, COLUMN_KIND, run->kind == TRACE_METADATA ? "metadata" : "raw");

    const Process *process = run->opening->process;
    GString *tail = g_string_truncate(table->tail, 0);
    put_number(table, tail, COLUMN_DURATION, run->busy / run->count, NANOSECOND_DIGITS);
    put_number(table, tail, COLUMN_PROCESS, process->pid, 0);
    put_number(table, tail, COLUMN_RANK, process->rank, 0);
    put_text(table, tail, COLUMN_BASIS,
             run->basis < G_N_ELEMENTS(basis_names) ? basis_names[run->basis] : NULL);
    put_text(table, tail, COLUMN_LEVEL, request_is_logical(run) ? "logical" : "physical");
    g_string_append(tail, table->format == ROWS_CSV ? "\n" : "}\n");
}

static void write_run(const Request *run, void *context)
{
    Table *table = context;
    bool other_level = table->logical ? run->beneath : request_is_regrouped(run);
    if (other_level || run->count < 1 || ferror(table->output))
        return;
    format_shared_cells(table, run);

    /* The trace has a run's ends only: its requests are spread evenly between them. */
    Time last = MAX(run->began, run->ended - run->busy / run->count);
    Time step = run->count > 1 ? (last - run->began) / (run->count - 1) : 0;
    bool placed = run->offset >= 0;
    GString *rows = table->rows;
    for (int64_t k = 0; k < run->count; k++) {
        g_string_append_len(rows, table->head->str, (gssize)table->head->len);
        put_number(table, rows, COLUMN_OFFSET, placed ? run->offset + k * run->stride : -1, 0);
        put_number(table, rows, COLUMN_SIZE, placed ? run->size : -1, 0);
        put_number(table, rows, COLUMN_TIME, run->began + k * step, NANOSECOND_DIGITS);
        g_string_append_len(rows, table->tail->str, (gssize)table->tail->len);
        if (rows->len >= FLUSH_BYTES)
            flush(table);
    }
}

void requests_write(const Workflow *workflow, RowFormat format, bool logical, FILE *output)
{
    g_autoptr(GHashTable) cells = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) tail = g_string_new(NULL);
    Table table = {.format = format, .logical = logical, .output = output, .cells = cells};
    table.rows = rows;
    table.head = head;
    table.tail = tail;

    for (int column = 0; column < COLUMN_COUNT; column++) {
        const char *name = column_names[column];
        if (format == ROWS_CSV) {
            table.openers[column] = g_strdup(column ? "," : "");
            g_string_append_printf(rows, "%s%c", name, column + 1 < COLUMN_COUNT ? ',' : '\n');
        } else {
            table.openers[column] = g_strdup_printf("%c\"%s\":", column ? ',' : '{', name);
        }
    }
    requests_visit_all_levels(workflow, write_run, &table);
    flush(&table);
    for (int column = 0; column < COLUMN_COUNT; column++)
        g_free(table.openers[column]);
}
