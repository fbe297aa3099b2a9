/* Reads .eh_frame, as the System V ABI and DWARF describe it. The C library's backtrace() loads
 * libgcc, allocates, may lock and abort, and takes ten times as long as following stored rules. */
#include "stack/unwind_rule.h"

#include <string.h>

static const struct unwind_rule stop = {.base = UNWIND_STOP};

#if defined(__x86_64__)

enum { FRAME_POINTER = 6, STACK_POINTER = 7, RETURN_ADDRESS = 16, REALIGNED = -1, UNKNOWN = -2 };
enum { WORD = 8, MAX_REMEMBERED = 4 };

/* Pointer encodings: 4 bytes, with a sign or relative to their own place or to the index. */
enum { UNSIGNED_4 = 0x03, RELATIVE_4 = 0x1b, INDEXED_4 = 0x3b };
enum { OP_DEREF = 0x06, OP_FRAME_POINTER_PLUS = 0x70 + FRAME_POINTER };

enum instruction {
    NOP = 0x00,
    ADVANCE_1 = 0x02,
    ADVANCE_2,
    ADVANCE_4,
    OFFSET_EXTENDED,
    RESTORE_EXTENDED,
    UNDEFINED,
    SAME_VALUE,
    REGISTER,
    REMEMBER_STATE,
    RESTORE_STATE,
    DEFINE_TOP,
    DEFINE_TOP_REGISTER,
    DEFINE_TOP_OFFSET,
    DEFINE_TOP_EXPRESSION,
    EXPRESSION,
    ARGUMENTS_SIZE = 0x2e,
    /* These hold an operand in their lower six bits. */
    ADVANCE = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0
};

struct state {
    int base; /* a register, REALIGNED or UNKNOWN */
    int offset;
    int saved_frame; /* as in the rule, or UNKNOWN */
    bool returns;
};

struct machine {
    const uint8_t *at;
    int64_t distance; /* from the code that `now` describes to the call */
    struct state now, remembered[MAX_REMEMBERED];
    int depth;
};

