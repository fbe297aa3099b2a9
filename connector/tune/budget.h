/* Keeps what tuning holds within a limit, by letting go of what was used longest ago. */
#ifndef DAYU_TUNE_BUDGET_H
#define DAYU_TUNE_BUDGET_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* A member of whatever holds memory. All zeros but for `release` holds nothing. */
struct holding {
    struct holding *older, *newer;
    size_t bytes;
    uint64_t used;                            /* by the budget's clock; 0: never */
    void (*release)(struct holding *holding); /* frees the memory, and calls budget_return */
};

#define HOLDER(holding, type, member) ((type *)((char *)(holding)-offsetof(type, member)))

/* Each copy of HDF5 has its own budget and can release only what that holds; they share `held`. */
struct budget {
    atomic_size_t *held;
    size_t limit;
    uint64_t clock;
    struct holding *oldest, *newest;
};

#define BUDGET_ANY_TIME UINT64_MAX

/* Releases holdings that were last used before `since`, until `bytes` are free. Returns the bytes
 * that are free. A newcomer passes its own previous use: then a loop over more than fits keeps the
 * part that does, where plain ageing would drop each thing just before its next use. */
size_t budget_make_room(struct budget *budget, size_t bytes, uint64_t since);

/* Makes room in that way, and adds `bytes` to the holding. Returns 0 if they do not fit. */
size_t budget_take(struct budget *budget, struct holding *holding, size_t bytes, uint64_t since);
void budget_return(struct budget *budget, struct holding *holding);

/* Notes a use, after which the holding may be released. */
void budget_touch(struct budget *budget, struct holding *holding);

/* Keeps the holding from being released until it is touched. */
void budget_pin(struct budget *budget, struct holding *holding);

#endif
