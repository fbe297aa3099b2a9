/* Any text as a connector string, and its lines as a command to name. */
#include "fuzzer.h"
#include "record/naming.h"
#include "record/options.h"

#include <string.h>

#define MAX_WORDS 16

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    struct options options = {0};
    options_read_string(&options, text);
    require(options.under_vol >= 0);
    require(memchr(options.task, '\0', sizeof options.task));
    require(memchr(options.directory, '\0', sizeof options.directory));

    const char *words[MAX_WORDS + 1] = {NULL};
    char name[OPTIONS_MAX_NAME], *rest = text;
    for (int i = 0; i < MAX_WORDS; i++)
        words[i] = strsep(&rest, "\n");
    naming_from_command(words, name);
    require(name[0]);
    free(text);
    return 0;
}
