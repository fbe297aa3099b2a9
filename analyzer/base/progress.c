#include "base/progress.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY_US = 500000, REFRESH_US = 100000 };

static GMutex lock;
static gint64 next_update;
static bool on_terminal, visible;

void progress_show(const char *label, int64_t done, int64_t total)
{
    if (!g_mutex_trylock(&lock))
        return;
    if (!next_update) {
        on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
        next_update = g_get_monotonic_time() + FIRST_DELAY_US;
    }
    if (on_terminal && g_get_monotonic_time() >= next_update) {
        next_update = g_get_monotonic_time() + REFRESH_US;
        visible = true;
        if (total > 0)
            fprintf(stderr, "\r%s: %.0f%%\033[K", label, 100.0 * (double)done / (double)total);
        else
            fprintf(stderr, "\r%s\033[K", label);
    }
    g_mutex_unlock(&lock);
}

void progress_clear(void)
{
    g_mutex_lock(&lock);
    if (visible)
        fputs("\r\033[K", stderr);
    visible = false;
    g_mutex_unlock(&lock);
}
