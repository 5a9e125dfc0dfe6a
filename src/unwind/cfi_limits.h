/* libdw allocates room for every register up to the highest that a rule names, and copies it all
 * for each remembered state. A few bytes of a damaged table can so cost gigabytes. */
#ifndef UNWIND_CFI_LIMITS_H
#define UNWIND_CFI_LIMITS_H

#include <libelf.h>
#include <stdbool.h>

/* Says whether the entries of a .eh_frame or .debug_frame section, which may be NULL, keep to
 * register numbers and a nesting that real code has. */
bool cfi_within_limits(Elf *elf, Elf_Scn *section, bool is_eh_frame);

#endif
