/* Any bytes as a spool or a database. The rows that come out must survive being written again. */
#include "fuzzer.h"
#include "trace/columns.h"
#include "trace/reader.h"
#include "trace/writer.h"

#include <string.h>

struct pass {
    struct trace_writer *writer;
    uint64_t sum; /* of all values, in any order */
};

static bool take_row(void *context, enum trace_table table, const void *row)
{
    struct pass *pass = context;
    for (int i = 0; i < trace_tables[table].count; i++) {
        const struct trace_column *column = &trace_tables[table].columns[i];
        if (column->type != TRACE_TEXT)
            pass->sum += (uint64_t)trace_column_number(column, row) * (i + 1);
        else if (trace_column_text(column, row))
            pass->sum += strlen(trace_column_text(column, row)) + 1;
    }
    if (pass->writer)
        trace_writer_add(pass->writer, table, row);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct trace_problem problem;
    close(make_file("input", bytes, size));
    int copy = make_file("copy", bytes, 0);
    struct pass first = {.writer = trace_writer_open(copy)}, second = {0};
    enum trace_status status = trace_read("input", TRACE_ALL_TABLES, take_row, &first, &problem);
    require(trace_writer_close(first.writer) == 0);
    close(copy);
    require(status == TRACE_OK || problem.text[0]);
    if (status == TRACE_OK) {
        require(trace_read("copy", TRACE_ALL_TABLES, take_row, &second, &problem) == TRACE_OK);
        require(first.sum == second.sum);
    }
    return 0;
}
