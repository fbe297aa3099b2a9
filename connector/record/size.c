/* Reads amounts of memory as people type them, whatever the program's locale. */
#include "record/record.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define SMALLEST 0x1p20
#define LARGEST 0x1p50

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* As in coreutils, "M" and "MiB" count in 1,024s and "MB" in 1,000s. Returns 0 for no unit. */
static double unit_of(const char *text)
{
    static const char prefixes[] = "kmgt";
    size_t length = strcspn(text, BLANKS);
    if (text[length + strspn(text + length, BLANKS)])
        return 0;
    if (!length || (length == 1 && (*text | ' ') == 'b'))
        return 1;
    const char *prefix = strchr(prefixes, *text | ' ');
    bool decimal = length == 2 && (text[1] | ' ') == 'b';
    if (!prefix || (!decimal && strncasecmp(text + 1, "ib", length - 1) != 0))
        return 0;
    double unit = 1;
    for (const char *at = prefixes; at <= prefix; at++)
        unit *= decimal ? 1000 : 1024;
    return unit;
}

const char *dayu_record_read_size(const char *text, size_t *bytes)
{
    double number = 0, divisor = 1;
    bool has_digit = false, has_point = false;
    for (text += strspn(text, BLANKS); is_digit(*text) || (*text == '.' && !has_point); text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        has_digit = true;
        number = number * 10 + (*text - '0');
        divisor *= has_point ? 10 : 1;
    }
    double unit = unit_of(text + strspn(text, BLANKS)), size = number / divisor * unit;
    if (!has_digit || unit == 0)
        return "is no size; write it like 512MiB or 1.5GB";
    if (size < SMALLEST)
        return unit == 1 ? "counts bytes, and is under 1MiB; add a unit, as in 512MiB"
                         : "is too small; give at least 1MiB";
    if (!(size <= LARGEST))
        return "is too large; give at most 1024TiB";
    *bytes = (size_t)size;
    return NULL;
}
