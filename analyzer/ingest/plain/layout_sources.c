/* What can stand in for a file that is gone: the headers that the tracer kept, and its copies. */
#include "ingest/plain/direct.h"

void layout_gather_headers(Mapper *mapper)
{
    FOR_EACH (Recording, recording, mapper->workflow->recordings) {
        FOR_EACH_VALUE (struct trace_event, row, recording->events) {
            Opening *opening = row->kind == TRACE_EVENT_HEADER && row->text
                                   ? recording_opening(recording, row->file)
                                   : NULL;
            GString *text = g_hash_table_lookup(mapper->headers, opening);
            /* A long one comes in pieces. A writer's second is that at its close. */
            if (text && row->number == 0 && g_hash_table_steal(mapper->headers, opening))
                g_hash_table_insert(mapper->found, opening, text);
            if (opening && row->number == 0)
                g_hash_table_insert(mapper->headers, opening, g_string_new(row->text));
            else if (text && row->number == (int64_t)text->len)
                g_string_append(text, row->text);
        }
    }
}

void layout_find_twins(Mapper *mapper)
{
    FOR_EACH (File, copy, mapper->workflow->files) {
        const Opening *making = copy->creator && copy->openings ? copy->openings->pdata[0] : NULL;
        const Opening *source = making ? plain_copy_source(making) : NULL;
        if (!source || !stamp_equal(making->after, copy->stamp) ||
            !stamp_equal(source->before, source->file->stamp))
            continue;
        g_hash_table_insert(mapper->twins, copy, source->file);
        if (copy->fate == FATE_PRESENT)
            g_hash_table_insert(mapper->twins, source->file, copy);
    }
}
