#include "budget.h"

size_t budget_make_room(struct budget *budget, size_t bytes, uint64_t since)
{
    for (;;) {
        size_t held = atomic_load(budget->held);
        size_t room = held < budget->limit ? budget->limit - held : 0;
        struct holding *oldest = budget->oldest;
        if (room >= bytes || !oldest || oldest->used >= since)
            return room;
        budget_pin(budget, oldest);
        oldest->release(oldest);
    }
}

size_t budget_take(struct budget *budget, struct holding *holding, size_t bytes, uint64_t since)
{
    if (bytes > budget->limit || budget_make_room(budget, bytes, since) < bytes)
        return 0;
    /* Another copy of HDF5 may have taken the room meanwhile. */
    if (atomic_fetch_add(budget->held, bytes) + bytes > budget->limit) {
        atomic_fetch_sub(budget->held, bytes);
        return 0;
    }
    holding->bytes += bytes;
    return bytes;
}

void budget_return(struct budget *budget, struct holding *holding)
{
    budget_pin(budget, holding);
    if (holding->bytes)
        atomic_fetch_sub(budget->held, holding->bytes);
    holding->bytes = 0;
}

void budget_touch(struct budget *budget, struct holding *holding)
{
    holding->used = ++budget->clock;
    if (!holding->bytes || budget->newest == holding)
        return;
    budget_pin(budget, holding);
    holding->older = budget->newest;
    *(budget->newest ? &budget->newest->newer : &budget->oldest) = holding;
    budget->newest = holding;
}

void budget_pin(struct budget *budget, struct holding *holding)
{
    if (!holding->older && budget->oldest != holding)
        return;
    *(holding->older ? &holding->older->newer : &budget->oldest) = holding->newer;
    *(holding->newer ? &holding->newer->older : &budget->newest) = holding->older;
    holding->older = holding->newer = NULL;
}
