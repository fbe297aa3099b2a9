/* Where in the user's source a call of I/O was made. */
#ifndef DAYU_SITES_SITE_H
#define DAYU_SITES_SITE_H

#include <stdbool.h>

typedef enum {
    LANGUAGE_UNKNOWN, /* compiled, without debug information */
    LANGUAGE_PYTHON,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_FORTRAN
} Language;

typedef enum {
    LIBRARY_NONE, /* the language's own I/O, or a library that is not listed here */
    LIBRARY_H5PY,
    LIBRARY_NETCDF4_PYTHON,
    LIBRARY_XARRAY,
    LIBRARY_ZARR,
    LIBRARY_PANDAS,
    LIBRARY_PYTABLES,
    LIBRARY_DASK,
    LIBRARY_NUMPY,
    LIBRARY_HDF5_C, /* and its C++ wrappers */
    LIBRARY_HDF5_FORTRAN,
    LIBRARY_NETCDF_C, /* likewise */
    LIBRARY_NETCDF_FORTRAN,
    LIBRARY_CDO,
    LIBRARY_NCO,
    LIBRARY_HDF5_TOOLS,  /* h5repack, h5copy and the like */
    LIBRARY_NETCDF_TOOLS /* nccopy, ncdump, ncgen */
} Library;

/* A line of the user's code, as it was reached. Equal frames with equal callers are one pointer,
 * in all processes, and so are equal strings. */
typedef struct Frame {
    const char *file;     /* absolute, or like "<stdin>"; with no line, the program or library */
    const char *function; /* NULL: unknown, or the top level of a script, module or cell */
    int line;             /* 0: unknown */
    int cell;             /* of a notebook, counted from 1; -1: a cell that was not found; else 0 */
    Language language;
    const char *text;           /* the line, trimmed; NULL unless its file is there and unchanged */
    const struct Frame *caller; /* the next of the user's frames; NULL for the outermost */
    int depth;                  /* how many callers it has */
} Frame;

/* Equal sites are one pointer, in all processes. */
typedef struct Site {
    /* The innermost frame outside the I/O libraries and the language's runtime. A tool or a
     * stripped program has one frame, with only its file. NULL in a library's own thread, where
     * nothing tells whose work it does. */
    const Frame *frame;
    Library library;  /* what that frame called, or the tool */
    bool by_library;  /* libhdf5 or libnetcdf made this very call, as for a look at the format */
    bool handed_over; /* a library's thread did it, while the main thread stood at `frame` */
    bool by_runtime;  /* only Python's own modules or a workflow manager's were at work */
    unsigned index;   /* from 1 */
} Site;

#endif
