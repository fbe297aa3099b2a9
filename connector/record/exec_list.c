/* The forms of exec that take a list, which no wrapper can pass on as it is. */
#include "record/record.h"

#include <unistd.h>

int dayu_record_exec_list(enum dayu_exec_form form, const char *program, const char *first,
                          va_list rest)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);

    char *words[count];
    words[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        words[i] = va_arg(rest, char *);

    dayu_record_ending(TRACE_ENDING_EXEC);
    if (form == DAYU_EXECLE)
        execve(program, words, va_arg(rest, char *const *));
    else if (form == DAYU_EXECLP)
        execvp(program, words);
    else
        execv(program, words);
    dayu_record_ending(TRACE_ENDING_UNSEEN);
    return -1;
}
