/* Reading symbols from ELF files, at the addresses that they were linked for.
 * Names are borrowed from the binary. Running out of memory leaves names out. */
#ifndef SYMBOLS_ELF_SYMBOLS_H
#define SYMBOLS_ELF_SYMBOLS_H

#include "symbols/binary.h"
#include "symbols/symtab.h"

/* Adds the table of a type, SHT_SYMTAB or SHT_DYNSYM. Returns whether there was one. */
bool elf_symbols_add(struct symtab *table, const struct binary *binary, uint32_t type);
/* Adds "NAME@plt" for each entry of the procedure linkage tables. Call it after the others. */
void plt_symbols_add(struct symtab *table, const struct binary *binary);

/* Looks a symbol up by name. Returns false if there is none. */
bool elf_symbol_address(const struct binary *binary, const char *name, uint64_t *address);

#endif
