/* SQLite makes and frees thousands of small blocks for each trace file. Among the rows that are
 * kept, malloc would scatter them over an ever larger heap, and the ten thousandth file would cost
 * twice the first. So each thread keeps its blocks for its next file. */
#ifndef DAYU_LOAD_SQLITE_MEMORY_H
#define DAYU_LOAD_SQLITE_MEMORY_H

/* Before any other call of SQLite. */
void sqlite_memory_configure(void);

/* Frees what the calling thread has kept. */
void sqlite_memory_release(void);

#endif
