/* Changing address spaces. machine.h has the side that reads them. */
#ifndef SYMBOLS_SPACE_H
#define SYMBOLS_SPACE_H

#include "symbols/machine.h"

/* `versions` is the machine's counter. Functions that return int return 0 or -ENOMEM. */
int space_init(struct space *space, uint64_t *versions);
void space_release(struct space *space);
void space_clear(struct space *space);
/* Fills an empty space. The two share memory until either changes. */
int space_copy(struct space *space, const struct space *original);

/* Adds a mapping, cutting away whatever it overlaps. */
int space_map(struct space *space, const struct mapping *mapping);
/* Adds those parts of a mapping that overlap nothing. */
int space_map_gaps(struct space *space, const struct mapping *mapping);
int space_unmap(struct space *space, uint64_t start, uint64_t end);

#endif
