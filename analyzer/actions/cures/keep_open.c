/* keep-open: a file or dataset is opened again for each item. */
#include "actions/cure.h"

const Cure keep_file_open_cure = {
    .sentence = "Open it once and keep it open.",
};

const Cure keep_writing_cure = {
    .sentence = "Keep it open, and flush it where a crash must lose nothing.",
};
