#include "events/pmu.h"

#include <errno.h>
#include <strings.h>

int pmu_list_add(struct pmu_list *pmus, const char *name, uint32_t type)
{
	struct pmu pmu = { .type = type };

	pmu.name = arena_string(&pmu.strings, name, strlen(name));
	if (pmu.name && array_push(&pmus->all, pmu))
		return 0;
	arena_free(&pmu.strings);
	return -ENOMEM;
}

int pmu_add_entry(struct pmu *pmu, enum pmu_section section, const char *name, const char *value)
{
	struct pmu_entry entry = { arena_string(&pmu->strings, name, strlen(name)),
				   arena_string(&pmu->strings, value, strlen(value)) };

	return entry.name && entry.value && array_push(&pmu->sections[section], entry) ? 0
										       : -ENOMEM;
}

void pmu_list_free(struct pmu_list *pmus)
{
	for (size_t i = 0; i < pmus->all.count; i++) {
		struct pmu *pmu = &pmus->all.items[i];

		for (int section = 0; section < PMU_SECTION_COUNT; section++)
			array_free(&pmu->sections[section]);
		array_free(&pmu->cpus);
		arena_free(&pmu->strings);
	}
	array_free(&pmus->all);
}

const char *pmu_value(const struct pmu *pmu, enum pmu_section section, const char *name)
{
	for (size_t i = 0; i < pmu->sections[section].count; i++) {
		if (!strcasecmp(pmu->sections[section].items[i].name, name))
			return pmu->sections[section].items[i].value;
	}
	return NULL;
}

static uint64_t *format_word(const char *format, struct attr *attr)
{
	static const char *const names[] = { "config:", "config1:", "config2:", "config3:" };
	uint64_t *words[] = { &attr->config, &attr->config1, &attr->config2, &attr->config3 };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (!strncmp(format, names[i], strlen(names[i])))
			return words[i];
	}
	return NULL;
}

int pmu_format_store(const char *format, uint64_t value, struct attr *attr, uint64_t *maximum)
{
	uint64_t *word = format_word(format, attr);
	struct cpu_list bits = { 0 }; /* bits are listed in the syntax of CPUs */
	int result = -EBADMSG;

	if (word && !cpu_list_parse(&bits, strchr(format, ':') + 1) && bits.count &&
	    bits.items[bits.count - 1] < 64) {
		*maximum = UINT64_MAX >> (64 - bits.count);
		result = value > *maximum ? -ERANGE : 0;
	}
	for (size_t i = 0; !result && i < bits.count; i++)
		*word = (*word & ~(1ULL << bits.items[i])) | (value >> i & 1) << bits.items[i];
	array_free(&bits);
	return result;
}

uint64_t pmu_term_value(const struct pmu *pmu, const char *term, const struct attr *attr)
{
	const char *format = pmu_value(pmu, PMU_FORMATS, term);
	struct attr copy = *attr;
	const uint64_t *word = format ? format_word(format, &copy) : NULL;
	struct cpu_list bits = { 0 };
	uint64_t value = 0;

	if (word && !cpu_list_parse(&bits, strchr(format, ':') + 1)) {
		for (size_t i = 0; i < bits.count && bits.items[i] < 64; i++)
			value |= (*word >> bits.items[i] & 1) << i;
	}
	array_free(&bits);
	return value;
}
