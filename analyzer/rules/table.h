/* RULE(name) for each `const Rule name_rule`, in the order in which they run and are listed.
 * Included once for each use. */

/* Waste */
RULE(temporary_files)
RULE(copied_to_edit)
RULE(unused_output)
RULE(rank_files)
RULE(redundant_aggregation)
RULE(redundant_copy)

/* Wrong results */
RULE(missing_source)

/* Writers and readers */
RULE(serial_writer)
RULE(serialized_threads)

/* MPI */
RULE(same_data)
RULE(same_metadata)
RULE(independent_io)
RULE(collective_fallback)
RULE(lustre_stripes)

/* Placement and scheduling */
RULE(partly_used)
RULE(shared_input)
RULE(repeated_read)
RULE(late_input)
RULE(disposable_data)
RULE(independent_tasks)

/* Layout and access */
RULE(frequent_flush)
RULE(small_files)
RULE(scattered_datasets)
RULE(variable_length_layout)
RULE(slow_selection)
RULE(slow_conversion)
RULE(padded_chunks)
RULE(prefill)
RULE(chunk_amplification)
RULE(old_format)
RULE(metadata_heavy)
RULE(rewritten_metadata)
RULE(costly_index)
RULE(small_io)
RULE(costly_filter)
