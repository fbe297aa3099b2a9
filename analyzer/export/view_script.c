/* The script takes the sources' shapes as it finds them wherever it can, so that it also serves
 * later runs that write more or less. */
#include "export/views.h"
#include "region/boxes.h"

typedef enum { FORM_JOINED, FORM_STACKED, FORM_PLACED, FORM_END } Form;

static const char preamble[] =
    "def source(path, name):\n"
    "    with h5py.File(os.path.join(os.path.dirname(OUTPUT), path), \"r\") as f:\n"
    "        names = path.replace(\"%\", \"%%\"), name.replace(\"%\", \"%%\")\n"
    "        return h5py.VirtualSource(*names, f[name].shape, f[name].dtype)\n";

static const char *const functions[FORM_END] = {
    [FORM_JOINED] =
        "def join(axis, parts):\n"
        "    shape, at = list(parts[0].shape), 0\n"
        "    shape[axis] = sum(part.shape[axis] for part in parts)\n"
        "    layout = h5py.VirtualLayout(tuple(shape), parts[0].dtype)\n"
        "    for part in parts:\n"
        "        layout[(slice(None),) * axis + (slice(at, at + part.shape[axis]),)] = part\n"
        "        at += part.shape[axis]\n"
        "    return layout\n",
    [FORM_STACKED] = "def stack(axis, parts):\n"
                     "    shape = (*parts[0].shape[:axis], len(parts), *parts[0].shape[axis:])\n"
                     "    layout = h5py.VirtualLayout(shape, parts[0].dtype)\n"
                     "    for at, part in enumerate(parts):\n"
                     "        layout[(slice(None),) * axis + (at,)] = part\n"
                     "    return layout\n",
    [FORM_PLACED] = "def place(shape, parts):\n"
                    "    layout = h5py.VirtualLayout(shape, parts[0][0].dtype)\n"
                    "    for part, origin, target in parts:\n"
                    "        layout[target] = part[origin] if origin else part\n"
                    "    return layout\n"};

/* Bytes that are no UTF-8 become the surrogates that Python's file names use for them. */
static void write_literal(FILE *output, const char *text)
{
    fputc('"', output);
    while (*text) {
        gunichar letter = g_utf8_get_char_validated(text, -1);
        if (letter >= (gunichar)-2) {
            fprintf(output, "\\udc%02x", (unsigned char)*text++);
            continue;
        }
        if (letter < 0x80 && g_ascii_isprint(letter) && letter != '"' && letter != '\\')
            fputc((int)letter, output);
        else
            fprintf(output, "\\U%08x", letter);
        text = g_utf8_next_char(text);
    }
    fputc('"', output);
}

static Box bounds_of(const Region *region)
{
    Box box;
    region_bounds(region, &box);
    return box;
}

/* Whether the pieces are whole sources, which follow each other along the axis and span the rest.
 */
static bool has_form(const View *view, Form form, int axis)
{
    const Dataset *dataset = view->dataset;
    int64_t at = 0;
    FOR_EACH_VALUE (CopyPiece, piece, view->pieces) {
        Box to = bounds_of(piece->to);
        const Dataset *source = piece->source;
        if (source->rank != dataset->rank - (form == FORM_STACKED) || to.start[axis] != at ||
            dataset_elements(source) != box_size(&to))
            return false;
        for (int other = 0; other < dataset->rank; other++) {
            int own = other - (form == FORM_STACKED && other > axis);
            if (other != axis && source->shape[own] != dataset->shape[other])
                return false;
        }
        at += to.length[axis];
    }
    return at == dataset->shape[axis];
}

static Form form_of(const View *view, int *axis)
{
    for (Form form = FORM_JOINED; form < FORM_PLACED; form++)
        for (*axis = 0; *axis < view->dataset->rank; ++*axis)
            if (has_form(view, form, *axis))
                return form;
    return FORM_PLACED;
}

/* h5py matches the two sides of a mapping only where axes of length 1 are given as indices. */
static void write_slices(FILE *output, const Region *region)
{
    Box box = bounds_of(region);
    fputs(", (", output);
    for (int axis = 0; axis < box.rank; axis++) {
        long long start = box.start[axis], stop = start + box.length[axis];
        if (box.length[axis] == 1)
            fprintf(output, "%lld,", start);
        else
            fprintf(output, "slice(%lld, %lld),", start, stop);
    }
    fputc(')', output);
}

static void write_view(FILE *output, const View *view, const char *folder)
{
    int axis;
    Form form = form_of(view, &axis);
    fputs("    out.create_virtual_dataset(", output);
    write_literal(output, view->dataset->name);
    if (form == FORM_PLACED) {
        char shape[TRACE_MAX_RANK * 21 + 1];
        trace_shape_format(shape, view->dataset->rank, view->dataset->shape);
        fprintf(output, ", place((%s%s), [\n", shape, view->dataset->rank == 1 ? "," : "");
    } else {
        fprintf(output, ", %s(%d, [\n", form == FORM_JOINED ? "join" : "stack", axis);
    }
    FOR_EACH_VALUE (CopyPiece, piece, view->pieces) {
        g_autofree char *way = path_from(folder, piece->source->file->path);
        fputs(form == FORM_PLACED ? "        (source(" : "        source(", output);
        write_literal(output, way);
        fputs(", ", output);
        write_literal(output, piece->source->name);
        fputc(')', output);
        if (form == FORM_PLACED) {
            write_slices(output, piece->from);
            write_slices(output, piece->to);
            fputc(')', output);
        }
        fputs(",\n", output);
    }
    fputs("    ]))\n", output);
}

static void write_head(FILE *output, const ViewPlan *plan, const char *path)
{
    fputs("\"\"\"Makes virtual datasets over the sources, in place of copies. It sets no "
          "attributes.\"\"\"\n\nimport os\n\nimport h5py\n\nOUTPUT = ",
          output);
    write_literal(output, path);
    fputc('\n', output);
    if (plan->others->len)
        fputs("# The workflow must still write these to it:\n", output);
    FOR_EACH (Dataset, dataset, plan->others) {
        fputs("#   ", output);
        write_literal(output, dataset->name);
        fputc('\n', output);
    }
    fprintf(output, "\n\n%s", preamble);
}

bool views_write_script(const ViewPlan *plan, const char *path, FILE *output, GError **error)
{
    bool needed[FORM_END] = {0};
    FOR_EACH (View, view, plan->views) {
        int axis;
        needed[form_of(view, &axis)] = true;
        FOR_EACH_VALUE (CopyPiece, piece, view->pieces) {
            if (piece->source->file != plan->file)
                continue;
            g_set_error(error, DAYU_ERROR, 0,
                        "no script can make %s anew, because it holds sources of its own copies. "
                        "Use --output",
                        path);
            return false;
        }
    }
    write_head(output, plan, path);
    for (Form form = FORM_JOINED; form < FORM_END; form++)
        if (needed[form])
            fprintf(output, "\n\n%s", functions[form]);

    /* The script never truncates a file that holds more than it can make again. */
    fprintf(output, "\n\nwith h5py.File(OUTPUT, \"%s\") as out:\n", plan->others->len ? "a" : "w");
    g_autofree char *folder = g_path_get_dirname(plan->file->path);
    FOR_EACH (View, view, plan->views)
        write_view(output, view, folder);
    return true;
}
