/* A virtual dataset's mappings, copied out of HDF5 and cut into finite pieces. */
#ifndef DAYU_VOL_VIRTUAL_LAYOUT_H
#define DAYU_VOL_VIRTUAL_LAYOUT_H

#include "virtual.h"

/* One side of a mapping. */
struct mapped_space {
    char *text;               /* NULL if it is unlimited, or all of the source */
    struct trace_span *spans; /* of an irregular selection, its bounding box; NULL: all */
    int rank;
    int unlimited; /* the axis whose count has no end, or -1 */
};

enum piece_state { PIECE_UNRECORDED, PIECE_LISTED, PIECE_MISSING, PIECE_FOUND };

/* Has one piece, or one for each block if its names hold "%b". */
struct mapping {
    char *file, *dataset; /* as written */
    struct mapped_space view, source;
    int64_t length;        /* of the unlimited axis, when the pieces were last cut */
    unsigned char *states; /* enum piece_state */
    int64_t pieces;
};

struct virtual_layout {
    char *prefix; /* HDF5's, with ${ORIGIN} expanded; NULL: none */
    struct mapping *mappings;
    size_t count;
    unsigned epoch; /* of the rows that the states speak of */
    bool listed;
};

/* NULL on failure. */
struct virtual_layout *virtual_layout_read(struct connector *connector, struct dataset *dataset,
                                           hid_t transfer_list);

static inline bool mapping_is_numbered(const struct mapping *mapping)
{
    return mapping->view.unlimited >= 0 && mapping->source.unlimited < 0;
}

/* Cuts an unlimited mapping to cover `length` of its axis. Returns false when out of memory. */
bool mapping_grow(struct mapping *mapping, int64_t length);

/* Where a piece lies in the virtual dataset, or at least its bounding box. */
void mapping_view_slab(const struct mapping *mapping, int64_t piece, struct trace_slab *slab);

/* Fills in a row's two selections, using `texts` if need be. */
void mapping_format(const struct mapping *mapping, int64_t piece, struct trace_mapping *row,
                    char texts[2][TRACE_MAX_SLAB_TEXT]);

/* One of a mapping's names, for a piece. The caller frees it. */
char *mapping_name(const char *pattern, int64_t piece);

#endif
