#include "base/arch.h"

#include <elf.h>
#include <fnmatch.h>
#include <sys/utsname.h>

#include "base/array.h"

/* A name is matched in this order, which puts "arm64" before "arm*". */
static const struct {
	const char *name;
	const char *pattern;
	unsigned int elf_machine;
} known[] = {
	[ARCH_UNKNOWN] = { "unknown", "", EM_NONE },
	[ARCH_X86_64] = { "x86_64", "@(x86_64|amd64)", EM_X86_64 },
	[ARCH_I386] = { "i686", "@(i[3-6]86|x86|x86_32)", EM_386 },
	[ARCH_ARM64] = { "aarch64", "@(aarch64*|arm64)", EM_AARCH64 },
	[ARCH_ARM] = { "armv7l", "arm*", EM_ARM },
	[ARCH_S390X] = { "s390x", "s390*", EM_S390 },
};

enum arch arch_from_name(const char *name)
{
	for (size_t i = 0; name && i < COUNT_OF(known); i++) {
		if (!fnmatch(known[i].pattern, name, FNM_EXTMATCH))
			return (enum arch)i;
	}
	return ARCH_UNKNOWN;
}

enum arch arch_from_elf(unsigned int machine)
{
	for (size_t i = 0; i < COUNT_OF(known); i++) {
		if (known[i].elf_machine == machine)
			return (enum arch)i;
	}
	return ARCH_UNKNOWN;
}

const char *arch_name(enum arch arch)
{
	return known[arch].name;
}

enum arch arch_of_host(void)
{
	struct utsname host;

	return uname(&host) ? ARCH_UNKNOWN : arch_from_name(host.machine);
}
