/* Any bytes as one file of a trace, beside the sample's database, all the way to the report. */
#include "fuzzer.h"
#include "report/json.h"
#include "report/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *traces[] = {"input", "sample.sqlite"};
    close(make_file(traces[0], bytes, size));
    Settings settings;
    settings_init(&settings);
    g_autoptr(Analysis) analysis = analysis_run(
        traces, G_N_ELEMENTS(traces), &(IngestOptions){.skew = TIME_SECOND}, &settings, NULL);
    require(analysis);
    FILE *nowhere = fopen("/dev/null", "w");
    report_write_json(analysis, nowhere);
    report_write_text(analysis, true, nowhere);
    fclose(nowhere);
    return 0;
}
