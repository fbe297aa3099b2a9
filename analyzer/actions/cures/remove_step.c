/* remove-step: read the sources of a copy. */
#include "actions/commands.h"
#include "actions/cure.h"
#include "actions/spelling.h"

typedef struct {
    unsigned flag;
    const char *words;
} Clause;

static const Clause doubts[] = {
    {COPY_NEEDS_VERIFY, "Run the report with --verify to compare all values. If they are equal: "},
    {COPY_NEEDS_COMPARING, "Compare the arrays to settle it. If they are equal: "},
    {COPY_NEEDS_CONTENT, "To settle it, trace with DAYU_CONTENT=1 or report while the files are "
                         "unchanged. If it is a copy: "},
    {COPY_NEEDS_FILES, "To settle it, report while the files are unchanged. If it is a copy: "},
    {0},
};

static const Clause gains[] = {
    {COPY_COMPRESSES, " The copy buys compression, which the producers could apply themselves."},
    {COPY_RECHUNKS,
     " The copy is laid out otherwise; if that suits its readers, write the sources so."},
    {COPY_LOCALIZES, " The copy brings the data to a node-local disk."},
    {COPY_OUTLIVES, " The copy outlives its sources: keep those."},
    {COPY_ISOLATES,
     " The copy is written to later: through a link or a view, that would change the sources."},
    {COPY_SERVES_MANY, " The copy has many readers, and spares each opening every source."},
    {COPY_SPARES_FILES, " A view over this many sources reads slowly."},
    {0},
};

static void say_clauses(const Clause *clauses, unsigned flags, GString *text)
{
    for (const Clause *clause = clauses; clause->flag; clause++)
        if (flags & clause->flag)
            g_string_append(text, clause->words);
}

static const char *substitute(const Phrase *phrase)
{
    bool of_pieces = phrase->advice->flags & COPY_OF_PIECES;
    if (phrase_is_about_zarr(phrase))
        return ", or let the producers write their own regions of one store.";
    if (!phrase->file->format->has_links || library_is_tool(phrase->library))
        return of_pieces ? "." : ", or a link to it.";
    return of_pieces
               ? ", or a virtual dataset over them (`dayu-analyze virtualize` makes one of {file})."
               : ", or a link or virtual dataset (`dayu-analyze virtualize` makes one of {file}).";
}

static void say_remedy(const Phrase *phrase, GString *text)
{
    unsigned flags = phrase->advice->flags;
    if (flags & COPY_IS_NEEDED) {
        phrase_fill(phrase, "Keep the copy as long as this holds: {text}.", text);
        say_clauses(gains, flags, text);
        return;
    }
    say_clauses(doubts, flags, text);
    if (phrase->advice->kind == ADVICE_REMOVE_STEP)
        phrase_fill(phrase,
                    library_is_tool(phrase->library) ? "Remove the command, and "
                                                     : "Remove {steps}, and ",
                    text);
    g_string_append_printf(text, "%cet its readers open the %s", text->len ? 'l' : 'L',
                           flags & COPY_OF_SEVERAL ? "sources" : "source");
    phrase_fill(phrase, substitute(phrase), text);
    if (flags & COPY_HAS_ATTRIBUTES)
        g_string_append(text, " They must still get the copy's attributes, such as units or a "
                              "scale: the sources' may differ.");
    say_clauses(gains, flags, text);
}

const Cure remove_step_cure = {
    .say = say_remedy,
    .write = command_skip_ncrcat,
    .action = "remove-step",
    .title = "Remove {steps}, which only copies",
    .place = AT_WRITES,
    .drops_data = true,
    .drops_steps = true,
};

const Cure read_sources_cure = {
    .say = say_remedy,
    .action = "read-sources",
    .title = "Stop copying into {objects}",
    .place = AT_WRITES,
    .drops_data = true,
};

const Cure mind_copy_cure = {
    .say = say_remedy,
};
