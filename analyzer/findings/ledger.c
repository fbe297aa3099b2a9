#include "findings/ledger.h"

/* A saving of which more than this was read off the gaps between calls is an upper bound. */
#define MOSTLY_TIMED (1 / 3.0)

/* Waiting comes last, since every other saving shortens the steps. */
typedef enum { TURN_WASTE, TURN_TUNING, TURN_NOTES, TURN_WAITING, TURNS } Turn;

/* What one owner cost, and how much of it no finding has yet been given. */
typedef struct {
    double cost[MEASURES], left[MEASURES];
    const char *rule;               /* the last to draw on it */
    double left_for_rule[MEASURES]; /* findings of one rule are about different parts */
    const char *earlier_rule;
    double inferred; /* of its seconds, the share that was not timed */
    bool is_open;
} Account;

typedef struct {
    const Facts *facts;
    Account *accounts[KINDS]; /* by the owner's index */
    double *saved_by_step;
} Ledger;

static Step *step_of(const Saving *saving)
{
    if (saving->kind == OF_STEP)
        return saving->owner;
    if (saving->kind == OF_OPENING)
        return ((Opening *)saving->owner)->step;
    return ((Access *)saving->owner)->step;
}

static guint index_of(const Saving *saving)
{
    if (saving->kind == OF_STEP)
        return ((Step *)saving->owner)->index;
    if (saving->kind == OF_OPENING)
        return ((Opening *)saving->owner)->index;
    return ((Access *)saving->owner)->index;
}

static Account *account_of(Ledger *ledger, const Saving *saving)
{
    Account *account = &ledger->accounts[saving->kind][index_of(saving)];
    if (account->is_open)
        return account;
    account->is_open = true;

    const Step *step = step_of(saving);
    if (saving->kind == OF_STEP) {
        account->cost[SECONDS] = time_seconds(step->ended - step->began);
    } else {
        Spent spent = saving->kind == OF_OPENING
                          ? spent_on_opening(ledger->facts, saving->owner)
                          : spent_on_transfers(ledger->facts, saving->owner, saving->kind);
        account->cost[SECONDS] = spent.total;
        account->inferred = spent.total > 0 ? spent.inferred / spent.total : 0;
        if (saving->kind != OF_OPENING)
            account->cost[BYTES] = ((const Access *)saving->owner)->calls[saving->kind].bytes;
    }
    memcpy(account->left, account->cost, sizeof account->left);
    if (saving->kind == OF_STEP) {
        account->left[SECONDS] =
            MAX(0, account->left[SECONDS] - ledger->saved_by_step[step->index]);
        account->rule = "other findings";
    }
    return account;
}

/* A finding that would halve some I/O halves what is left of it. Returns what was refused. */
static double draw(Account *account, int measure, double asked)
{
    if (account->cost[measure] <= 0)
        return 0;
    double share = MIN(1, asked / account->cost[measure]);
    double taken = MIN(account->left[measure], share * account->left_for_rule[measure]);
    account->left[measure] -= taken;
    /* What is asked beyond the cost, such as bytes fetched in vain, shrinks along with it. */
    return MAX(0, asked - taken * MAX(1, asked / account->cost[measure]));
}

static void settle(Ledger *ledger, Finding *finding, const GArray *savings)
{
    double refused[MEASURES] = {0}, inferred = 0;
    FOR_EACH_VALUE (Saving, saving, savings) {
        Account *account = account_of(ledger, saving);
        if (account->rule != finding->rule) {
            account->earlier_rule = account->rule;
            account->rule = finding->rule;
            memcpy(account->left_for_rule, account->left, sizeof account->left);
        }
        double seconds = draw(account, SECONDS, saving->amount[SECONDS]);
        refused[SECONDS] += seconds;
        inferred += account->inferred * saving->amount[SECONDS];
        refused[BYTES] += draw(account, BYTES, saving->amount[BYTES]);
        ledger->saved_by_step[step_of(saving)->index] += saving->amount[SECONDS] - seconds;
        if (seconds > 0 && account->earlier_rule)
            finding->shared_with = account->earlier_rule;
    }
    finding->up_to = inferred > MOSTLY_TIMED * finding->seconds;
    finding->seconds_alone = finding->seconds;
    finding->seconds = MAX(0, finding->seconds - refused[SECONDS]);
    finding->bytes = MAX(0, finding->bytes - (int64_t)(refused[BYTES] + 0.5));
}

