#include "trace/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#define MAX_WORD 64
#define MIN_PREFIX 3

static bool same(char one, char other)
{
    return tolower((unsigned char)one) == tolower((unsigned char)other);
}

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

/* Insertions, deletions, changes and swaps of neighbours count one each. */
static size_t distance(const char *word, size_t length, const char *choice, size_t choice_length)
{
    uint8_t costs[MAX_WORD + 1][MAX_WORD + 1];
    for (size_t i = 0; i <= length; i++) {
        for (size_t j = 0; j <= choice_length; j++) {
            size_t cost = i + j;
            if (i && j) {
                cost = least(costs[i - 1][j], costs[i][j - 1]) + 1;
                cost = least(cost, costs[i - 1][j - 1] + !same(word[i - 1], choice[j - 1]));
            }
            if (i > 1 && j > 1 && same(word[i - 1], choice[j - 2]) &&
                same(word[i - 2], choice[j - 1]))
                cost = least(cost, costs[i - 2][j - 2] + 1);
            costs[i][j] = (uint8_t)cost;
        }
    }
    return costs[length][choice_length];
}

const char *trace_nearest(const char *word, const char *const *choices)
{
    size_t length = strnlen(word, MAX_WORD);
    const char *nearest = NULL;
    size_t best = SIZE_MAX;
    for (; *choices; choices++) {
        size_t choice_length = strnlen(*choices, MAX_WORD);
        size_t shared = least(length, choice_length);
        size_t edits = distance(word, length, *choices, choice_length);
        bool close = edits <= (length + 1) / 3;
        bool prefix = shared >= MIN_PREFIX && !strncasecmp(word, *choices, shared);
        if ((close || prefix) && edits < best) {
            best = edits;
            nearest = *choices;
        }
    }
    return nearest;
}
