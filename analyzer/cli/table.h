/* COMMAND(name) for each `const Command name_command`, in the order of --help. Included once for
 * each use. */

/* Diagnose */
COMMAND(report)
COMMAND(diff)
COMMAND(rules)
COMMAND(cures)

/* Look */
COMMAND(graph)
COMMAND(timeline)
COMMAND(io)

/* Act on files */
COMMAND(blocks)
COMMAND(virtualize)

/* Look after traces */
COMMAND(merge)
COMMAND(doctor)
