/* The architectures whose registers and code sonde understands, on any host. */
#ifndef BASE_ARCH_H
#define BASE_ARCH_H

enum arch {
	ARCH_UNKNOWN,
	ARCH_X86_64,
	ARCH_I386,
	ARCH_ARM64,
	ARCH_ARM,
	ARCH_S390X,
};

/* From a machine name as `uname -m` and recordings give it. The name may be NULL. */
enum arch arch_from_name(const char *name);
/* From an ELF header's e_machine. */
enum arch arch_from_elf(unsigned int machine);
/* As `uname -m` spells it, or "unknown". */
const char *arch_name(enum arch arch);
/* That of the running kernel. */
enum arch arch_of_host(void);

#endif
