/* The report as one page that needs nothing else. */
#ifndef DAYU_VIZ_HTML_H
#define DAYU_VIZ_HTML_H

#include "pipeline/analysis.h"

#include <stdio.h>

bool html_write(const Analysis *analysis, FILE *output, GError **error);

#endif
