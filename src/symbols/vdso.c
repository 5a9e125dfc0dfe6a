#include "symbols/vdso.h"

#include <sys/auxv.h>
#include <sys/uio.h>

enum {
	VDSO_MAX_BYTES = 64 * 1024
};

bool vdso_copy_own(struct binary *binary)
{
	const uint8_t *start = (const uint8_t *)getauxval(AT_SYSINFO_EHDR);
	Elf64_Ehdr wide;
	Elf32_Ehdr narrow;

	if (!start)
		return false;
	/* The section headers come last. */
	memcpy(&wide, start, sizeof(wide));
	memcpy(&narrow, start, sizeof(narrow));
	return !binary_from_copy(binary, start,
				 start[EI_CLASS] == ELFCLASS64
					 ? wide.e_shoff + wide.e_shnum * sizeof(Elf64_Shdr)
					 : narrow.e_shoff + narrow.e_shnum * sizeof(Elf32_Shdr));
}

/* The task may have become another program by now, with anything at that address. */
static bool is_narrow_vdso(const uint8_t *bytes, size_t size_bytes)
{
	return size_bytes > EI_CLASS && bytes[EI_CLASS] == ELFCLASS32 &&
	       (memmem(bytes, size_bytes, "linux-gate.so.1", sizeof("linux-gate.so.1")) ||
		memmem(bytes, size_bytes, "linux-vdso.so.1", sizeof("linux-vdso.so.1")));
}

bool vdso_copy_narrow(struct binary *binary, pid_t pid, uint64_t start, uint64_t size_bytes)
{
	struct iovec theirs = { (void *)(uintptr_t)start, MIN(size_bytes, VDSO_MAX_BYTES) };
	struct iovec ours = { malloc(VDSO_MAX_BYTES), theirs.iov_len };
	bool copied = ours.iov_base &&
		      process_vm_readv(pid, &ours, 1, &theirs, 1, 0) == (ssize_t)ours.iov_len &&
		      is_narrow_vdso(ours.iov_base, ours.iov_len) &&
		      !binary_from_copy(binary, ours.iov_base, ours.iov_len);

	free(ours.iov_base);
	return copied;
}
