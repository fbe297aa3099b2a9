/* What is written on, and told about, each part of a figure. Names are as the user gave them: the
 * one who shows them escapes them. */
#ifndef DAYU_VIZ_CAPTION_H
#define DAYU_VIZ_CAPTION_H

#include "viz/figure.h"

typedef struct {
    char *title;
    char *detail; /* a short second line; may be empty */
} Caption;

void caption_clear(Caption *caption);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Caption, caption_clear)

Caption caption_of_shape(const Figure *figure, const Shape *shape);
Caption caption_of_frame(const Figure *figure, const FileFrame *frame);

/* Statistics, as a new array of [label, value] pairs of strings. */
json_t *facts_of_shape(const Figure *figure, const Shape *shape);
json_t *facts_of_arrow(const Arrow *arrow);

/* The distinct steps, files or datasets among `nodes`, in a new list. */
GPtrArray *members_of(const GPtrArray *nodes, NodeKind kind);

const char *fate_name(Fate fate);

int64_t bytes_held(const GPtrArray *nodes);

/* "chunked (64, 64)", "contiguous"; NULL if it is not known. The caller frees it. */
char *layout_describe(const Workflow *workflow, const Dataset *dataset);

#endif