static int32_t int32_at(const uint8_t *at)
{
    int32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static int64_t take_number(const uint8_t **at, bool has_sign)
{
    uint64_t value = 0;
    int shift = 0;
    for (uint8_t byte = 0x80; (byte & 0x80) && shift < 63; shift += 7) {
        byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    bool negative = has_sign && value >> (shift - 1);
    return (int64_t)(negative ? value | ~(uint64_t)0 << shift : value);
}

static int take(struct machine *machine)
{
    return (int)take_number(&machine->at, false);
}

static void advance(struct machine *machine, size_t size)
{
    uint32_t bytes = 0;
    memcpy(&bytes, machine->at, size);
    machine->at += size;
    machine->distance -= bytes;
}

static void note_saved(struct machine *machine, int reg, int words)
{
    if (reg == FRAME_POINTER)
        machine->now.saved_frame = words;
    if (reg == RETURN_ADDRESS)
        machine->now.returns = words == 1;
}

/* Compilers use one expression, for frames that they realign. */
static void define_top_by_expression(struct machine *machine)
{
    int size = take(machine);
    const uint8_t *at = machine->at;
    machine->at += size;
    machine->now.base = UNKNOWN;
    if (*at++ != OP_FRAME_POINTER_PLUS)
        return;
    machine->now.offset = (int)-take_number(&at, true);
    if (*at++ == OP_DEREF && at == machine->at)
        machine->now.base = REALIGNED;
}

static bool execute(struct machine *machine)
{
    int byte = *machine->at++, operand = byte & 0x3f;
    switch (byte & RESTORE ? byte & RESTORE : byte) {
    case NOP:
        return true;
    case ADVANCE:
        machine->distance -= operand;
        return true;
    case ADVANCE_1:
    case ADVANCE_2:
    case ADVANCE_4:
        advance(machine, (size_t)1 << (byte - ADVANCE_1));
        return true;
    case OFFSET:
    case OFFSET_EXTENDED:
        operand = byte & OFFSET ? operand : take(machine);
        note_saved(machine, operand, take(machine));
        return true;
    case RESTORE:
    case RESTORE_EXTENDED:
    case SAME_VALUE:
    case UNDEFINED:
        note_saved(machine, byte & RESTORE ? operand : take(machine), 0);
        return true;
    case REGISTER:
    case EXPRESSION:
        note_saved(machine, take(machine), UNKNOWN);
        operand = take(machine);
        machine->at += byte == EXPRESSION ? operand : 0;
        return true;
    case REMEMBER_STATE:
        if (machine->depth == MAX_REMEMBERED)
            return false;
        machine->remembered[machine->depth++] = machine->now;
        return true;
    case RESTORE_STATE:
        if (!machine->depth)
            return false;
        machine->now = machine->remembered[--machine->depth];
        return true;
    case DEFINE_TOP:
        machine->now.base = take(machine);
        machine->now.offset = take(machine);
        return true;
    case DEFINE_TOP_REGISTER:
        machine->now.base = take(machine);
        return true;
    case DEFINE_TOP_OFFSET:
        machine->now.offset = take(machine);
        return true;
    case DEFINE_TOP_EXPRESSION:
        define_top_by_expression(machine);
        return true;
    case ARGUMENTS_SIZE:
        take(machine);
        return true;
    default:
        return false;
    }
}

/* Runs the rest of an entry, from the length of its augmentation on, up to the call. */
static bool run(struct machine *machine, const uint8_t *entry)
{
    const uint8_t *end = entry + sizeof(int32_t) + int32_at(entry);
    int augmentation = take(machine);
    machine->at += augmentation;
    while (machine->at < end && machine->distance >= 0)
        if (!execute(machine))
            return false;
    return true;
}

/* What functions share comes first: length, id, version, a string, and the units. */
static bool run_common_entry(struct machine *machine, const uint8_t *entry)
{
    const char *augmentation = (const char *)entry + 9;
    machine->at = (const uint8_t *)augmentation + strlen(augmentation) + 1;
    if (augmentation[0] != 'z' || machine->at[-2] != 'R' || take(machine) != 1 ||
        take_number(&machine->at, true) != -WORD || take(machine) != RETURN_ADDRESS)
        return false;
    uint8_t encoding = machine->at[machine->at[0]];
    return (encoding == RELATIVE_4 || encoding == UNSIGNED_4) && run(machine, entry);
}

/* The index is a header, then sorted pairs of a function's start and its entry. */
static const uint8_t *find_entry(const uint8_t *index, uintptr_t call, int64_t *distance)
{
    if (!index || memcmp(index, (uint8_t[]){1, RELATIVE_4, UNSIGNED_4, INDEXED_4}, 4) != 0)
        return NULL;
    const uint8_t *pairs = index + 12, *entry = NULL;
    for (int32_t low = 0, high = int32_at(index + 8); low < high;) {
        int32_t middle = low + (high - low) / 2;
        int64_t past_start = (int64_t)(call - (uintptr_t)index) - int32_at(pairs + 8L * middle);
        if (past_start < 0) {
            high = middle;
        } else {
            low = middle + 1;
            entry = index + int32_at(pairs + 8L * middle + 4);
            *distance = past_start;
        }
    }
    return entry;
}

static struct unwind_rule rule_of(struct state state)
{
    struct unwind_rule rule = {.offset = state.offset / WORD};
    if (!state.returns || rule.offset * WORD != state.offset)
        return stop;
    if (state.base == REALIGNED) {
        rule.base = UNWIND_REALIGNED;
        return rule;
    }
    rule.base = state.base == STACK_POINTER ? UNWIND_STACK : UNWIND_FRAME;
    rule.saved_frame = state.saved_frame;
    bool known = state.base == STACK_POINTER || state.base == FRAME_POINTER;
    return known && rule.saved_frame == state.saved_frame ? rule : stop;
}

/* A function's entry: length, the way back to the common entry, start, and size. */
struct unwind_rule unwind_rule_find(const struct module *module, uintptr_t return_address)
{
    struct machine machine = {.now.base = UNKNOWN};
    const uint8_t *entry = find_entry(module->unwind_index, return_address - 1, &machine.distance);
    if (!entry || int32_at(entry) <= 0 || machine.distance >= int32_at(entry + 12) ||
        !run_common_entry(&machine, entry + 4 - int32_at(entry + 4)))
        return stop;
    machine.at = entry + 16;
    return run(&machine, entry) ? rule_of(machine.now) : stop;
}

#else

/* AArch64's ABI keeps a chain of frame records. */
struct unwind_rule unwind_rule_find(const struct module *module, uintptr_t return_address)
{
    (void)module;
    (void)return_address;
#if defined(__aarch64__)
    (void)stop;
    return (struct unwind_rule){.base = UNWIND_FRAME, .offset = 2, .saved_frame = 2};
#else
    return stop;
#endif
}

#endif
