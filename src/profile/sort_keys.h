/* The columns by which a report groups samples. */
#ifndef PROFILE_SORT_KEYS_H
#define PROFILE_SORT_KEYS_H

#include "profile/profile.h"

#define SORT_KEYS_MAX 12

/* A key describes either the context or the site, so one of its two functions is set. Samples with
 * equal text are grouped. */
struct sort_key {
	const char *names; /* with commas */
	const char *heading;
	unsigned int detail; /* what it needs of the profile */
	void (*describe_context)(const struct profile_context *context, struct buffer *text);
	void (*describe_site)(const struct sites *sites, uint32_t site, struct buffer *text);
	bool per_function; /* namesakes stay apart */
};

struct sort_order {
	const struct sort_key *keys[SORT_KEYS_MAX];
	size_t count;
	unsigned int detail;
};

/* Parses a list such as "comm,dso,symbol", which is the default. Returns 0 or -EINVAL. */
int sort_order_parse(struct sort_order *order, const char *list, struct sonde_error *error);
/* Adds a key unless the order has it. Returns its index, or -ENOENT if there is no such key. */
int sort_order_add(struct sort_order *order, const char *name);

#endif
