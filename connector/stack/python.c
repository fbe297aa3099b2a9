/* Finds the interpreter, and walks its frames. */
#include "stack/python.h"

#include "stack/memo.h"
#include "stack/python_layout.h"
#include "trace/hot.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* None of these needs the interpreter's lock. */
#define IF_PYTHON extern __attribute__((weak))
IF_PYTHON const char *Py_GetVersion(void);
IF_PYTHON int Py_IsInitialized(void);
IF_PYTHON int PyGILState_Check(void);
IF_PYTHON void *PyGILState_GetThisThreadState(void);
IF_PYTHON void _PyEval_EvalFrameDefault(void);
IF_PYTHON const char PyCode_Type[], PyUnicode_Type[];

enum { LARGEST_VIEW = 256, MOST_THREADS = 4096, REFERENCE_TAGS = 3, BYTES_OF_INSTRUCTION = 2 };

static const struct python_layout layouts[] = {
    {10, 0, {24, -1}, {32, 24, 96, 0}, {40, 104, 120, 0, 0}, {2, 48, 72}},
    {11, 0, {56, 8}, {32, 48, 56, 0}, {72, 112, 136, 184, 0}, {2, 48, 72}},
    {12, 0, {56, 0}, {0, 8, 56, 0}, {68, 112, 136, 192, 0}, {2, 40, 56}},
    {13, 0, {72, -1}, {0, 8, 56, 0}, {68, 112, 136, 200, 0}, {2, 40, 56}},
    {13, 16, {72, -1}, {0, 8, 56, 0}, {68, 112, 136, 200, 0}, {2, 40, 56}},
    {14, 0, {72, -1}, {0, 8, 56, 0}, {68, 112, 136, 208, 0}, {2, 40, 56}},
    {14, 16, {72, -1}, {0, 8, 56, 72}, {68, 112, 136, 216, 208}, {8, 40, 56}},
};

HOT_DATA const struct python_layout *python_layout;

/* The version reads "3.12.1 (main, ...". Layouts change until a release's first candidate. */
uintptr_t python_start(void)
{
    if (!_PyEval_EvalFrameDefault || !Py_GetVersion)
        return 0;
    const char *version = Py_GetVersion();
    char stage = version[strspn(version, "0123456789.")];
    bool is_settled = strncmp(version, "3.", 2) == 0 && stage != 'a' && stage != 'b';
    for (size_t i = 0; is_settled && i < sizeof layouts / sizeof *layouts; i++)
        if (layouts[i].minor == strtol(version + 2, NULL, 10) &&
            !layouts[i].padding == !strstr(version, "free-threading"))
            python_layout = &layouts[i];
    return (uintptr_t)_PyEval_EvalFrameDefault;
}

const char *python_view(uintptr_t address, size_t size, bool foreign, void *spare)
{
    if (!foreign || !address)
        return (const char *)address;
    struct iovec to = {spare, size}, from = {(void *)address, size};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)size ? spare : NULL;
}

static uintptr_t word_in(const char *view, int offset)
{
    return *(const uintptr_t *)(view + offset);
}

static uintptr_t word_at(uintptr_t address, int offset, bool foreign)
{
    uintptr_t spare;
    const char *view = address ? python_view(address + offset, sizeof spare, foreign, &spare) : 0;
    return view ? word_in(view, 0) : 0;
}

/* Finalizing frees the states of threads that still run. */
HOT_CODE uintptr_t python_thread(void)
{
    return python_layout && Py_IsInitialized() ? (uintptr_t)PyGILState_GetThisThreadState() : 0;
}

bool python_holds_lock(void)
{
    return PyGILState_Check();
}

uintptr_t python_first_thread(uintptr_t thread)
{
    if (!word_at(thread, THREAD_OLDER, false))
        return thread;
    for (int i = 0; i < MOST_THREADS; i++) {
        uintptr_t older;
        if (!python_view(thread + THREAD_OLDER, sizeof older, true, &older))
            break;
        if (!older)
            return thread;
        thread = older;
    }
    return 0;
}

/* A script that is run and freed leaves its addresses to the next, so its name counts too. */
static uint32_t mark_of(const char *code, bool foreign)
{
    const struct python_layout *layout = python_layout;
    uintptr_t file = word_in(code, layout->code.file);
    uint64_t key = memo_mix(file << 16, word_in(code, layout->code.lines));
    key = memo_mix(key, *(const uint32_t *)(code + layout->code.first_line));
    const char *name = (const char *)file + layout->padding;
    if (foreign || word_in(name, OBJECT_TYPE) != (uintptr_t)PyUnicode_Type)
        return (uint32_t)key;
    return (uint32_t)memo_mix_bytes(key, name + layout->string.ascii_data,
                                    word_in(name, OBJECT_LENGTH));
}

static int64_t instruction_of(const char *frame, uintptr_t code)
{
    const struct python_layout *layout = python_layout;
    if (!layout->code.bytecode)
        return *(const int32_t *)(frame + layout->frame.instruction);
    uintptr_t start = code + layout->code.bytecode;
    int32_t copy = layout->frame.copy ? *(const int32_t *)(frame + layout->frame.copy) : 0;
    if (copy > 0) /* the copies follow their count */
        start = word_at(word_at(code, layout->code.copies, true), (copy + 1) * 8, true);
    return (int64_t)(word_in(frame, layout->frame.instruction) - start) / BYTES_OF_INSTRUCTION;
}

/* The interpreter's own entry frames have no code, and a frame that is being set up no place. */
static bool take_call(const char *frame, bool foreign, struct call *call)
{
    const struct python_layout *layout = python_layout;
    uintptr_t spare[LARGEST_VIEW / sizeof(uintptr_t)];
    uintptr_t object = word_in(frame, layout->frame.code) & ~(uintptr_t)REFERENCE_TAGS;
    const char *code = python_view(object ? object + layout->padding : 0,
                                   layout->code.lines + sizeof(uintptr_t), foreign, spare);
    if (!code || word_in(code, OBJECT_TYPE) != (uintptr_t)PyCode_Type)
        return false;
    int64_t instruction = instruction_of(frame, object + layout->padding);
    *call = (struct call){object, (int32_t)instruction, mark_of(code, foreign)};
    return instruction >= 0 && instruction <= INT32_MAX;
}

int python_calls(uintptr_t thread, bool foreign, struct call *calls, int capacity)
{
    const struct python_layout *layout = python_layout;
    uintptr_t spare[LARGEST_VIEW / sizeof(uintptr_t)];
    int last_member = layout->frame.copy ? layout->frame.copy : layout->frame.instruction;
    uintptr_t address = word_at(thread, layout->thread.frame, foreign);
    if (layout->thread.through >= 0)
        address = word_at(address, layout->thread.through, foreign);

    int count = 0;
    for (int steps = 0; count < capacity && steps < 2 * capacity && Py_IsInitialized(); steps++) {
        const char *frame = python_view(address, last_member + sizeof(uintptr_t), foreign, spare);
        if (!frame)
            break;
        count += take_call(frame, foreign, &calls[count]);
        address = word_in(frame, layout->frame.caller);
    }
    return count;
}
