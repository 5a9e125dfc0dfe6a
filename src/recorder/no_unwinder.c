/* For a build without src/unwind: no architecture is known, so -g uses frame pointers. */
#include "unwind/unwind.h"

#define FALLBACK __attribute__((weak))
#define UNUSED __attribute__((unused))

FALLBACK uint64_t unwind_register_mask(UNUSED enum arch arch)
{
	return 0;
}

FALLBACK int unwinder_new(UNUSED enum arch arch, UNUSED bool swap, UNUSED struct unwinder **made)
{
	return -ENOSYS;
}

FALLBACK void unwinder_free(UNUSED struct unwinder *unwinder)
{
}

FALLBACK int unwind_sample(UNUSED struct unwinder *unwinder, UNUSED struct space *space,
			   UNUSED struct sonde_sample *sample)
{
	return -ENOSYS;
}
