/* Virtual datasets. HDF5 reaches their sources beneath the connector, so their mappings are
 * recorded, and the analyzer works out what each transfer did to each source. */
#ifndef DAYU_VOL_VIRTUAL_H
#define DAYU_VOL_VIRTUAL_H

#include "dataset.h"

/* Each needs the dataset's row. The first does nothing unless the dataset is virtual. */
void virtual_record_creation(struct connector *connector, struct dataset *dataset,
                             hid_t transfer_list);
void virtual_record_transfer(struct connector *connector, struct dataset *dataset,
                             const struct selection *selection, int64_t began, hid_t transfer_list);

/* Calls no HDF5 function. */
void virtual_layout_free(struct virtual_layout *layout);

#endif
