/* FINDER(name) for each file of this folder that defines blind_find_NAME(). Included once for each
 * use. */
FINDER(failed_steps)
FINDER(lost_records)
FINDER(other_traces)
FINDER(unseen_datasets)
FINDER(untraced_edits)
FINDER(untraced_steps)
