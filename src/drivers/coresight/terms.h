/* The cs_etm PMU as its users see it: what it publishes, and what an event's terms mean. */
#ifndef DRIVERS_CORESIGHT_TERMS_H
#define DRIVERS_CORESIGHT_TERMS_H

#include "core/pmu.h"
#include "drivers/coresight/system.h"

/* Adds the formats, caps and files. Returns 0 or -ENOMEM. */
int cs_terms_describe(const struct cs_system *system, struct pmu *description);

/* The number by which the term `sinkid` names the sink; never zero. */
uint32_t cs_terms_sink_id(const struct cs_etr *sink);

/* Reads the terms, which name no sink (NULL) or one. Returns 0, -EINVAL or -EOPNOTSUPP. */
int cs_terms_parse(const struct cs_system *system, const struct attr *attr,
		   struct cs_config *config, struct cs_etr **sink, struct cs_fault *fault);
/* Adds address filters, which may be NULL, as they are placed now. */
void cs_terms_add_filters(const struct core_filters *filters, struct cs_config *config);

#endif
