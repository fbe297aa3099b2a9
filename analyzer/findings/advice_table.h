/* ADVICE(ID, name) for each `const Cure name_cure` of actions/cures/, with the parameters that it
 * takes; those in brackets may be left out. An action can only be made pointless by one that stands
 * higher here. Included once for each use. */
/* clang-format off */

/* Wrong results */
ADVICE(RESTORE_SOURCES, restore_sources)

/* Work that need not be done */
ADVICE(SHARE_FILE, share_file)                 /* dataset: the merged one */
ADVICE(CHAIN_STEPS, chain_steps)               /* bytes: of the largest file */
ADVICE(EDIT_IN_PLACE, edit_in_place)           /* [dataset: one that is added, flags: 1 if by cp] */
ADVICE(REMOVE_STEP, remove_step)               /* flags */
ADVICE(STOP_WRITING, stop_writing)             /* [bytes of its source, text: their writers] */
ADVICE(STOP_LOSING, stop_losing)               /* likewise */
ADVICE(STOP_UNLESS_MOVED, stop_unless_moved)   /* likewise */
ADVICE(READ_SOURCES, read_sources)             /* flags */
ADVICE(WRITE_REGION, write_region)             /* text: the region */

/* MPI */
ADVICE(BROADCAST, broadcast)                   /* dataset, [flags: 1 if only a part is common] */
ADVICE(COLLECTIVE_METADATA, collective_metadata) /* [flags: 1 if not opened through MPI-IO] */
/* op, text: a rank's slices, [flags: 1 to batch], [count: ranks that move nothing] */
ADVICE(USE_COLLECTIVE, use_collective)
ADVICE(OPEN_TOGETHER, open_together)           /* op, text and flags likewise */
ADVICE(CONVERT_FIRST, convert_first)           /* op, text: likewise, [bytes of a buffer] */
ADVICE(DROP_TRANSFORM, drop_transform)         /* likewise */
ADVICE(ALLOW_COLLECTIVE, allow_collective)     /* op */
ADVICE(PLAIN_LAYOUT, plain_layout)             /* op */
ADVICE(DEFAULT_TRANSFER, default_transfer)     /* op */
ADVICE(ASK_CAUSE, ask_cause)                   /* op */
ADVICE(WRITE_FROM_RANKS, write_from_ranks)     /* dataset */
ADVICE(BALANCE_RANKS, balance_ranks)           /* dataset, bytes: of an even share */
ADVICE(MORE_STRIPES, more_stripes)             /* count */
ADVICE(ALIGN_WRITES, align_writes)             /* bytes: of a stripe */

/* Upkeep */
ADVICE(SKIP_INDEX, skip_index)                 /* dataset: the table, [flags: 1 if it is queried] */
ADVICE(DEFINE_FIRST, define_first)
ADVICE(UPDATE_ONCE, update_once)               /* [flags: 1 if arrays grow] */

/* Reading again */
ADVICE(CACHE_LOADER, cache_loader)             /* dataset, bytes, [text: the region] */
ADVICE(READ_COORDINATES_ONCE, read_coordinates_once)
ADVICE(READ_WHOLE_CHUNKS, read_whole_chunks)   /* shape: of a chunk or shard */
ADVICE(READ_ONCE, read_once)                   /* bytes, [text: the region] */
ADVICE(KEEP_FILE_OPEN, keep_file_open)         /* op, [dataset, with bytes and count of a cache] */
ADVICE(KEEP_WRITING, keep_writing)

/* The size of calls */
ADVICE(READ_AND_SELECT, read_and_select)       /* [text: the region, bytes] */
ADVICE(SELECT_FROM_SLABS, select_from_slabs)   /* shape: of a slab */
ADVICE(READ_BLOCK, read_block)                 /* dataset, text: the region, bytes */
ADVICE(WRITE_BLOCK, write_block)               /* likewise */
ADVICE(KEEP_DATASET_OPEN, keep_dataset_open)   /* [bytes and count of a cache] */
ADVICE(BATCH_READS, batch_reads)               /* count, [shape of a batch, flags: 1 if scattered] */
ADVICE(BATCH_WRITES, batch_writes)             /* likewise */
ADVICE(FLUSH_LESS, flush_less)                 /* count: of flushes that become one */
ADVICE(CHUNK_AS_WRITTEN, chunk_as_written)     /* shape */
ADVICE(WRITE_WHOLE_CHUNKS, write_whole_chunks) /* shape: of a chunk or shard */
ADVICE(ENLARGE_CACHE, enlarge_cache)           /* op, bytes, [count: slots, bytes_left] */
ADVICE(NATIVE_TYPE, native_type)               /* [text: the stored type] */
ADVICE(WRITE_NATIVE, write_native)             /* likewise */

/* Layout */
ADVICE(JOIN_FILES, join_files)                 /* count, [flags: 1 if by process, dataset, shape] */
ADVICE(STACK_DATASETS, stack_datasets)         /* shape */
ADVICE(JOIN_DATASETS, join_datasets)
ADVICE(FLATTEN, flatten)
ADVICE(RECHUNK, rechunk)                       /* shape */
ADVICE(FEWER_CHUNKS, fewer_chunks)             /* once for each dataset: dataset, [shape] */
ADVICE(FEWER_CHUNK_FILES, fewer_chunk_files)   /* shape, count, [flags: 1 if writers would share] */
ADVICE(NEWER_FORMAT, newer_format)
ADVICE(SKIP_FILL, skip_fill)
ADVICE(LIGHTER_FILTER, lighter_filter)         /* [text: the filter now] */
ADVICE(NO_FILTER, no_filter)                   /* [bytes that the file grows by] */

/* Work in turn */
ADVICE(FILE_FOR_EACH, file_for_each)
ADVICE(ACCESS_DIRECTLY, access_directly)       /* text: the datasets */
ADVICE(USE_PROCESSES, use_processes)
ADVICE(RUN_TOGETHER, run_together)             /* seconds: of the longest */

/* Hints, which make no action */
ADVICE(MIND_COPY, mind_copy)                   /* flags */
ADVICE(READ_ONCE_IF_FITS, read_once_if_fits)   /* bytes */
ADVICE(KEEP_OR_STOP, keep_or_stop)             /* as STOP_WRITING */
ADVICE(KEEP_SCRATCH, keep_scratch)             /* likewise */
ADVICE(TRACE_ALL, trace_all)                   /* likewise */
ADVICE(CHECKPOINT_LESS, checkpoint_less)       /* likewise */
ADVICE(STAGE_REGION, stage_region)             /* text: the region */
ADVICE(SHARE_NODE, share_node)
ADVICE(STAGE_IN, stage_in)                     /* step, seconds: when */
ADVICE(STAGE_OUT, stage_out)                   /* likewise */
ADVICE(STAGE_OUT_RESULT, stage_out_result)     /* likewise */
ADVICE(DROP_STAGED, drop_staged)               /* likewise */
