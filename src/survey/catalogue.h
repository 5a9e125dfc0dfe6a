/* Listing the events of a backend. */
#ifndef SURVEY_CATALOGUE_H
#define SURVEY_CATALOGUE_H

#include <sonde/survey.h>

#include "events/backend.h"

/* As sonde_list_events(), without describing a failure. */
int catalogue_visit(struct backend *backend, const struct sonde_list_options *options,
		    sonde_listed_event_fn *visit, void *context);

#endif
