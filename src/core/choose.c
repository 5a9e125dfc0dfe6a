#include "core/choose.h"

#include "events/kernel.h"

int backend_choose(const char *name, const struct notifier *notifier, struct backend **backend,
		   struct sonde_error *error)
{
	(void)notifier;
	if (name && strcmp(name, "auto") != 0 && strcmp(name, "kernel") != 0)
		return fail(error, EINVAL, "there is no backend '%s'", name);
	return kernel_backend_new(NULL, backend) ? fail_memory(error) : 0;
}
