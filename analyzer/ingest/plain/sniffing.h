/* Libraries look at a file to tell its format before they open it. Such an opening is marked, and
 * loses its requests, as it uses no values. */
#ifndef DAYU_INGEST_PLAIN_SNIFFING_H
#define DAYU_INGEST_PLAIN_SNIFFING_H

#include "model/file.h"

/* Where an HDF5 that the connector saw opens it next. */
void sniffing_mark_before_connector(File *file);

/* Where the library's own opening is a plain one too, and only its site and signature tell. */
void sniffing_mark_before_plain(File *file);

#endif
