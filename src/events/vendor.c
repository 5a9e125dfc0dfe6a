#include "events/vendor.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

/* The part of libpfm4's binary interface that is used, so that building does not need it. A size
 * of zero in a struct asks for its first version, which the spare words leave room for. */
enum {
	PFM_OS_PERF_EVENT = 1,
	PFM_ALL_LEVELS = 0x1f,
	PFM_ERR_FEATCOMB = -5, /* from here down, errors are about a known event */
	PFM_PMU_TYPE_CORE = 1,
	PFM_ATTR_UMASK = 1,
	PFM_PMU_LIMIT = 2048, /* well above the highest number that it gives a PMU */
};

struct pfm_encoding {
	void *attr;
	char **full_name;
	size_t size;
	int index, cpu, flags, padding;
};

struct pfm_pmu {
	const char *name, *description;
	size_t size;
	int number, type, event_count, first_event, max_encoding, counters, fixed_counters;
	unsigned int is_present : 1;
	uint64_t spare[2];
};

struct pfm_event {
	const char *name, *description, *equivalent;
	size_t size;
	uint64_t code;
	int pmu, data_type, index, attribute_count;
	uint64_t spare[4];
};

struct pfm_attribute {
	const char *name, *description, *equivalent;
	size_t size;
	uint64_t code;
	int type;
	uint64_t spare[6];
};

struct pfm {
	int (*initialize)(void);
	const char *(*strerror)(int code);
	int (*get_os_event_encoding)(const char *name, int levels, int os,
				     struct pfm_encoding *out);
	int (*get_pmu_info)(int number, struct pfm_pmu *out);
	int (*get_event_next)(int index);
	int (*get_event_info)(int index, int os, struct pfm_event *out);
	int (*get_event_attr_info)(int index, int attribute, int os, struct pfm_attribute *out);
};

struct vendor_walk {
	struct pfm pfm;
	int (*visit)(void *context, const char *name, const char *description);
	void *context;
};

#define FIND(name) (pfm->name = (__typeof__(pfm->name))dlsym(library, "pfm_" #name))

static bool load(struct pfm *pfm)
{
	void *library = dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NODELETE);
	bool whole;

	if (!library)
		return false;
	whole = FIND(initialize) && FIND(strerror) && FIND(get_os_event_encoding) &&
		FIND(get_pmu_info) && FIND(get_event_next) && FIND(get_event_info) &&
		FIND(get_event_attr_info);
	dlclose(library);
	return whole && !pfm->initialize();
}

int vendor_event_find(const char *name, struct attr *attr, const char **problem)
{
	uint64_t words[64] = { 0 }; /* room for any version of perf_event_attr */
	struct pfm_encoding encoding = { .attr = words };
	struct attr found;
	struct pfm pfm;
	int result;

	if (!load(&pfm))
		return -ELIBACC;
	result = pfm.get_os_event_encoding(name, PFM_ALL_LEVELS, PFM_OS_PERF_EVENT, &encoding);
	if (result) {
		*problem = pfm.strerror(result);
		return result <= PFM_ERR_FEATCOMB ? -EINVAL : -ENOENT;
	}
	attr_decode(&found, (const uint8_t *)words, ATTR_MAX_BYTES, false);
	*attr = (struct attr){ .type = found.type,
			       .config = found.config,
			       .config1 = found.config1,
			       .config2 = found.config2,
			       .flags = found.flags & (ATTR_EXCLUDE_USER | ATTR_EXCLUDE_KERNEL) };
	return 0;
}

/* An event with unit masks is shown once for each. */
static int visit_event(const struct vendor_walk *walk, int index)
{
	struct pfm_event event = { 0 };
	bool has_masks = false;
	int result = 0;

	if (walk->pfm.get_event_info(index, PFM_OS_PERF_EVENT, &event))
		return 0;
	for (int i = 0; !result && i < event.attribute_count; i++) {
		struct pfm_attribute mask = { 0 };
		char name[256];

		if (walk->pfm.get_event_attr_info(index, i, PFM_OS_PERF_EVENT, &mask) ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		has_masks = true;
		snprintf(name, sizeof(name), "%s.%s", event.name, mask.name);
		result = walk->visit(walk->context, name, mask.description);
	}
	return has_masks ? result : walk->visit(walk->context, event.name, event.description);
}

int vendor_events_visit(int (*visit)(void *context, const char *name, const char *description),
			void *context)
{
	struct vendor_walk walk = { .visit = visit, .context = context };
	int result = 0;

	if (!load(&walk.pfm))
		return 0;
	for (int number = 0; !result && number < PFM_PMU_LIMIT; number++) {
		struct pfm_pmu pmu = { 0 };

		if (walk.pfm.get_pmu_info(number, &pmu) || !pmu.is_present ||
		    pmu.type != PFM_PMU_TYPE_CORE)
			continue;
		for (int index = pmu.first_event; !result && index >= 0;
		     index = walk.pfm.get_event_next(index))
			result = visit_event(&walk, index);
	}
	return result;
}
