/* Finding the parts of an ELF file that unwinding reads. Every `elf` may be NULL. */
#ifndef UNWIND_LAYOUT_H
#define UNWIND_LAYOUT_H

#include <gelf.h>

#include "base/arch.h"
#include "base/cursor.h"

enum arch layout_arch(Elf *elf);
/* Returns a cursor in the byte order of the file. `data` may be NULL. */
struct cursor layout_cursor(Elf *elf, const Elf_Data *data);
/* Finds the first segment of a type. */
bool layout_segment(Elf *elf, uint32_t type, GElf_Phdr *segment);
/* Returns the section of this name if it has contents, or NULL. */
Elf_Scn *layout_section(Elf *elf, const char *name, GElf_Shdr *header);
/* Returns the bytes from a link address to the end of its section, which may be none. */
struct cursor layout_at_address(Elf *elf, uint64_t address);

#endif
