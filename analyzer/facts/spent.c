#include "facts/spent.h"

#include "facts/deferred.h"
#include "facts/effort.h"
#include "facts/gaps.h"
#include "facts/typical.h"

/* HDF5's typical work, in seconds, apart from storage, filters and conversion. */
#define TYPICAL_OPEN 100e-6
#define PER_CALL 3e-6
#define PER_CHUNK 5e-6
#define PER_STRETCH 50e-9
#define PER_BYTE 0.2e-9

static double typical_of_hdf5(const Access *access, int action)
{
    double stretches = 0;
    FOR_EACH_VALUE (Operation, operation, access->operations)
        if (operation->action == action)
            stretches +=
                (double)operation_pieces(operation) + operation_steps(operation, access->dataset);
    Tally calls = access->calls[action];
    return (double)calls.count * PER_CALL + (double)calls.bytes * PER_BYTE +
           stretches * PER_STRETCH +
           (double)access_requests(access, action, action).count * PER_CHUNK;
}

/* Filters and conversions run inside HDF5's calls, where nothing times them. What storage leaves of
 * those calls is divided as the three would typically divide it. */
static void divide(Spent *spent, const Access *access, int action, double seconds)
{
    double elements =
        (double)access->calls[action].bytes / (double)MAX(1, access->dataset->element_size);
    double filter = access_typical_filtering(access, action);
    double conversion = elements * typical_conversion(access);
    double all =
        filter + conversion + (filter + conversion > 0 ? typical_of_hdf5(access, action) : 1);
    spent->of[WORK_FILTER] = seconds * filter / all;
    spent->of[WORK_CONVERSION] = seconds * conversion / all;
    spent->of[WORK_HDF5] = seconds * (all - filter - conversion) / all;
}

static void sum_up(Spent *spent)
{
    for (Work work = 0; work < KINDS_OF_WORK; work++)
        spent->total += spent->of[work];
}

Spent spent_on_transfers(const Facts *facts, const Access *access, int action)
{
    Spent spent = {0};
    double inside = time_seconds(access->calls[action].busy +
                                 (action == TRACE_WRITE ? access->calls[TRACE_RESIZE].busy : 0));
    double opening = action == access_main_action(access) ? time_seconds(access->open_time) : 0;
    double storage = time_seconds(access_requests(access, action, TRACE_READ).busy +
                                  access_requests(access, action, TRACE_WRITE).busy);

    if (access->dataset->kind != DATASET_ARRAY || access->dataset->file->format->is_store) {
        spent.of[WORK_STORAGE] = inside;
    } else {
        /* Closing a dataset packs and writes what its cache still holds. */
        double closing = action == TRACE_WRITE && access->dataset->chunks
                             ? MAX(0, opening - (double)access->opens * TYPICAL_OPEN)
                             : 0;
        opening -= closing;
        inside += closing + (action == TRACE_WRITE ? deferred_to_access(facts, access) : 0);
        spent.of[WORK_STORAGE] = MIN(storage, inside);
        divide(&spent, access, action, inside - spent.of[WORK_STORAGE]);
    }

    Around around = around_transfers(facts, access, action);
    spent.of[WORK_OPENING] = opening + around.opening;
    spent.of[WORK_FILTER] += around.filter;
    spent.of[WORK_AROUND] = around.rest;
    spent.inferred = around.opening + around.filter + around.rest;
    sum_up(&spent);
    return spent;
}

Spent spent_on_opening(const Facts *facts, const Opening *opening)
{
    Spent spent = {0};
    spent.of[WORK_OPENING] = opening->sniffing
                                 ? 0
                                 : time_seconds(opening->sniffed + opening_busy(opening)) -
                                       deferred_from_opening(facts, opening);
    spent.of[WORK_AROUND] = spent.inferred = around_opening(facts, opening);
    sum_up(&spent);
    return spent;
}

double spent_with_around(const Facts *facts, const Access *access, int action, double seconds)
{
    Around around = around_transfers(facts, access, action);
    double timed = time_seconds(access->calls[action].busy);
    return seconds + (timed > 0 ? MIN(1, seconds / timed) : 0) *
                         (around.opening + around.filter + around.rest);
}

void spent_add(Spent *sum, const Spent *more)
{
    for (Work work = 0; work < KINDS_OF_WORK; work++)
        sum->of[work] += more->of[work];
    sum->total += more->total;
    sum->inferred += more->inferred;
}

Work spent_largest(const Spent *spent)
{
    Work largest = 0;
    for (Work work = 0; work < KINDS_OF_WORK; work++)
        if (spent->of[work] > spent->of[largest])
            largest = work;
    return largest;
}

const char *work_name(Work work)
{
    static const char *const names[KINDS_OF_WORK] = {"opening",    "storage", "filter",
                                                     "conversion", "hdf5",    "library"};
    return names[work];
}
