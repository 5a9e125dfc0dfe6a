/* Which binary a format that describes only one is about. */
#ifndef EXPORT_EXECUTED_CHOICE_H
#define EXPORT_EXECUTED_CHOICE_H

#include "export/format.h"

/* Returns the index of the module, or an error as executed_init() does. */
int executed_choose(const struct export_job *job);
/* Whether two modules, perhaps of different recordings, have the same code. */
bool executed_same_build(const struct module *one, const struct module *other);

#endif
