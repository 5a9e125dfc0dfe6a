/* The s390 sampling facility, whose diagnostic mode writes whole blocks to an AUX area. */
#include <limits.h>
#include <stdio.h>

#include "recorder/aux_kind.h"
#include "wire/cpum_sf.h"

static bool claims(const struct pmu *pmu, const struct event *event)
{
	return (event->attr.type == pmu->type || event->attr.type == PERF_TYPE_RAW) &&
	       event->attr.config == SF_CYCLES_BASIC_DIAG;
}

/* Gives "MANUFACTURER,TYPE,CAPACITY,MODEL". Older machines leave the size of an entry to be
 * inferred from the type, and perf needs the feature in any case. */
static void read_cpu_id(const char *root, char *id, size_t size_bytes)
{
	char line[PATH_MAX], maker[17] = "IBM", type[17] = "0", capacity[17] = "", model[17] = "";
	FILE *file;

	snprintf(line, sizeof(line), "%s/proc/sysinfo", root);
	file = fopen(line, "re");
	while (file && fgets(line, sizeof(line), file)) {
		if (sscanf(line, "Manufacturer: %16s", maker) != 1 &&
		    sscanf(line, "Type: %16s", type) != 1 &&
		    sscanf(line, "Model: %16s %16s", capacity, model) > 0)
			break;
	}
	if (file)
		fclose(file);
	snprintf(id, size_bytes, "%s,%s,%s%s%s", maker, type, capacity, *model ? "," : "", model);
}

static int configure(const struct plan *plan, struct aux_recording *aux, struct event *event,
		     struct sonde_error *error)
{
	const char *own_id = pmu_value(&aux->pmu, PMU_CAPS, "cpuid");

	(void)event, (void)error;
	if (own_id)
		snprintf(aux->cpu_id, sizeof(aux->cpu_id), "%s", own_id);
	else
		read_cpu_id(plan->backend->root, aux->cpu_id, sizeof(aux->cpu_id));
	return 0;
}

const struct aux_kind aux_kind_cpum_sf = {
	.pmu_name = "cpum_sf",
	.info_type = SF_AUXTRACE_TYPE,
	.claims = claims,
	.configure = configure,
};
