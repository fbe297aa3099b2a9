#include "base/progress.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { FIRST_DELAY_US = 500000, REFRESH_US = 100000, NO_SHARE = -1 };

static GMutex drawing;
static const char *_Atomic work; /* NULL: none */
static atomic_int percent;
static atomic_bool visible;

void progress_show(const char *label, int64_t done, int64_t total)
{
    atomic_store_explicit(&percent,
                          total > 0 ? (int)(100.0 * (double)done / (double)total) : NO_SHARE,
                          memory_order_relaxed);
    atomic_store_explicit(&work, label, memory_order_relaxed);
}

void progress_refresh(void)
{
    static gint64 began, next;
    gint64 now = g_get_monotonic_time();
    if (!began) {
        bool on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
        began = now;
        next = on_terminal ? now + FIRST_DELAY_US : G_MAXINT64;
    }
    if (now < next)
        return;
    next = now + REFRESH_US;
    g_mutex_lock(&drawing);
    const char *label = work;
    int share = percent, seconds = (int)((now - began) / G_USEC_PER_SEC);
    visible = visible || label;
    if (label && share != NO_SHARE)
        fprintf(stderr, "\r%s: %d%% (%d s)\033[K", label, share, seconds);
    else if (label)
        fprintf(stderr, "\r%s (%d s)\033[K", label, seconds);
    g_mutex_unlock(&drawing);
}

void progress_erase(void)
{
    work = NULL;
    if (atomic_exchange(&visible, false) &&
        write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1) < 0)
        return;
}

void progress_clear(void)
{
    g_mutex_lock(&drawing);
    progress_erase();
    g_mutex_unlock(&drawing);
}
