/* Any bytes as one file of a trace, beside the sample's database, all the way to the report. */
#include "flow/flow.h"
#include "fuzzer.h"
#include "report/json.h"
#include "report/text.h"
#include "rules/rule.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *traces[] = {"input", "sample.sqlite"};
    close(make_file(traces[0], bytes, size));
    g_autoptr(Workflow) workflow =
        flow_build(traces, G_N_ELEMENTS(traces), &(FlowOptions){.skew = TIME_SECOND}, NULL);
    require(workflow);

    Settings settings;
    settings_init(&settings);
    g_autoptr(Analysis) analysis = analysis_run(workflow, &settings);
    FILE *nowhere = fopen("/dev/null", "w");
    report_write_json(analysis, nowhere);
    report_write_text(analysis, true, nowhere);
    fclose(nowhere);
    return 0;
}
