/* The names and lines of a Python code object. */
#include "stack/python.h"
#include "stack/python_layout.h"

#include <string.h>

/* Hands out a range of bytes, and then zeros. */
struct reader {
    uintptr_t at, end;
    bool foreign;
    const char *window;
    size_t left;
    char spare[128];
};

static bool has_more(struct reader *reader)
{
    if (!reader->left && reader->at < reader->end) {
        size_t size = reader->end - reader->at;
        size = size < sizeof reader->spare ? size : sizeof reader->spare;
        reader->window = python_view(reader->at, size, reader->foreign, reader->spare);
        reader->left = reader->window ? size : 0;
        reader->at = reader->window ? reader->at + size : reader->end;
    }
    return reader->left;
}

static uint8_t take_byte(struct reader *reader)
{
    if (!has_more(reader))
        return 0;
    reader->left--;
    return (uint8_t)*reader->window++;
}

static uint64_t take_bytes(struct reader *reader, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)&value)[i] = take_byte(reader);
    return value;
}

static struct reader open_member(uintptr_t object, int offset, size_t size, bool foreign)
{
    uintptr_t start = object + python_layout->padding + offset;
    return (struct reader){.at = start, .end = object ? start + size : start, .foreign = foreign};
}

static uint64_t member(uintptr_t object, int offset, size_t size, bool foreign)
{
    struct reader reader = open_member(object, offset, size, foreign);
    return take_bytes(&reader, size);
}

/* Python holds the bytes of a name that is no UTF-8 as U+DC80 to U+DCFF. */
static char *encode(uint32_t letter, char *text)
{
    if (letter < 0x80 || (letter >= 0xdc80 && letter <= 0xdcff)) {
        *text++ = (char)letter;
        return text;
    }
    int more = 1 + (letter >= 0x800) + (letter >= 0x10000);
    *text++ = (char)(0xff80 >> more | letter >> 6 * more);
    while (more--)
        *text++ = (char)(0x80 | (letter >> 6 * more & 0x3f));
    return text;
}

/* A string's state has three bits of width, then one for `compact` and one for `ascii`. */
static void copy_string(struct call call, int offset, bool foreign, char *text, size_t capacity)
{
    const struct python_layout *layout = python_layout;
    uintptr_t string = member(call.place, offset, sizeof string, foreign);
    uint64_t state = member(string, STRING_STATE, 4, foreign) >> layout->string.kind_bit;
    size_t width = state & 7, length = member(string, OBJECT_LENGTH, sizeof length, foreign);
    bool compact = state & 8, ascii = state & 16;
    *text = '\0';
    if (!compact || length >= (ascii ? capacity : capacity / 4))
        return;
    int data = ascii ? layout->string.ascii_data : layout->string.other_data;
    struct reader reader = open_member(string, data, length * width, foreign);
    while (length-- && has_more(&reader))
        text = encode((uint32_t)take_bytes(&reader, width) & (ascii ? 0x7f : 0x1fffff), text);
    *text = '\0';
}

void python_file(struct call call, bool foreign, char *text, size_t capacity)
{
    copy_string(call, python_layout->code.file, foreign, text, capacity);
}

void python_function(struct call call, bool foreign, char *text, size_t capacity)
{
    copy_string(call, python_layout->code.file + CODE_NAME_AFTER_FILE, foreign, text, capacity);
}

/* One entry of a line table. */
struct stretch {
    int instructions;
    int64_t line_change;
    bool has_line;
};

/* Python 3.10: the bytes covered, and the change of line. */
static struct stretch take_pair(struct reader *reader)
{
    int bytes = take_byte(reader), change = take_byte(reader);
    bool has_line = change != 0x80;
    return (struct stretch){bytes / 2, has_line ? (int8_t)change : 0, has_line};
}

static int64_t take_signed(struct reader *reader)
{
    uint64_t value = 0;
    uint8_t byte = 0x40;
    for (int shift = 0; (byte & 0x40) && shift < 36; shift += 6) {
        byte = take_byte(reader);
        value |= (uint64_t)(byte & 0x3f) << shift;
    }
    return value & 1 ? -(int64_t)(value >> 1) : (int64_t)(value >> 1);
}

/* From Python 3.11, only an entry's first byte has the top bit. It holds a form and a length. */
static struct stretch take_location(struct reader *reader)
{
    enum { ONE_LINE = 10, NO_COLUMNS = 13, LONG = 14, NO_LINE = 15 };
    uint8_t first = take_byte(reader);
    if (!(first & 0x80))
        return (struct stretch){0};
    int form = first >> 3 & 15;
    struct stretch stretch = {(first & 7) + 1, 0, form != NO_LINE};
    if (form == NO_COLUMNS || form == LONG)
        stretch.line_change = take_signed(reader);
    else if (form > ONE_LINE && form < NO_COLUMNS)
        stretch.line_change = form - ONE_LINE;
    return stretch;
}

int python_line(struct call call, bool foreign)
{
    const struct python_layout *layout = python_layout;
    int64_t line = (int64_t)member(call.place, layout->code.first_line, 4, foreign);
    uintptr_t table = member(call.place, layout->code.lines, sizeof table, foreign);
    size_t size = member(table, OBJECT_LENGTH, sizeof size, foreign);
    struct reader reader = open_member(table, BYTES_DATA, size & INT32_MAX, foreign);
    for (int64_t ahead = call.instruction; has_more(&reader);) {
        struct stretch stretch = layout->minor == 10 ? take_pair(&reader) : take_location(&reader);
        line += stretch.line_change;
        ahead -= stretch.instructions;
        if (ahead < 0)
            return stretch.has_line && line > 0 && line <= INT32_MAX ? (int)line : 0;
    }
    return 0;
}
