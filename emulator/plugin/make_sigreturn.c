/* Run by the build: prints the ELF file that sigreturn.h describes. */
#include <elf.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "sigreturn.h"

#define FUNCTION "__kernel_rt_sigreturn"
#define STRINGS "\0.text\0.symtab\0.strtab\0" FUNCTION
#define OWN_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ELFDATA2MSB : ELFDATA2LSB)

enum section {
	TEXT = 1,
	SYMBOLS,
	NAMES,
	SECTION_COUNT
};

/* Where each name is in STRINGS. */
enum {
	TEXT_NAME = 1,
	SYMBOLS_NAME = TEXT_NAME + sizeof(".text"),
	NAMES_NAME = SYMBOLS_NAME + sizeof(".symtab"),
	FUNCTION_NAME = NAMES_NAME + sizeof(".strtab"),
};

/* In this machine's byte order, which the header states. */
struct tables {
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	Elf64_Shdr sections[SECTION_COUNT];
	Elf64_Sym symbols[2];
	char strings[sizeof(STRINGS)];
};

static const struct tables tables = {
	.header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, OWN_BYTE_ORDER,
				 EV_CURRENT },
		    .e_type = ET_DYN,
		    .e_machine = EM_AARCH64,
		    .e_version = EV_CURRENT,
		    .e_phoff = offsetof(struct tables, segment),
		    .e_shoff = offsetof(struct tables, sections),
		    .e_ehsize = sizeof(Elf64_Ehdr),
		    .e_phentsize = sizeof(Elf64_Phdr),
		    .e_phnum = 1,
		    .e_shentsize = sizeof(Elf64_Shdr),
		    .e_shnum = SECTION_COUNT,
		    .e_shstrndx = NAMES },
	.segment = { .p_type = PT_LOAD,
		     .p_flags = PF_R | PF_X,
		     .p_offset = SIGRETURN_FILE_OFFSET,
		     .p_vaddr = SIGRETURN_FILE_OFFSET,
		     .p_filesz = SIGRETURN_BYTES,
		     .p_memsz = SIGRETURN_BYTES },
	.sections = { [TEXT] = { .sh_name = TEXT_NAME,
				 .sh_type = SHT_PROGBITS,
				 .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
				 .sh_addr = SIGRETURN_FILE_OFFSET,
				 .sh_offset = SIGRETURN_FILE_OFFSET,
				 .sh_size = SIGRETURN_BYTES },
		      [SYMBOLS] = { .sh_name = SYMBOLS_NAME,
				    .sh_type = SHT_SYMTAB,
				    .sh_offset = offsetof(struct tables, symbols),
				    .sh_size = sizeof(tables.symbols),
				    .sh_link = NAMES,
				    .sh_info = 1,
				    .sh_entsize = sizeof(Elf64_Sym) },
		      [NAMES] = { .sh_name = NAMES_NAME,
				  .sh_type = SHT_STRTAB,
				  .sh_offset = offsetof(struct tables, strings),
				  .sh_size = sizeof(STRINGS) } },
	.symbols = { [1] = { .st_name = FUNCTION_NAME,
			     .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
			     .st_shndx = TEXT,
			     .st_value = SIGRETURN_FILE_OFFSET,
			     .st_size = SIGRETURN_BYTES } },
	.strings = STRINGS,
};

int main(void)
{
	char file[SIGRETURN_FILE_OFFSET + SIGRETURN_BYTES] = { 0 };

	memcpy(file, &tables, sizeof(tables));
	memcpy(file + SIGRETURN_FILE_OFFSET, sigreturn_code, SIGRETURN_BYTES);
	return !fwrite(file, sizeof(file), 1, stdout) || fflush(stdout);
}
