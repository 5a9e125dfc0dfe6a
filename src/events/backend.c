#include "events/backend.h"

static int compare_pmus(const void *a, const void *b)
{
	return strcmp(((const struct pmu *)a)->name, ((const struct pmu *)b)->name);
}

int backend_list_pmus(struct backend *backend)
{
	int result;

	if (backend->pmus_listed)
		return 0;
	result = backend->ops->list_pmus(backend, &backend->pmus);
	if (result)
		pmu_list_free(&backend->pmus);
	array_sort(&backend->pmus.all, compare_pmus);
	backend->pmus_listed = !result;
	return result;
}

int backend_describe_pmu(struct backend *backend, struct pmu *pmu)
{
	int result = pmu->described ? 0 : backend->ops->describe_pmu(backend, pmu);

	pmu->described = !result;
	return result;
}

void backend_free(struct backend *backend)
{
	if (!backend)
		return;
	pmu_list_free(&backend->pmus);
	backend->ops->free(backend);
}
