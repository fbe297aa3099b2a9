/* rechunk: chunks of another shape, or none. */
#include "actions/cure.h"

#define AS_BEFORE "  # and the rest as before"

/* Without a shape, they ask for no chunks. */
static const Snippet layouts[] = {
    {LIBRARY_H5PY,
     "f.create_dataset({quoted}, data=values, chunks={?{shape}?}{?{unchunked}None?})" AS_BEFORE},
    {LIBRARY_NETCDF4_PYTHON, "f.createVariable({quoted}, values.dtype, dimensions, "
                             "{?chunksizes={shape}?}{?{unchunked}contiguous=True?})" AS_BEFORE},
    {LIBRARY_XARRAY, "ds.to_netcdf(path, encoding={{variable}: "
                     "{{?\"chunksizes\": {shape}?}{?{unchunked}\"contiguous\": True?}}})"},
    {LIBRARY_PYTABLES, "{?f.create_carray(\"/\", {variable}, obj=values, chunkshape={shape})?}"},
    {LIBRARY_HDF5_C, "{?H5Pset_chunk(dcpl, {rank}, (hsize_t[]){{lengths}});?}"
                     "{?{unchunked}H5Pset_layout(dcpl, H5D_CONTIGUOUS);?}"},
    {LIBRARY_HDF5_FORTRAN,
     "{?call h5pset_chunk_f(dcpl, {rank}, [integer(hsize_t) :: {lengths}], status)?}"
     "{?{unchunked}call h5pset_layout_f(dcpl, H5D_CONTIGUOUS_F, status)?}"},
    {LIBRARY_NETCDF_C, "status = nc_def_var_chunking(ncid, varid, "
                       "{?NC_CHUNKED, (size_t[]){{lengths}}?}{?{unchunked}NC_CONTIGUOUS, NULL?});"},
    {LIBRARY_NETCDF_FORTRAN,
     "{?status = nf90_def_var_chunking(ncid, varid, NF90_CHUNKED, [{lengths}])?}"},
    {0},
};

static const Snippet zarr_layouts[] = {
    {LIBRARY_ZARR,
     "z = zarr.create_array(path, data=values, {?{sharded}chunks=chunks, ?}{chunk}s={shape})"},
    {LIBRARY_XARRAY, "ds.to_zarr(path, encoding={{variable}: {\"{chunk}s\": {shape}}})"},
    {0},
};

/* One command changes every dataset that the finding has such advice for. */
static void write_rewriting(const Phrase *phrase, GString *code)
{
    bool is_netcdf = phrase->library == LIBRARY_NETCDF_TOOLS;
    if (!is_netcdf && phrase->library != LIBRARY_HDF5_TOOLS)
        return;
    /* Without -M, nccopy silently ignores a shape of under 8 KiB. */
    g_string_append(code, is_netcdf ? "nccopy -M 1" : "h5repack");
    FOR_EACH_VALUE (Advice, advice, phrase->finding->advice) {
        Phrase one = *phrase;
        one.advice = advice;
        one.dataset = advice->dataset ? advice->dataset : phrase->dataset;
        if (advice->kind == phrase->advice->kind)
            phrase_fill(&one,
                        is_netcdf ? " -c {quoted}:{?{lengths}?}{?{unchunked}contiguous?}"
                                  : " -l {absolute}:{?CHUNK={lengths}?}{?{unchunked}CONTI?}",
                        code);
    }
    phrase_fill(phrase, is_netcdf ? " {path} new.nc" : " {path} new.h5", code);
}

const Cure rechunk_cure = {
    .sentence = "Give {them} chunks of {shape}.",
    .action = "rechunk",
    .title = "Give {objects} chunks of {shape}",
    .place = AT_CREATION,
    .settles = "rechunk",
    .write = write_rewriting,
    .snippets = layouts,
    .zarr_snippets = zarr_layouts,
};

const Cure chunk_as_written_cure = {
    .sentence = "Give {them} chunks of {shape}.",
    .action = "rechunk",
    .title = "Give {objects} chunks of {shape}",
    .place = AT_CREATION,
    .settles = "rechunk batch-calls enlarge-cache change-filter",
    .snippets = layouts,
};

static void say_layouts(const Phrase *phrase, GString *text)
{
    const Workflow *workflow = phrase->workflow;
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
    bool any_chunked = false;
    FOR_EACH_VALUE (Advice, advice, phrase->finding->advice) {
        const char *name = advice->dataset->name ? advice->dataset->name : "the unnamed dataset";
        any_chunked |= advice->shape != NULL;
        g_ptr_array_add(changes, advice->shape ? g_strdup_printf("%s in chunks of %s", name,
                                                                 say_shape(workflow, advice->rank,
                                                                           advice->shape))
                                               : g_strdup_printf("%s contiguously", name));
    }
    if (any_chunked)
        g_string_append_printf(text, "Store %s.", say_list(workflow, changes));
    else
        g_string_append_printf(text, "Store %s contiguously: no chunks.",
                               changes->len == 1 ? "it" : "them");
}

const Cure fewer_chunks_cure = {
    .say = say_layouts,
    .action = "rechunk",
    .write = write_rewriting,
    .title = "Store {objects} {?in larger chunks{chunked}?}{?{unchunked}without chunks?}",
    .place = AT_CREATION,
    .settles = "rechunk",
    .snippets = layouts,
};

const Cure fewer_chunk_files_cure = {
    .sentence =
        "Use {chunk}s of {shape}, and write whole ones at a time: the files shrink to {number}."
        "{?{flagged} Divide the work anew first: two writers must never share one.?}",
    .action = "rechunk",
    .title = "Give {objects} {chunk}s of {shape}",
    .place = AT_CREATION,
    .settles = "rechunk",
    .snippets = layouts,
    .zarr_snippets = zarr_layouts,
};
