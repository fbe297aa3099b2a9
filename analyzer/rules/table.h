/* RULE(name) for each `const Rule name_rule`, in the order in which they run and are listed.
 * Included once for each use. */

/* Waste */
RULE(unused_output)

/* Wrong results */
RULE(missing_source)

/* Writers and readers */
RULE(serial_writer)

/* Placement and scheduling */

/* Layout and access */
