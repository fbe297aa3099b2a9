/* Records call stacks as a tree of frame rows, each path of which is stored once. */
#include "record/recorder.h"
#include "trace/hot.h"

#include "stack/memo.h"
#include "stack/module.h"
#include "stack/python.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_CALLS = PATH_MAX / sizeof(struct call), MOST_COMPILED_BELOW_PYTHON = 48 };
enum { LONGEST_FUNCTION = 256 };

HOT_DATA static struct module interpreter;

/* From `foreign` on, the calls are the main thread's. An empty one stands before them. */
struct stack {
    struct call *calls;
    int count, foreign;
};

void stacks_start(void)
{
    uintptr_t address = python_start();
    if (address)
        module_find(address, &interpreter);
}

/* The keys of rows hold for one epoch. */
static uint64_t first_key(enum trace_table table)
{
    return memo_mix((uint64_t)dayu_record_epoch << 8, table);
}

static int32_t append_code(uint64_t key, struct trace_code *row)
{
    SCOPED_PATH resolved = dayu_record_borrow_path();
    struct stat status;
    row->size = -1;
    /* A library's folder may be on a server, which every rank would ask. */
    bool is_known = row->kind == TRACE_CODE_LIBRARY && row->build_id && row->path[0] == '/';
    if (!is_known && row->path[0] != '<' && stat(row->path, &status) == 0) {
        row->size = status.st_size;
        row->mtime = status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec;
        if (row->kind == TRACE_CODE_PROGRAM
                ? files_follow_link(row->path, resolved)
                : row->path[0] != '/' && dayu_record_resolve(row->path, resolved))
            row->path = resolved;
    }
    const struct trace_code *stored = dayu_record_append(TRACE_CODE, row);
    memo_put(key, stored ? stored->id : 0);
    return stored ? stored->id : 0;
}

static void describe_compiled(struct call call, struct trace_frame *row)
{
    struct module module;
    if (!module_find(call.place - 1, &module))
        return;
    uint64_t key = memo_mix(memo_mix(first_key(TRACE_CODE), module.start), module.end);
    row->address = (int64_t)(call.place - module.bias);
    row->code = (int32_t)memo_get(key);
    if (row->code)
        return;
    char build_id[MODULE_BUILD_ID_TEXT];
    module_build_id(&module, build_id);
    struct trace_code code = {
        .path = module.name[0] ? module.name : "/proc/self/exe",
        .build_id = build_id[0] ? build_id : NULL,
        .kind = module.name[0] ? TRACE_CODE_LIBRARY : TRACE_CODE_PROGRAM,
    };
    row->code = append_code(key, &code);
}

static void describe_python(struct call call, bool foreign, struct trace_frame *row)
{
    SCOPED_PATH path = dayu_record_borrow_path();
    row->line = python_line(call, foreign);
    if (!path || !row->line)
        return;
    python_file(call, foreign, path, PATH_MAX);
    uint64_t key = memo_mix_bytes(first_key(TRACE_CODE), path, strlen(path));
    row->code = (int32_t)memo_get(key);
    if (!row->code && path[0])
        row->code = append_code(key, &(struct trace_code){.path = path});
}

/* A call that cannot be described is left out. */
static int32_t append_frame(struct call call, bool foreign, int32_t caller)
{
    char function[LONGEST_FUNCTION];
    struct trace_frame row = {.caller = caller};
    if (call.instruction == CALL_COMPILED) {
        describe_compiled(call, &row);
    } else if (call.place) {
        describe_python(call, foreign, &row);
        python_function(call, foreign, function, sizeof function);
        row.function = function;
    }
    if (call.place && !row.code)
        return caller;
    const struct trace_frame *stored = dayu_record_append(TRACE_FRAME, &row);
    return stored ? stored->id : 0;
}

static uint64_t key_with(uint64_t key, struct call call)
{
    return memo_mix(memo_mix(key, call.place), (uint64_t)call.mark << 32 ^ call.instruction);
}

static int32_t intern(const struct stack *stack)
{
    uint64_t outermost = first_key(TRACE_FRAME), key = outermost;
    for (int i = stack->count; i--;)
        key = key_with(key, stack->calls[i]);
    int32_t id = (int32_t)memo_get(key);
    if (id)
        return id;

    key = outermost;
    for (int i = stack->count; i--;) {
        key = key_with(key, stack->calls[i]);
        int32_t known = (int32_t)memo_get(key);
        id = known ? known : append_frame(stack->calls[i], i >= stack->foreign, id);
        if (!known)
            memo_put(key, id);
    }
    return id;
}

static void add_main_thread(struct stack *stack, uintptr_t thread)
{
    uintptr_t first = stack->count < MOST_CALLS ? python_first_thread(thread) : 0;
    if (!first || first == thread)
        return;
    stack->calls[stack->count++] = (struct call){0};
    stack->foreign = stack->count;
    stack->count +=
        python_calls(first, true, stack->calls + stack->count, MOST_CALLS - stack->count);
}

HOT_CODE static int32_t take_stack(bool with_main_thread)
{
    if (!recorder.options.sites)
        return 0;
    int error = errno;
    recorder_notice_fork();
    SCOPED_PATH buffer = dayu_record_borrow_path();
    if (!buffer)
        return 0;
    struct stack stack = {(struct call *)buffer, 0, MOST_CALLS};
    uintptr_t thread = python_thread();
    /* Python code that lists the libraries holds the loader's lock, and waits for Python's. */
    if (!thread || !module_find_locks() || !python_holds_lock())
        stack.count = compiled_calls(stack.calls, thread ? MOST_COMPILED_BELOW_PYTHON : MOST_CALLS,
                                     interpreter.start, interpreter.end);
    if (thread)
        stack.count +=
            python_calls(thread, false, stack.calls + stack.count, MOST_CALLS - stack.count);
    if (thread && with_main_thread)
        add_main_thread(&stack, thread);
    int32_t id = intern(&stack);
    errno = error;
    return id;
}

HOT_CODE int32_t dayu_record_stack(void)
{
    return take_stack(false);
}

int32_t stacks_take_for_opening(void)
{
    return take_stack(true);
}