static double take_rest(Ledger *ledger, const char *rule, Kind kind, void *owner)
{
    Saving saving = {.kind = kind, .owner = owner};
    Account *account = account_of(ledger, &saving);
    double rest = account->left[SECONDS];
    account->left[SECONDS] = account->left[BYTES] = 0;
    account->rule = rule;
    ledger->saved_by_step[step_of(&saving)->index] += rest;
    return rest;
}

/* A step that goes takes all its I/O with it, and leaves none to be tuned. */
static void settle_removals(Ledger *ledger, const GPtrArray *findings)
{
    g_autoptr(GHashTable) removed = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, findings) {
        if (!finding->removes_steps)
            continue;
        double rest = 0;
        FOR_EACH (Step, step, finding->steps) {
            if (!g_hash_table_add(removed, step))
                continue;
            FOR_EACH (Access, access, step->accesses)
                rest += take_rest(ledger, finding->rule, OF_READS, access) +
                        take_rest(ledger, finding->rule, OF_WRITES, access);
            FOR_EACH (Opening, opening, step->openings)
                rest += take_rest(ledger, finding->rule, OF_OPENING, opening);
        }
        finding->seconds += rest;
        finding->seconds_alone += rest;
    }
}

static Turn turn_of(const Finding *finding)
{
    FOR_EACH_VALUE (Saving, saving, finding->savings)
        if (saving->kind == OF_STEP)
            return TURN_WAITING;
    if (finding->severity == SEVERITY_NOTE)
        return TURN_NOTES;
    return finding->depends_on_saving ? TURN_TUNING : TURN_WASTE;
}

/* Only now are the figures final. */
static void explain_shares(const GPtrArray *findings)
{
    FOR_EACH (Finding, finding, findings) {
        json_object_set_new(finding->details, "seconds_alone", json_real(finding->seconds_alone));
        json_object_set_new(finding->details, "up_to", json_boolean(finding->up_to));
        if (finding->shared_with && finding->seconds < 0.9 * finding->seconds_alone)
            finding_add_evidence(finding,
                                 "Alone it would save %s; part of that is counted under %s.",
                                 say_seconds(finding->seconds_alone).text, finding->shared_with);
    }
}

static void demote_trifles(Inquiry *inquiry)
{
    double io_seconds = 0;
    FOR_EACH (Step, step, inquiry->workflow->steps)
        io_seconds += time_seconds(step->io_time);
    double least = MAX(threshold(inquiry, WARNING_MIN_SECONDS),
                       threshold(inquiry, WARNING_MIN_SHARE) * io_seconds);

    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    FOR_EACH (Finding, finding, inquiry->findings)
        if (finding->depends_on_saving && finding->severity == SEVERITY_WARNING)
            g_ptr_array_add(candidates, finding);
    g_autoptr(GPtrArray) groups = findings_group_alike(candidates);
    FOR_EACH (GPtrArray, group, groups) {
        double seconds = 0;
        FOR_EACH (Finding, finding, group)
            seconds += finding->seconds;
        FOR_EACH (Finding, finding, group)
            finding->severity = seconds < least ? SEVERITY_NOTE : SEVERITY_WARNING;
    }
}

void ledger_settle(Inquiry *inquiry)
{
    const Workflow *workflow = inquiry->workflow;
    Ledger ledger = {.facts = inquiry->facts,
                     .accounts = {[OF_READS] = g_new0(Account, workflow->access_count),
                                  [OF_WRITES] = g_new0(Account, workflow->access_count),
                                  [OF_OPENING] = g_new0(Account, workflow->opening_count),
                                  [OF_STEP] = g_new0(Account, workflow->steps->len)},
                     .saved_by_step = g_new0(double, workflow->steps->len)};

    for (Turn turn = 0; turn < TURNS; turn++) {
        FOR_EACH (Finding, finding, inquiry->findings) {
            if (turn_of(finding) != turn)
                continue;
            g_autoptr(GArray) savings = finding->savings ? g_array_ref(finding->savings)
                                                         : savings_presume(inquiry->facts, finding);
            settle(&ledger, finding, savings);
        }
        if (turn == TURN_WASTE)
            settle_removals(&ledger, inquiry->findings);
    }
    explain_shares(inquiry->findings);
    demote_trifles(inquiry);

    for (int kind = 0; kind < KINDS; kind++)
        g_free(ledger.accounts[kind]);
    g_free(ledger.saved_by_step);
}
